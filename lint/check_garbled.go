package lint

// These checks find lines that a script or an editor has garbled so badly that other checks cannot
// read them.

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/outline"
)

var garblingChecks = []check{
	{
		code: JoinedLines, topic: AboutLines, severity: Error, run: eachFault(JoinedLines, joinedLines),
		mistake: "Several records share a line, perhaps with the two characters `\\n` between them. Crawlers read only one, and take the rest as its value.",
		advice:  "Give each record a line of its own.",
	},
	{
		code: Template, topic: AboutLines, severity: Error, run: eachFault(Template, template),
		mistake: "A placeholder was never filled in, such as `{{ x }}`, `${X}`, `/:id/` or the host `your-domain.com`. Crawlers take it as it stands, so the line misses what you meant. It is a warning in a rule, since some sites block links that have such leftovers.",
		advice:  "Write the real value, or mend whatever writes the file. In a path, `*` stands for a part that varies.",
	},
	{
		code: InvisibleCharacter, topic: AboutLines, severity: Error, run: eachFault(InvisibleCharacter, invisibleCharacter),
		mistake: "The line has a character that you cannot see, such as a zero-width or no-break space. Many crawlers take it as part of the text, and so ignore the line.",
		advice:  "Delete the line and type it again.",
	},
}

// garblingOf returns the code for the way in which d is garbled, or "" if it is not.
func garblingOf(d robots.Directive) Code {
	content, _ := cutComment(d.Text)
	visible, _, hasInvisible := dropInvisible(content)
	switch {
	case placeholderIn(d) != "":
		return Template
	case withoutEscapedLineEnds(d) != "":
		return JoinedLines
	case d.Kind == robots.KindComment:
		return ""
	case !utf8.ValidString(content):
		return NotUTF8
	case hasInvisible && strings.TrimSpace(visible) != "":
		return InvisibleCharacter
	case !hasInvisible && splitJoined(d) != "":
		return JoinedLines
	}
	return ""
}

var (
	placeholder = regexp.MustCompile(`\{\{.*?\w.*?\}\}|\{%\s.*?%\}|<%.*?%>|<\?(?:php|=).*?\?>|\$\{\w[^}]*\}`)
	// Web frameworks write a variable segment as /:id or /[id].
	routeParameter = regexp.MustCompile(`/(:[A-Za-z]\w+|\[\[?(?:\.\.\.)?[A-Za-z]\w+\]\]?)(?:[/*$?]|$)`)
	// Other frameworks write /users/{id}. A rule such as /*/{id} is not matched, because it is
	// meant to block links in which the placeholder was left.
	bracedParameter = regexp.MustCompile(`\w/(\{[A-Za-z]\w+\})(?:[/*$?]|$)`)
	unsetHost       = regexp.MustCompile(`(?i)^(?:https?://)?(undefined|null|\$\w+|%\w+%|\{\w+\}|(?:www\.)?your[-_]?(?:domain|site|website|shop|store)(?:[-_]?(?:name|url|here))?(?:\.\w+)*)(?:[/:]|$)`)
)

// placeholderIn returns a placeholder in d that nothing filled in, or "".
func placeholderIn(d robots.Directive) (left string) {
	if content, _ := cutComment(d.Text); strings.ContainsAny(content, "{<") {
		left = placeholder.FindString(content)
	}
	if left == "" && strings.ContainsAny(d.Value, ":[{") {
		left = cmp.Or(firstGroup(routeParameter, d.Value), firstGroup(bracedParameter, d.Value))
	}
	if left == "" && (d.Kind == robots.KindSitemap || ascii.EqualFold(d.Key, "Host")) {
		left = firstGroup(unsetHost, d.Value)
	}
	return left
}

func template(_ *pass, d robots.Directive) Finding {
	f := findingAt(d, "%s looks like a placeholder that was never filled in; crawlers take it as it stands", quote(placeholderIn(d)))
	if outline.IsRule(d) { // Crawlers do request placeholders that leak into a page's links, and some sites block those.
		f.Severity = Warning
	}
	return f
}

func joinedLines(_ *pass, d robots.Directive) Finding {
	if lines := withoutEscapedLineEnds(d); lines != "" {
		return findingAt(d, `\n is a backslash and a letter here, not a line end, so crawlers read all this as one line`).fixedBy(lines)
	}
	return findingAt(d, "crawlers read one record from each line, and take the rest of this one as its value").fixedBy(splitJoined(d))
}

func invisibleCharacter(_ *pass, d robots.Directive) Finding {
	content, comment := cutComment(d.Text)
	visible, first, _ := dropInvisible(content)
	return findingAt(d, "the line holds the invisible character %U, which many crawlers take as part of the text", first).fixedBy(strings.TrimSpace(visible + comment))
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	if parts := pattern.FindStringSubmatch(text); parts != nil {
		return parts[1]
	}
	return ""
}

// escapedLineEnd matches a literal \n where a line could end. It does not match the start of \news.
var escapedLineEnd = regexp.MustCompile(`(?i)((?:\\r|\\n|[ \t])*\\n[ \t]*)(?:[a-z][\w-]*[ \t]*:|#|["']?$)`)

// withoutEscapedLineEnds returns d's text with real line ends instead of each literal \n that
// separates records, or "" if there is none. It looks in comments too, because a file that starts
// with a comment may be one long comment line.
func withoutEscapedLineEnds(d robots.Directive) string {
	if !strings.Contains(d.Text, `\n`) {
		return ""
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
		return ""
	}
	return fix
}

var (
	anyStandardKey = "(?:" + strings.Join(standardKeys, "|") + "):"
	keyAtLineStart = regexp.MustCompile(`(?i)\n` + anyStandardKey)
	// laterKey matches a key inside a value. It requires a space before the key or the typical
	// start of a value after it, since /wiki/Sitemap:Help and /wiki/Sitemap:* are paths.
	laterKey = regexp.MustCompile(`(?i)\s` + anyStandardKey + `|` + anyStandardKey + `(?:[\s/]|https?:)|(?:User-agent|Disallow|Allow):\*`)
)

// splitJoined returns d's records with a line for each, or "" if it has only one.
func splitJoined(d robots.Directive) string {
	content, comment := cutComment(d.Text)
	if strings.Count(content, ":") < 2 || hasUnknownKey(d) {
		return ""
	}
	starts := laterKey.FindAllStringIndex(d.Value, -1)
	if starts == nil {
		return ""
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
	return strings.Join(lines, "\n")
}

// dropInvisible replaces unusual spaces in text with plain ones, and removes other invisible
// characters. It also returns the first character that it replaced or removed.
func dropInvisible(text string) (visible string, first rune, found bool) {
	var previous rune
	visible = strings.Map(func(r rune) rune {
		// Persian and Indic words, and emoji, are spelt with these joiners.
		joins := (r == '\u200C' || r == '\u200D') && previous >= utf8.RuneSelf
		previous = r
		if ' ' <= r && r <= '~' || r == '\t' || joins || !unicode.In(r, unicode.Cc, unicode.Cf, unicode.Z) {
			return r
		}
		if !found {
			first, found = r, true
		}
		if unicode.IsSpace(r) {
			return ' '
		}
		return -1
	}, text)
	return visible, first, found
}
