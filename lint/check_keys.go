package lint

// These checks are about a line's key, which is the text before the colon.

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/outline"
	"github.com/robots/robots/internal/spell"
	"github.com/robots/robots/internal/urlpath"
)

var keyChecks = []check{
	{
		code: Misspelt, topic: AboutLines, severity: Error, run: eachLine(misspeltKey),
		mistake: "A key is misspelt, so most crawlers ignore the line. It is a warning for a slip that many forgive, such as `Disalow`, and for a key that is not standard anyway.",
		advice:  "Use the spelling given.",
	},
	{
		code: MissingColon, topic: AboutLines, severity: Error, run: eachLine(missingColon),
		mistake: "No colon follows the key, so most crawlers ignore the line. `Disallow /a` is a warning, since Google and some others forgive it.",
		advice:  "Add the colon, as in `Disallow: /a`.",
	},
	{
		code: ReadAsRule, topic: AboutLines, severity: Warning, run: eachLine(readAsRule),
		mistake: "Google obeys any key that starts like a rule or like User-agent, so to Google `DisallowAITraining: /` closes the site. It is an error if the line blocks pages for Googlebot.",
		advice:  "Use the standard key if it is meant as a rule. To refuse training alone, write `Content-Usage: train-ai=n`, in a group that has a rule.",
	},
	{
		code: UnknownLine, topic: AboutLines, severity: Warning, run: eachLine(unknownLine),
		mistake: "No well-known crawler understands the line, so it has no effect.",
		advice:  "Start it with a key such as `Disallow:`, or with `#` if it is a comment.",
	},
	{
		code: Noindex, topic: AboutLines, severity: Error, run: eachLine(noindex),
		mistake: "Google and Bing ignore Noindex in robots.txt, so the pages can stay in their results.",
		advice:  "Put `<meta name=\"robots\" content=\"noindex\">` in each page, and let crawlers fetch it so that they see the tag.",
	},
}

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

func hasUnknownKey(d robots.Directive) bool { return !isStandard(d) && !isKnown(d.Key) }

// whoIgnores returns the words for the crawlers that ignore a line which is nearly a record.
func whoIgnores(content string) string {
	if googleKind(content) != robots.KindIgnored {
		return "most crawlers"
	}
	return "crawlers"
}

func misspeltKey(_ *pass, d robots.Directive) Finding {
	if standard := d.Kind.String(); isStandard(d) && !d.NoColon && !ascii.EqualFold(d.Key, standard) {
		return findingAt(d, "only some crawlers read %s; did you mean %q?", quote(d.Key), standard).as(Warning).fixedBy(strings.Replace(d.Text, d.Key, standard, 1))
	} else if !hasUnknownKey(d) {
		return Finding{}
	}
	content, comment := splitLine(d)
	typed, value, hasColon := strings.Cut(content, ":")
	typed, value = strings.TrimSpace(typed), strings.TrimSpace(value)
	key, ok := nearestKey(typed, knownKeys)
	if !ok && isWebURL(value) && sitemapKey.MatchString(typed) {
		key, ok = robots.KindSitemap.String(), true
	}
	// "http" and "post" are one typo away from Host, but they start a URL or a sentence.
	if !hasColon || !ok || ascii.EqualFold(typed, "http") || ascii.EqualFold(typed, "post") {
		return Finding{}
	}
	f := findingAt(d, "%s ignore %s; did you mean %q?", whoIgnores(content), quote(typed), key).fixedBy(formatRecord(key, value, comment))
	if !slices.Contains(standardKeys, key) {
		f.Severity = Warning
	}
	return f
}

func missingColon(p *pass, d robots.Directive) Finding {
	if !d.NoColon && d.Kind != robots.KindIgnored {
		return Finding{}
	}
	content, comment := splitLine(d)
	if d.NoColon && isStandard(d) {
		return findingAt(d, "%v has no colon, which only some crawlers forgive", d.Kind).as(Warning).fixedBy(formatRecord(d.Kind.String(), d.Value, comment))
	}
	key, value, ok := cutWithoutColon(content)
	if !ok || misspeltKey(p, d).Message != "" {
		return Finding{}
	}
	return findingAt(d, "%s ignore the line; did you mean %q, with a colon?", whoIgnores(content), key+":").fixedBy(formatRecord(key, value, comment))
}

func isNearlyARecord(p *pass, d robots.Directive) bool {
	return misspeltKey(p, d).Message != "" || missingColon(p, d).Message != ""
}

// sitemapKey matches keys such as "Video Sitemap" and "Sitemap-index". It does not match a line
// that is commented out with //.
var sitemapKey = regexp.MustCompile(`(?i)^(\w[\w -]*)?site[ -]?map[\w -]*$`)

// unknownLine reports a line that no crawler understands. It offers to make the line a comment only
// if it reads as one, since a # would hide a record that the owner meant.
func unknownLine(p *pass, d robots.Directive) Finding {
	if !hasUnknownKey(d) || isNearlyARecord(p, d) || readAsRule(p, d).Message != "" {
		return Finding{}
	}
	content, comment := splitLine(d)
	switch hasBlank := strings.ContainsAny(content, " \t"); {
	case strings.HasPrefix(content, "/") && !strings.HasPrefix(content, "//") && !hasBlank:
		return findingAt(d, `crawlers ignore a path with no key; did you mean to start with "Disallow:" or "Allow:"?`)
	case isWebURL(content) && ascii.IndexFold(content, "sitemap") >= 0:
		return findingAt(d, `crawlers ignore a URL with no key; did you mean to start with "Sitemap:"?`).fixedBy(formatRecord(robots.KindSitemap.String(), content, comment))
	case d.Kind == robots.KindOther:
		return findingAt(d, "no well-known crawler reads the key %s", quote(d.Key))
	case otherComment.MatchString(content) || hasBlank && !strings.ContainsAny(content, ":/*"):
		return findingAt(d, "crawlers ignore the line; if it is a comment, start it with #").fixedBy("# " + strings.TrimSpace(d.Text))
	}
	return findingAt(d, "crawlers ignore the line, as it does not start with a key and a colon")
}

func noindex(_ *pass, d robots.Directive) Finding {
	if !ascii.EqualFold(d.Key, "Noindex") {
		return Finding{}
	}
	return findingAt(d, "Google and Bing ignore Noindex in robots.txt; use a robots meta tag or an X-Robots-Tag header, on a page that may be crawled")
}

// otherComment matches the start of a comment in another language.
var otherComment = regexp.MustCompile(`^(//\s|/\*\s|<!--|;)`)

// nearestKey returns the key that typed was meant to be. A word that is close to both Allow and
// Disallow, such as "Dallow", is taken as Disallow, so that a fix never opens what the owner meant
// to close.
func nearestKey(typed string, keys []string) (key string, ok bool) {
	if key, ok := spell.Nearest(typed, []string{robots.KindDisallow.String()}); ok {
		return key, true
	}
	return spell.Nearest(typed, keys)
}

// cutWithoutColon reads a line such as "Disallow /a /b", "Disalow=/a" or "User agent *" as a key
// and a value. It reports false for prose that starts with a key.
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

// googlePrefixes lists, for each kind of record, the key prefixes that Google's open-source parser
// accepts.
var googlePrefixes = map[robots.Kind][]string{
	robots.KindUserAgent: {"user-agent", "useragent", "user agent"},
	robots.KindAllow:     {"allow"},
	robots.KindDisallow:  {"disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw"},
	robots.KindSitemap:   {"sitemap", "site-map"},
}

// googleRecord splits a trimmed line as Google's parser does: at its first colon,
// or else between exactly two words.
func googleRecord(content string) (key, value string) {
	if key, value, ok := strings.Cut(content, ":"); ok {
		return strings.TrimSpace(key), strings.TrimSpace(value)
	}
	if words := strings.Fields(content); len(words) == 2 {
		return words[0], words[1]
	}
	return "", ""
}

func googleKind(content string) robots.Kind {
	key, _ := googleRecord(content)
	for kind := robots.KindUserAgent; kind <= robots.KindSitemap; kind++ {
		if slices.ContainsFunc(googlePrefixes[kind], func(prefix string) bool { return ascii.HasPrefixFold(key, prefix) }) {
			return kind
		}
	}
	return robots.KindIgnored
}

// readAsRule reports a line that Google's parser obeys and other parsers ignore.
func readAsRule(p *pass, d robots.Directive) Finding {
	if isStandard(d) {
		return Finding{}
	}
	content, comment := splitLine(d)
	kind := googleKind(content)
	if kind == robots.KindIgnored || kind == robots.KindSitemap || kind != robots.KindUserAgent && d.Group == 0 || isNearlyARecord(p, d) {
		return Finding{}
	}
	key, value := googleRecord(content)
	severity, effect := Warning, "ends the list of agents"
	switch google := p.Lookup("Googlebot").Policy; {
	case kind == robots.KindUserAgent:
		effect = "names a crawler"
	case !urlpath.CanMatch(value):
	case kind == robots.KindAllow:
		effect = "opens " + quote(value)
	case !google.Has(d.Group):
		effect = "closes " + quote(value)
	case allowBeating(google, value) != 0:
		effect = fmt.Sprintf("would close %s to Googlebot, but for the Allow on line %d", quote(value), allowBeating(google, value))
	default:
		severity, effect = Error, "closes "+quote(value)+" to Googlebot"
	}
	f := findingAt(d, "Google's parser reads %s as %v, so there the line %s", quote(key), kind, effect).as(severity)
	// Without a rule of its own, the group would merge with the next at Google too.
	if ascii.EqualFold(key, "DisallowAITraining") && value == "/" && p.GroupOf(d).HasRule {
		f.Fix = formatRecord("Content-Usage", "train-ai=n", comment)
	}
	return f
}

// allowBeating returns the line of an Allow in p that would always beat a Disallow of a plain path, or 0.
func allowBeating(p *outline.Policy, path string) int {
	decision, ok := p.Judge(path)
	by := decision.Rule
	if !ok || !by.Allow || strings.ContainsAny(path, "*$") || strings.HasSuffix(by.Pattern, "$") || by.Length() < (robots.Rule{Pattern: path}).Length() {
		return 0
	}
	return by.Line
}
