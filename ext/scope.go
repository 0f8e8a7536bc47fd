package ext

// Which preference records speak to a crawler. Those under its own User-agent
// line say yes or no. Owners also put them where no crawler, or not each one that
// they meant, would look. From there a no counts, and a yes grants nothing:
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
	record.Value = strings.Clone(record.Value)                       // A part of the File's text would keep all of it alive.
	path, statements, _ := parsePreference(record.Key, record.Value) // A bad line still claims its path.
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
	for _, lines := range byNeighbour(f, agents, others) {
		tables = appendTables(tables, lines, true)
	}
	return tables
}

// byNeighbour returns those of others that stand in one of the crawler's groups,
// with a list for each run of User-agent lines. The lists stay apart so that one
// agent's longer path cannot hide another's no.
func byNeighbour(f *robots.File, agents []string, others []robots.Record) (lists [][]line) {
	if len(others) == 0 {
		return nil
	}
	places := placesByLine(f)
	isOwnGroup := map[int]bool{}
	for _, agentLine := range f.AgentLines(agents...) {
		isOwnGroup[places[agentLine].group] = true
	}
	var last place
	for _, record := range others {
		p := places[record.Line]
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

// A place is a line's group, and the nearest User-agent line at or above it.
type place struct{ group, agentLine int }

// placesByLine returns the places of f's User-agent lines and other records.
func placesByLine(f *robots.File) map[int]place {
	places := map[int]place{}
	var current place
	for d := range f.Directives() {
		switch d.Kind {
		case robots.KindUserAgent:
			current = place{d.Group, d.Line}
			places[d.Line] = current
		case robots.KindOther:
			places[d.Line] = current
		}
	}
	return places
}
