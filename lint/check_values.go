package lint

// These checks are about the value of a Sitemap, a Crawl-delay, an extension or a robots-lint
// comment.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/ext"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/spell"
)

var valueChecks = []check{
	{
		code: BadValue, topic: AboutLines, severity: Error, run: findBadValues,
		mistake: "Crawlers cannot use the line's value, so they skip it. A Sitemap is not one absolute URL or is on localhost, a Crawl-delay is no number, or an AI preference has the wrong form or a misspelt label. It is a warning for an empty Sitemap, a label from an older draft, or a `robots-lint` comment that names no code.",
		advice:  "Follow the form in the message.",
	},
}

func findBadValues(p *pass) []Finding {
	findings := eachLine(badValue)(p)
	for _, d := range p.Lines {
		if _, mistake := codesIgnoredBy(d); mistake != nil {
			findings = append(findings, findingAt(d, "%v", mistake).as(Warning))
		}
	}
	return findings
}

func badValue(p *pass, d robots.Directive) Finding {
	switch d.Kind {
	case robots.KindSitemap:
		return badSitemap(p, d)
	case robots.KindCrawlDelay:
		if _, ok := d.Delay(); !ok {
			return findingAt(d, "a Crawl-delay must be a number of seconds, such as 5 or 0.5")
		}
	case robots.KindOther:
		if f := misspeltLabel(d); f.Message != "" {
			return f
		} else if err := ext.Check(d.Key, d.Value); err != nil {
			return findingAt(d, "crawlers may skip this value: %v", err)
		}
		return olderLabel(d)
	}
	return Finding{}
}

func badSitemap(p *pass, d robots.Directive) Finding {
	switch urls := strings.Fields(strings.ReplaceAll(d.Value, ", ", " ")); {
	case d.Value == "":
		return findingAt(d, "the Sitemap line has no URL").as(Warning)
	case !isWebURL(d.Value):
		return findingAt(d, "a Sitemap must be an absolute URL, such as https://example.com/sitemap.xml")
	case len(urls) > 1 && isWebURL(urls[1]):
		return findingAt(d, "a Sitemap line holds one URL; give each its own line").fixedBy(withValues(d, urls...))
	case isLocalhost(hostOf(d.Value)) && !isLocalhost(p.host):
		return findingAt(d, "no crawler can reach a sitemap on %s; give the site's public URL", quote(hostOf(d.Value)))
	}
	return Finding{}
}

var labelAndValue = regexp.MustCompile(`(^|[\s,;])([\w.-]+)(\s*=\s*\w*)`)

// misspeltLabel reports a preference's labels that are nearly defined ones, such as ai-training.
func misspeltLabel(d robots.Directive) (f Finding) {
	defined := ext.Labels(d.Key)
	if defined == nil {
		return f
	}
	fixed := labelAndValue.ReplaceAllStringFunc(d.Value, func(match string) string {
		part := labelAndValue.FindStringSubmatch(match)
		meant, ok := nearestLabel(part[2], defined)
		if !ok {
			return match
		} else if f.Message == "" {
			f = findingAt(d, "%s has no label %s, so crawlers may skip it; did you mean %q?", d.Key, quote(part[2]), meant)
		}
		return part[1] + meant + part[3]
	})
	_, comment := cutComment(d.Text)
	return f.fixedBy(formatRecord(d.Key, fixed, comment))
}

// olderLabel reports the first label that only an older draft has.
func olderLabel(d robots.Directive) Finding {
	for _, part := range labelAndValue.FindAllStringSubmatch(d.Value, -1) {
		current := ext.Successors(d.Key, part[2])
		if current == nil {
			continue
		}
		replacement := strings.Join(current, part[3]+", ") + part[3]
		f := findingAt(d, "%s is a label of an older draft, which crawlers may skip; write %s", quote(part[2]), quote(replacement)).as(Warning)
		if slices.ContainsFunc(current, func(label string) bool { return strings.Contains(d.Value, label) }) {
			f.Message = quote(part[2]) + " is a label of an older draft, which crawlers may skip; remove it, and answer each of " + joinNames(current) + " once"
			return f.withoutFix("the line has one of those labels already, perhaps with another answer")
		}
		_, comment := cutComment(d.Text)
		return f.fixedBy(formatRecord(d.Key, strings.Replace(d.Value, part[0], part[1]+replacement, 1), comment))
	}
	return Finding{}
}

// nearestLabel returns the defined label that typed was meant to be. Anyone may add labels, so a
// label that is not close to a defined one is not a mistake.
func nearestLabel(typed string, defined []string) (string, bool) {
	typed = ascii.ToLower(typed)
	if slices.Contains(defined, typed) {
		return "", false
	}
	words := sortedWords(typed)
	for _, known := range defined {
		// Too many words are one typo away from a label of three letters.
		isNear := len(known) > 3 && (spell.Within(1, words, sortedWords(known)) || spell.Within(1, typed, known))
		if isNear || words == "train" && strings.Contains(known, "train") {
			return known, true
		}
	}
	return "", false
}

// sortedWords returns the same text for "ai-training", "train_ai" and "ai-train".
func sortedWords(label string) string {
	words := strings.FieldsFunc(strings.ReplaceAll(label, "training", "train"), func(r rune) bool { return r < 'a' })
	slices.Sort(words)
	return strings.Join(words, "")
}
