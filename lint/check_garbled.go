package lint

// Lines that a script or an editor has garbled. What such a line does is an
// accident, so it gets no finding on that.

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
)

var (
	placeholder = regexp.MustCompile(`\{\{.*?\w.*?\}\}|\{%\s.*?%\}|<%.*?%>|<\?(?:php|=).*?\?>|\$\{\w[^}]*\}`)
	// Web frameworks write a variable segment as /:id or /[id].
	routeParameter = regexp.MustCompile(`/(:[A-Za-z]\w+|\[\[?(?:\.\.\.)?[A-Za-z]\w+\]\]?)(?:[/*$?]|$)`)
	// Others write /users/{id}. With only * before it, the rule is for links in which it was left.
	bracedParameter = regexp.MustCompile(`\w/(\{[A-Za-z]\w+\})(?:[/*$?]|$)`)
	unsetHost       = regexp.MustCompile(`(?i)^(?:https?://)?(undefined|null|\$\w+|%\w+%|\{\w+\})(?:[/:]|$)`)
)

// checkTemplate reports whether d holds a placeholder that nothing filled in.
func (c *checker) checkTemplate(d robots.Directive) bool {
	content, _ := cutComment(d.Text)
	left := ""
	if strings.ContainsAny(content, "{<") {
		left = placeholder.FindString(content)
	}
	if left == "" && strings.ContainsAny(d.Value, ":[{") {
		left = cmp.Or(firstGroup(routeParameter, d.Value), firstGroup(bracedParameter, d.Value))
	}
	if left == "" && (d.Kind == robots.KindSitemap || ascii.EqualFold(d.Key, "Host")) {
		left = firstGroup(unsetHost, d.Value)
	}
	if left == "" {
		return false
	}
	// Crawlers do request placeholders that leak into a page's links, and some sites block those.
	severity := Error
	if isRule(d) {
		severity = Warning
	}
	c.report(d, severity, Template, "%s looks like a placeholder that was never filled in; crawlers take it as it stands", quote(left))
	c.garbled[d.Line] = true
	return true
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	if parts := pattern.FindStringSubmatch(text); parts != nil {
		return parts[1]
	}
	return ""
}

// escapedLineEnd finds a backslash and n where a line could end, which leaves \news alone.
var escapedLineEnd = regexp.MustCompile(`(?i)((?:\\r|\\n|[ \t])*\\n[ \t]*)(?:[a-z][\w-]*[ \t]*:|#|["']?$)`)

// checkEscapedLineEnds reports whether d has a literal \n for a line end. If the
// file starts with a comment, that may hide all of it.
func (c *checker) checkEscapedLineEnds(d robots.Directive) bool {
	if !strings.Contains(d.Text, `\n`) {
		return false
	}
	text := strings.TrimSpace(d.Text)
	if strings.IndexAny(text, `"'`) == 0 {
		text = strings.Trim(text, text[:1])
	}
	var lines []string
	from := 0
	for _, at := range escapedLineEnd.FindAllStringSubmatchIndex(text, -1) {
		lines, from = append(lines, text[from:at[2]]), at[3]
	}
	fix := strings.TrimSpace(strings.Join(append(lines, text[from:]), "\n"))
	content, _ := cutComment(text)
	if lines == nil || fix == "" || !strings.Contains(content, `\n`) && !keyAtLineStart.MatchString(fix) {
		return false
	}
	c.report(d, Error, JoinedLines, `\n is a backslash and a letter here, not a line end, so crawlers read all this as one line`).Fix = fix
	c.garbled[d.Line] = true
	return true
}

var (
	anyStandardKey = "(?:" + strings.Join(standardKeys, "|") + "):"
	keyAtLineStart = regexp.MustCompile(`(?i)\n` + anyStandardKey)
	// laterKey finds a key inside a value. It asks for a blank before it or a
	// value's typical start after it, since /wiki/Sitemap:Help and /wiki/Sitemap:* are paths.
	laterKey = regexp.MustCompile(`(?i)\s` + anyStandardKey + `|` + anyStandardKey + `(?:[\s/]|https?:)|(?:User-agent|Disallow|Allow):\*`)
)

// checkJoined reports whether d holds several records.
func (c *checker) checkJoined(d robots.Directive) bool {
	content, comment := cutComment(d.Text)
	if !isStandard(d) && !isKnown(d.Key) || strings.Count(content, ":") < 2 {
		return false
	}
	starts := laterKey.FindAllStringIndex(d.Value, -1)
	if starts == nil {
		return false
	}
	var lines []string
	key, from := d.Key+": ", 0
	for _, start := range starts {
		// An empty record still starts or ends a group, so only a doubled key is dropped.
		value, next := strings.TrimSpace(d.Value[from:start[0]]), strings.TrimSpace(d.Value[start[0]:])
		if value != "" || key != "" && !ascii.HasPrefixFold(next, d.Key) {
			lines = append(lines, strings.TrimSpace(key+value))
		}
		key, from = "", start[0]
	}
	lines = append(lines, strings.TrimSpace(d.Value[from:]+" "+comment))
	c.report(d, Error, JoinedLines, "crawlers read one record from each line, and take the rest of this one as its value").
		Fix = strings.Join(lines, "\n")
	return true
}
