package ext

// This file decides which preference records apply to a crawler. A record under the
// crawler's own User-agent line can permit or forbid a use. Owners also misplace records,
// so that some or all of the intended crawlers would miss them. A misplaced record can
// forbid a use, but cannot permit one:
//
//	Content-Signal: ai-train=no    above every group, so a no for everyone
//	User-agent: FooBot
//	Crawl-delay: 5
//	User-agent: BarBot
//	Content-Usage: search=n        BarBot's own, and a no for the rest of its group
//	Disallow: /drafts/

import (
	"slices"
	"strings"

	"github.com/robots/robots"
)

// A line is a preference record that has been read.
type line struct {
	robots.Record
	path       string
	statements []Statement
}

func (l line) saysNo() bool {
	return slices.ContainsFunc(l.statements, func(s Statement) bool { return s.Answer == No })
}

func parseLine(record robots.Record) line {
	record.Value = strings.Clone(record.Value)                       // A substring would keep the File's whole text in memory.
	path, statements, _ := parsePreference(record.Key, record.Value) // A malformed line still overrides shorter paths.
	return line{record, path, withSource(statements, record.Line, record.Key+": "+record.Value)}
}

// tablesFor returns the tables of the preference records in f that concern a crawler.
func tablesFor(f *robots.File, agents []string) []table {
	var own, aboveGroups []line
	isOwn := map[int]bool{}
	for record := range f.RecordsFor(agents...) {
		if IsPreference(record.Key) {
			own, isOwn[record.Line] = append(own, parseLine(record)), true
		}
	}
	var others []robots.Record
	for record := range f.Records() {
		switch {
		case !IsPreference(record.Key) || isOwn[record.Line]:
		case len(record.Agents) == 0:
			aboveGroups = append(aboveGroups, parseLine(record))
		default:
			others = append(others, record)
		}
	}
	tables := appendTables(nil, own, false)
	tables = appendTables(tables, aboveGroups, true)
	for _, lines := range neighbourLines(f, agents, others) {
		tables = appendTables(tables, lines, true)
	}
	return tables
}

// neighbourLines returns the records in others that are in one of the crawler's groups,
// but under another agent's User-agent line. There is one list for each run of User-agent
// lines. The lists are kept separate, so that one agent's longer path cannot override
// another agent's no.
func neighbourLines(f *robots.File, agents []string, others []robots.Record) (lists [][]line) {
	if len(others) == 0 {
		return nil
	}
	positions := positionsByLine(f)
	isOwnGroup := map[int]bool{}
	for _, agentLine := range f.AgentLines(agents...) {
		isOwnGroup[positions[agentLine].group] = true
	}
	var last position
	for _, record := range others {
		p := positions[record.Line]
		if !isOwnGroup[p.group] {
			continue
		}
		if p != last {
			lists, last = append(lists, nil), p
		}
		lists[len(lists)-1] = append(lists[len(lists)-1], parseLine(record))
	}
	return lists
}

// A position is a line's group, and the nearest User-agent line at or above it.
type position struct{ group, agentLine int }

// positionsByLine returns the positions of f's User-agent lines and other records.
func positionsByLine(f *robots.File) map[int]position {
	positions := map[int]position{}
	var current position
	for d := range f.Directives() {
		switch d.Kind {
		case robots.KindUserAgent:
			current = position{d.Group, d.Line}
			positions[d.Line] = current
		case robots.KindOther:
			positions[d.Line] = current
		}
	}
	return positions
}
