package ext

// A scope is a set of lines that belong together, such as a crawler's own lines or the
// lines above every group. Among the lines of one kind in one scope, the longest matching
// path wins. The paths are compiled into a robots.Group, so that they match as rules do.
// The line number of a matching rule then finds its statements.

import (
	"slices"
	"strings"

	"github.com/robots/robots"
)

// A table finds the statements whose path is the longest to match a URL.
type table struct {
	kind   kind
	onlyNo bool // The lines are misplaced or malformed, so they cannot permit a use.
	paths  *robots.Group
	byLine map[int][]Statement
}

// appendTables appends the tables for the lines of one scope.
func appendTables(tables []table, lines []line, onlyNo bool) []table {
	if onlyNo && !slices.ContainsFunc(lines, line.saysNo) {
		return tables
	}
	var byKind, starred [numberOfKinds][]line
	for _, l := range lines {
		switch k := kindOf(l.Key); {
		case k == ruleKind || !strings.HasPrefix(l.path, "*"):
			byKind[k] = append(byKind[k], l)
		case l.saysNo():
			// A valid path starts with a slash. A line such as "*.pdf train-ai=n" gets a separate
			// table, so that it can neither permit a use nor override a valid line.
			starred[k] = append(starred[k], l)
		}
	}
	for k := range numberOfKinds {
		if len(byKind[k]) > 0 {
			tables = append(tables, newTable(k, byKind[k], onlyNo))
		}
		if len(starred[k]) > 0 {
			tables = append(tables, newTable(k, starred[k], true))
		}
	}
	return tables
}

func newTable(k kind, lines []line, onlyNo bool) table {
	var withPath, withoutPath []robots.Rule
	byLine := make(map[int][]Statement, len(lines))
	for _, l := range lines {
		byLine[l.Line] = l.statements
		if l.path != "" || k == ruleKind { // An empty rule matches nothing.
			withPath = append(withPath, robots.Rule{Allow: isAllowTraining(l.Key), Pattern: l.path, Line: l.Line})
		} else {
			withoutPath = append(withoutPath, robots.Rule{Pattern: "/", Line: l.Line})
		}
	}
	// A line without a path covers the site, and loses to every line that has a path. It is
	// compiled as "/". If another line has a path that short, the two would tie, so the line
	// without a path is left out.
	if !slices.ContainsFunc(withPath, func(r robots.Rule) bool { return r.Length() == 1 }) {
		withPath = append(withPath, withoutPath...)
	}
	return table{kind: k, onlyNo: onlyNo, paths: robots.NewGroup(withPath), byLine: byLine}
}

// appendAt appends the statements about url.
func (t table) appendAt(statements []Statement, url string, mayCrawl bool) []Statement {
	var rules []robots.Rule
	switch {
	case t.kind == ruleKind:
		if rule := decide(t.paths, url).Rule; rule.Line != 0 {
			rules = append(rules, rule)
		}
	case t.kind == signalKind || mayCrawl: // Content-Usage says nothing about a URL that may not be crawled.
		rules = t.paths.Longest(url)
	}
	for _, rule := range rules {
		for _, s := range t.byLine[rule.Line] {
			// A yes is dropped if the URL may not be fetched: the owner did not mean a site-wide yes
			// for such a URL.
			if s.Answer == No || !t.onlyNo && (mayCrawl || s.Answer == NotStated) {
				statements = append(statements, s)
			}
		}
	}
	return statements
}

// decide is like Group.Explain, but treats /robots.txt as any other URL. Explain always
// allows /robots.txt, which is right only for fetching.
func decide(rules *robots.Group, url string) robots.Decision {
	d := rules.Explain(url)
	if d.Reason == robots.RobotsTxt {
		for _, rule := range rules.Longest(url) {
			if d.Rule.Line == 0 || rule.Allow {
				d.Allowed, d.Rule = rule.Allow, rule
			}
		}
	}
	return d
}
