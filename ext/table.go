package ext

// The lines of one kind and one scope compete by path. Their paths become a
// robots.Group, so that they match as rules do, and a rule leads back to its
// statements by its line.

import (
	"slices"
	"strings"

	"github.com/robots/robots"
)

// A table finds the statements whose path is the longest to match a URL.
type table struct {
	kind   kind
	onlyNo bool // The lines are out of place or out of form, so they grant nothing.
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
			// A path must start with a slash. A line such as "*.pdf train-ai=n" is
			// kept apart, so that it can neither grant a use nor hide a valid line.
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
	// A line without a path covers the site, and loses to every line that has one. It
	// stands as "/", unless a written path is that short: the two would then tie.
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
	case t.kind == signalKind || mayCrawl: // Content-Usage says nothing of a URL that may not be crawled.
		rules = t.paths.Longest(url)
	}
	for _, rule := range rules {
		for _, s := range t.byLine[rule.Line] {
			// A site-wide yes is not meant for what may not even be fetched.
			if s.Answer == No || !t.onlyNo && (mayCrawl || s.Answer == NotStated) {
				statements = append(statements, s)
			}
		}
	}
	return statements
}

// decide is Explain without the exception for /robots.txt, which is for fetching.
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
