package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/robots/robots"
)

// A Finding is one mistake. Its text comes in part from the file, so escape it
// before it goes to a terminal or a web page.
type Finding struct {
	Line     int      `json:"line"` // 0 for the response as a whole
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	Message  string   `json:"message"`
	Source   string   `json:"source,omitempty"`   // the line as written
	Fix      string   `json:"fix,omitempty"`      // the corrected line, or several joined by "\n"
	Patch    Patch    `json:"patch,omitempty"`    // the fix as an edit; set without Fix if it removes the line or changes other lines
	Withheld string   `json:"withheld,omitempty"` // why there is no fix, where one might be expected
	Agent    string   `json:"agent,omitempty"`    // with URL, a crawler that shows the problem; "*" is one that the file does not name
	URL      string   `json:"url,omitempty"`      // a path and query
	Allowed  bool     `json:"allowed,omitempty"`  // whether Agent may fetch URL
}

// A Severity says how certain it is that a finding needs to be fixed.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // the file does not do what it says
	Warning Severity = "warning" // it may be meant, or only some crawlers misread it
	Note    Severity = "note"    // worth knowing
)

// findingAt returns a finding on d's line. Later, findAll sets its code and, unless it already has
// one, its severity.
func findingAt(d robots.Directive, format string, args ...any) Finding {
	return Finding{Line: d.Line, Source: d.Text, Message: fmt.Sprintf(format, args...)}
}

// firstLine is the position of a finding about the whole file, and noLine is the position of a
// finding about the response.
var firstLine, noLine = robots.Directive{Line: 1}, robots.Directive{}

func (f Finding) as(severity Severity) Finding {
	f.Severity = severity
	return f
}

// fixedBy returns f with a fix that replaces its line with lines.
func (f Finding) fixedBy(lines string) Finding {
	f.Fix = lines
	return f
}

func (f Finding) patchedBy(splices ...Splice) Finding {
	f.Patch = splices
	return f
}

func (f Finding) withoutFix(why string) Finding {
	f.Fix, f.Patch, f.Withheld = "", nil, why
	return f
}

// withExample returns f with a crawler and a URL that show the problem.
func (f Finding) withExample(agent, url string, allowed bool) Finding {
	f.Agent, f.URL, f.Allowed = agent, url, allowed
	return f
}

// quote quotes the start of a file's text for a message.
func quote(text string) string {
	const most = 60
	start := fmt.Sprintf("%.*q", most, text)
	if len(text) > most*utf8.UTFMax || utf8.RuneCountInString(text) > most {
		return start + "..."
	}
	return start
}

// maxNames is the most names that a message lists.
const maxNames = 5

// joinNames joins names as in "a, b and c". It shortens a long list to "a, b, c, d and 3 more".
func joinNames(names []string) string {
	if len(names) > maxNames {
		names = append(slices.Clip(names[:maxNames-1]), fmt.Sprint(len(names)-maxNames+1, " more"))
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
