package lint

// Faults in the records that are not standard, such as Noindex or Content-Signal.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/ext"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/spell"
)

func (c *checker) checkExtension(d robots.Directive) {
	if ascii.EqualFold(d.Key, "Noindex") {
		c.report(d, Error, Noindex, "Google and Bing ignore Noindex in robots.txt; use a robots meta tag or an X-Robots-Tag header, on a page that may be crawled")
	} else if err := ext.Check(d.Key, d.Value); !c.checkLabels(d) && err != nil {
		c.report(d, Error, BadValue, "crawlers may skip this value: %v", err)
	} else {
		c.checkOldLabels(d)
	}
}

var labelAndValue = regexp.MustCompile(`([\s,;]|^)([\w-]+)=(\w+)`)

// checkOldLabels reports the first label that only an older draft has.
func (c *checker) checkOldLabels(d robots.Directive) {
	for _, part := range labelAndValue.FindAllStringSubmatch(d.Value, -1) {
		current := ext.Successors(d.Key, part[2])
		if current == nil {
			continue
		}
		replacement := strings.Join(current, "="+part[3]+", ") + "=" + part[3]
		f := c.report(d, Warning, BadValue, "%s is a label of an older draft, which crawlers may skip; write %s", quote(part[2]), quote(replacement))
		// Of a repeated label the last counts, so a second one could turn the owner's answer.
		if !slices.ContainsFunc(current, func(label string) bool { return strings.Contains(d.Value, label) }) {
			_, comment := cutComment(d.Text)
			f.Fix = record(d.Key, strings.Replace(d.Value, part[0], part[1]+replacement, 1), comment)
		}
		return
	}
}

var label = regexp.MustCompile(`(?:^|[\s,;])([\w.-]+)\s*=`)

// checkLabels reports whether a preference has a label that is nearly a defined
// one, such as ai-training.
func (c *checker) checkLabels(d robots.Directive) bool {
	defined := ext.Labels(d.Key)
	if defined == nil {
		return false
	}
	var fixed strings.Builder
	var typed, meant string
	from := 0
	for _, at := range label.FindAllStringSubmatchIndex(d.Value, -1) {
		if nearest, ok := nearestLabel(d.Value[at[2]:at[3]], defined); ok {
			fixed.WriteString(d.Value[from:at[2]] + nearest)
			typed, meant, from = cmp.Or(typed, d.Value[at[2]:at[3]]), cmp.Or(meant, nearest), at[3]
		}
	}
	if typed != "" {
		_, comment := cutComment(d.Text)
		c.report(d, Error, BadValue, "%s has no label %s, so crawlers may skip it; did you mean %q?", d.Key, quote(typed), meant).
			Fix = record(d.Key, fixed.String()+d.Value[from:], comment)
	}
	return typed != ""
}

// nearestLabel returns the defined label that another was meant to be. Labels are
// an open list, so one that is near to none is no mistake.
func nearestLabel(typed string, defined []string) (string, bool) {
	if typed = ascii.ToLower(typed); slices.Contains(defined, typed) {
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

// sortedWords returns the same for "ai-training", "train_ai" and "ai-train".
func sortedWords(label string) string {
	words := strings.FieldsFunc(strings.ReplaceAll(label, "training", "train"), func(r rune) bool { return r < 'a' })
	slices.Sort(words)
	return strings.Join(words, "")
}
