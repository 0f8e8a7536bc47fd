package page

// A list of rules is read as words, and anything that is not a word is a separator. So
// commas, spaces and stray quotes are all alike, and no mistake can hide the rule after
// it. Only a colon or an equals sign has a meaning: it joins a word to the next. In
//
//	foo:bar, max-image-preview:none BadBot: noindex
//
// foo is unknown, none is a value, and BadBot is an agent because a rule follows.

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// plainRules are the rules without a value, keyed by their names after stripSeparators.
var plainRules = map[string]Directives{
	"all":             {},
	"index":           {},
	"follow":          {},
	"none":            {NoIndex: true, NoFollow: true},
	"noindex":         {NoIndex: true},
	"nofollow":        {NoFollow: true},
	"nosnippet":       {NoSnippet: true},
	"noarchive":       {NoArchive: true},
	"nocache":         {NoArchive: true},
	"noimageindex":    {NoImageIndex: true},
	"notranslate":     {NoTranslate: true},
	"indexifembedded": {IndexIfEmbedded: true},
	"noai":            {NoAI: true},
	"noimageai":       {NoImageAI: true},
}

// parseRule reads the rule w, given the word after it. A rule with a bad value has no
// effect.
func parseRule(w, value word) (d Directives, takesValue, known bool) {
	// A comma ends the rule, so no value follows. A Unicode dash before a 1 means -1, which is
	// the same as no value.
	if value.gap != ":" && strings.ContainsAny(value.gap, ",–—−") {
		value = word{}
	}
	switch name := stripSeparators(w.text); name {
	case "maxsnippet":
		d.MaxSnippet = parseLimit(value.text)
		d.NoSnippet = d.MaxSnippet == Limit{Max: 0, Set: true}
	case "maxvideopreview":
		d.MaxVideoPreview = parseLimit(value.text)
	case "maximagepreview":
		d.MaxImagePreview = Preview(max(0, slices.Index(previewNames, value.text)))
	case "aitraining":
		if p := parsePermission(value.text); p != DisallowExtended {
			d.AITraining = p
		}
	case "aigrounding":
		d.AIGrounding = parsePermission(value.text)
	case "unavailableafter":
		d.UnavailableAfter = parseDate(value.rest)
	case "no":
		if value.gap == " " {
			d, known = plainRules[name+value.text]
		}
		return d, false, known
	default:
		d, known = plainRules[name]
		return d, false, known
	}
	return d, true, true
}

func isRule(w word) bool {
	_, _, known := parseRule(w, w.next())
	return known
}

// stripSeparators makes no-index, no_index and noindex one name.
func stripSeparators(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "-", ""), "_", "")
}

func parseLimit(value string) Limit {
	n, err := strconv.Atoi(value)
	if n < 0 || errors.Is(err, strconv.ErrSyntax) {
		return Limit{}
	}
	return Limit{Max: n, Set: true}
}

func parsePermission(value string) Permission {
	return Permission(max(0, slices.Index(permissionNames, stripSeparators(value))))
}

// A ruleList is what one header line or tag asks.
type ruleList struct {
	Directives
	saysNoArchive bool // The list says noarchive, and not just nocache. Some operators tell them apart.
}

// parseList returns what a header line or a tag's content asks of the crawler
// with these names. Only in a header does "agent:" limit the rules after it.
func parseList(list string, names []string, inHeader bool) (total ruleList) {
	var (
		applies = true // the rules here are for this crawler
		named   bool   // the crawler was named since the last rule, as in "FooBot/1.2, BarBot:"
		isValue bool   // w belongs to the word before it
	)
	for next := firstWord(ascii.ToLower(strings.Join(strings.Fields(list), " "))); next.text != ""; {
		w := next
		next = w.next()
		if rule, takesValue, known := parseRule(w, next); known {
			applies = applies || named // The colon after the crawler's name may be missing.
			// "none" is the only rule that can also be a value, as in max-image-preview:none.
			if applies && !(isValue && w.text == "none") {
				total.add(rule)
				total.saysNoArchive = total.saysNoArchive || rule.NoArchive && stripSeparators(w.text) != "nocache" && (w.text != "no" || next.text != "cache")
			}
			named, isValue = false, takesValue && !strings.Contains(next.gap, ",")
			continue
		}
		named = named || w.text == "x-robots-tag" || slices.ContainsFunc(names, w.startsName)
		separator := strings.Trim(next.gap, " )")
		isAgent := strings.HasPrefix(separator, ":") && (named || inHeader && !strings.Contains(separator, ",") && isRule(next))
		if isAgent {
			applies, named = named, false
		}
		// A broken quote can leave a tag's own "content=" in its list.
		isValue = !isAgent && (separator == ":" || separator == "=" && w.text != "content")
	}
	return total
}
