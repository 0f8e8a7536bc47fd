package lint

// Faults in what stands before the colon.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/spell"
)

var standardKeys = []string{
	robots.KindUserAgent.String(), robots.KindDisallow.String(), robots.KindAllow.String(),
	robots.KindSitemap.String(), robots.KindCrawlDelay.String(),
}

// knownKeys adds the extensions that some crawler reads, or once did.
var knownKeys = append(slices.Clone(standardKeys),
	"Host", "Clean-param", "Request-rate", "Visit-time", "Noindex", "Robot-version", "Comment",
	"Content-Usage", "Content-Signal", "License", "DisallowAITraining", "AllowAITraining", "Schemamap", "Agentmap",
)

func isKnown(key string) bool {
	return ascii.HasPrefixFold(key, "ACAP-") ||
		slices.ContainsFunc(knownKeys, func(known string) bool { return ascii.EqualFold(key, known) })
}

func (c *checker) checkKey(d robots.Directive) {
	standard := d.Kind.String()
	switch {
	case !isStandard(d):
		if isKnown(d.Key) {
			c.checkReadAsRule(d)
		} else if !c.checkMistyped(d) && !c.checkReadAsRule(d) {
			c.checkUnknown(d)
		}
	case d.NoColon:
		_, comment := cutComment(d.Text)
		c.report(d, Warning, MissingColon, "%s has no colon, which only some crawlers forgive", standard).
			Fix = record(standard, d.Value, comment)
	case !ascii.EqualFold(d.Key, standard):
		c.report(d, Warning, Misspelt, "only some crawlers read %s; did you mean %q?", quote(d.Key), standard).
			Fix = strings.Replace(d.Text, d.Key, standard, 1)
	}
}

// checkMistyped reports whether a line that means nothing is nearly a record.
func (c *checker) checkMistyped(d robots.Directive) bool {
	content, comment := cutComment(d.Text)
	content = strings.TrimSpace(content)
	who := "crawlers"
	if googleKind(content) != robots.KindIgnored {
		who = "most crawlers"
	}
	if typed, value, ok := strings.Cut(content, ":"); ok {
		typed, value = strings.TrimSpace(typed), strings.TrimSpace(value)
		key, ok := nearestKey(typed, knownKeys)
		if !ok && isWebURL(value) && sitemapKey.MatchString(typed) {
			key, ok = robots.KindSitemap.String(), true
		}
		// A URL or a word of prose is no misspelt Host.
		if ok && !ascii.EqualFold(typed, "http") && !ascii.EqualFold(typed, "post") {
			c.report(d, severityOf(key), Misspelt, "%s ignore %s; did you mean %q?", who, quote(typed), key).
				Fix = record(key, value, comment)
			return true
		}
	}
	if key, value, ok := cutWithoutColon(content); ok && d.Kind == robots.KindIgnored {
		c.report(d, severityOf(key), MissingColon, "%s ignore the line; did you mean %q, with a colon?", who, key+":").
			Fix = record(key, value, comment)
		return true
	}
	return false
}

// sitemapKey matches "Video Sitemap" and "Sitemap-index", and not a line that // has switched off.
var sitemapKey = regexp.MustCompile(`(?i)^(\w[\w -]*)?site[ -]?map[\w -]*$`)

// checkUnknown reports a line that means nothing. It is offered as a comment only
// if it reads as one, since a # would hide a record that was meant.
func (c *checker) checkUnknown(d robots.Directive) {
	content, comment := cutComment(d.Text)
	content = strings.TrimSpace(content)
	hasBlank := strings.ContainsAny(content, " \t")
	switch {
	case strings.HasPrefix(content, "/") && !strings.HasPrefix(content, "//") && !hasBlank:
		c.report(d, Warning, UnknownLine, "crawlers ignore a path with no key; did you mean to start with \"Disallow:\" or \"Allow:\"?")
	case isWebURL(content) && ascii.IndexFold(content, "sitemap") >= 0:
		c.report(d, Warning, UnknownLine, "crawlers ignore a URL with no key; did you mean to start with \"Sitemap:\"?").
			Fix = record(robots.KindSitemap.String(), content, comment)
	case d.Kind == robots.KindOther:
		c.report(d, Warning, UnknownLine, "no well-known crawler reads the key %s", quote(d.Key))
	case otherComment.MatchString(content) || hasBlank && !strings.ContainsAny(content, ":/*"):
		c.report(d, Warning, UnknownLine, "crawlers ignore the line; if it is a comment, start it with #").
			Fix = "# " + strings.TrimSpace(d.Text)
	default:
		c.report(d, Warning, UnknownLine, "crawlers ignore the line, as it does not start with a key and a colon")
	}
}

// otherComment matches the start of a comment in another language.
var otherComment = regexp.MustCompile(`^(//\s|/\*\s|<!--|;)`)

// nearestKey returns the key that typed was meant to be. One that is close to
// both Allow and Disallow, such as "Dallow", must not open what it was to close.
func nearestKey(typed string, keys []string) (key string, ok bool) {
	if key, ok := spell.Nearest(typed, []string{robots.KindDisallow.String()}); ok {
		return key, true
	}
	return spell.Nearest(typed, keys)
}

// severityOf returns how bad it is to lose a line with the given key.
func severityOf(key string) Severity {
	if slices.Contains(standardKeys, key) {
		return Error
	}
	return Warning
}

// cutWithoutColon reads a line such as "Disallow /a /b", "Disalow=/a" or
// "User agent *" as a key and a value. It passes over prose that starts with a key.
func cutWithoutColon(content string) (key, value string, ok bool) {
	const separators = " \t=;："
	end := 0
	for range 2 { // a key may be typed as two words
		end += ascii.TokenLength(content[end:])
		key, ok = nearestKey(content[:end], standardKeys)
		value = strings.TrimLeft(content[end:], separators)
		isName := key == robots.KindUserAgent.String() && (ascii.EqualFold(content[:end], key) || !strings.Contains(value, " "))
		if ok && (isName || value == "" || !ascii.IsLetter(value[0]) || isWebURL(value)) {
			return key, value, true
		}
		end = min(end+1, len(content))
	}
	return "", "", false
}
