package audit

// An audit is a grid of crawlers against URLs, or against the whole site. Most of
// a file's names share a few groups, so each set of groups is judged once.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
)

// An Entry says how one crawler fares. Entries may share their slices.
type Entry struct {
	Agent    string `json:"agent"` // "*" stands for every crawler that is not listed
	Operator string `json:"operator,omitempty"`
	Purpose  string `json:"purpose"` // its first, or UnknownPurpose

	Group     string `json:"group,omitempty"` // the name that chose its group; empty if none applies
	GroupLine int    `json:"group_line,omitempty"`
	Groups    []int  `json:"-"` // the first line of each group that it obeys

	Site        Extent       `json:"site,omitzero"`      // if no URLs were given
	Verdicts    []Verdict    `json:"verdicts,omitempty"` // otherwise; their Group is empty
	Preferences []Preference `json:"preferences,omitempty"`

	MayIgnoreFile bool `json:"may_ignore_file,omitempty"`

	known    crawlers.Crawler
	standing *standing
}

// UnknownPurpose is the purpose of a name that is not in the table.
const UnknownPurpose = "unknown"

// MaxWork bounds an audit: the rules, records and verdicts that it looks at, over
// all the different sets of groups that crawlers obey.
const MaxWork = 5_000_000

var errTooMuchWork = fmt.Errorf("the audit would take more than %d million rules and verdicts; give fewer URLs, or check the crawlers that matter", MaxWork/1_000_000)

// Everyone returns the known crawlers in the order of their purposes, then the
// other names in some files, and last "*".
func Everyone(files ...*robots.File) []Crawler {
	var all []Crawler
	seen := map[string]bool{agent.Everyone: true}
	for known := range crawlers.All() {
		all, seen[agent.Fold(known.Token)] = append(all, NewCrawler(known.Token)), true
	}
	slices.SortStableFunc(all, func(a, b Crawler) int { return cmp.Compare(a.purpose(), b.purpose()) })
	for _, f := range files {
		for _, value := range f.Agents() {
			for _, name := range namesIn(value) {
				if key := agent.Fold(name); !seen[key] {
					all, seen[key] = append(all, LiteralCrawler(name)), true
				}
			}
		}
	}
	return append(all, LiteralCrawler(agent.Everyone))
}

// namesIn returns the crawlers that a User-agent value was written for.
func namesIn(value string) (names []string) {
	for _, item := range SplitNames(value) {
		if own := agent.AppendNames(nil, item); len(own) > 0 && agent.FirstWord(own[0]) != agent.Everyone && !agent.IsBrowser(own[0]) {
			names = append(names, cmp.Or(strings.TrimRight(own[0], "*"), own[0]))
		}
	}
	return names
}

// purpose returns the first of c's purposes, or 0.
func (c Crawler) purpose() crawlers.Purposes {
	for purpose := range c.Known.Purposes.Each() {
		return purpose
	}
	return 0
}

// Audit returns an entry for each of some crawlers: their verdicts on urls or, if
// there are none, how much of the site is open to them.
func Audit(f *robots.File, who []Crawler, urls []string) ([]Entry, error) {
	if err := checkURLs(urls); err != nil {
		return nil, err
	}
	a := newAuditor(f, urls)
	entries := make([]Entry, len(who))
	for i, c := range who {
		if entries[i] = a.entry(c); a.work > MaxWork {
			return nil, errTooMuchWork
		}
	}
	return entries, nil
}

type auditor struct {
	file  *robots.File
	urls  []string
	lines map[int]robots.Directive // as placedLines gives them
	work  int

	standings   map[string]*standing    // by their groups
	preferences map[string][]Preference // by their runs
	probes      []string                // where to ask for preferences; nil if the file has none
	records     int
}

// A standing is what the crawlers that obey the same groups have in common.
type standing struct {
	site     Extent
	verdicts []Verdict
	gist     string // the same for standings that differ only in their lines
}

func newAuditor(f *robots.File, urls []string) *auditor {
	a := &auditor{file: f, urls: urls, standings: map[string]*standing{}, preferences: map[string][]Preference{}}
	a.lines, a.records = placedLines(f)
	a.probes = preferenceProbes(f, urls)
	return a
}

func (a *auditor) entry(c Crawler) Entry {
	e := Entry{
		Agent: c.Token(), Operator: c.Known.Operator, Purpose: cmp.Or(c.purpose().String(), UnknownPurpose),
		MayIgnoreFile: c.Known.Has(crawlers.MayIgnoreFile), known: c.Known,
	}
	var lines []int
	if e.Group, lines = c.groupLines(a.file); len(lines) > 0 {
		e.GroupLine = lines[0]
	}
	var runs []int
	e.Groups, runs = placesOf(lines, a.lines)
	a.work += len(lines)
	key := fmt.Sprint(e.Groups)
	if a.standings[key] == nil {
		a.standings[key] = a.judge(c.Group(a.file))
	}
	e.standing = a.standings[key]
	e.Site, e.Verdicts = e.standing.site, e.standing.verdicts
	e.Preferences = a.preferencesOf(c, runs)
	return e
}

// placedLines returns the User-agent lines and the other records, whose places
// among the groups matter, and counts all of f's records.
func placedLines(f *robots.File) (lines map[int]robots.Directive, records int) {
	lines = map[int]robots.Directive{}
	for d := range f.Directives() {
		if records++; d.Kind == robots.KindUserAgent || d.Kind == robots.KindOther {
			lines[d.Line] = d
		}
	}
	return lines, records
}

// placesOf returns the groups and the runs that some User-agent lines stand in.
func placesOf(lines []int, directives map[int]robots.Directive) (groups, runs []int) {
	for _, line := range lines {
		groups, runs = append(groups, directives[line].Group), append(runs, directives[line].Run)
	}
	return slices.Compact(groups), slices.Compact(runs)
}

// groupLines returns the name that chooses c's group, and the lines that name it.
// Unlike Group, it copies no rules.
func (c Crawler) groupLines(f *robots.File) (string, []int) {
	everyone := f.AgentLines(agent.Everyone)
	for _, name := range c.agents {
		lines := f.AgentLines(name)
		// One line may name both, as in "User-agent: *, FooBot".
		if !slices.Equal(lines, everyone) || c.Known.Token != "" && len(lines) > 0 && f.Group(name).Agent() != agent.Everyone {
			return name, lines
		}
	}
	if len(everyone) == 0 || c.Known.Has(crawlers.IgnoresEveryone) {
		return "", nil
	}
	return agent.Everyone, everyone
}

func (a *auditor) judge(group *robots.Group) *standing {
	rules := slices.Collect(group.Rules())
	s := new(standing)
	if a.work += len(rules) + len(a.urls); len(a.urls) == 0 {
		s.site, s.gist = extentOf(group, rules, &a.work)
		return s
	}
	var gist strings.Builder
	s.verdicts = make([]Verdict, len(a.urls))
	for i, url := range a.urls {
		s.verdicts[i] = Judge(group, url)
		s.verdicts[i].Group = ""
		gist.WriteString(s.verdicts[i].Rule)
		gist.WriteByte('\n')
	}
	s.gist = gist.String()
	return s
}

// HasOwnGroup reports whether the file names the crawler itself.
func (e Entry) HasOwnGroup() bool { return e.Group == e.Agent && e.Agent != agent.Everyone }
