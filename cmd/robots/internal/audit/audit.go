package audit

// An audit is a grid of crawlers against URLs, or against the whole site. Most of
// a file's names share a few groups, so each set of groups is judged once.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/outline"
)

// An Entry says what one crawler may fetch. Entries may share their slices.
type Entry struct {
	Agent    string `json:"agent"` // "*" stands for every crawler that is not listed
	Operator string `json:"operator,omitempty"`
	Purpose  string `json:"purpose"` // its first, or UnknownPurpose

	Group     string          `json:"group,omitempty"` // the name that chose its group; empty if none applies
	GroupLine int             `json:"group_line,omitempty"`
	Policy    *outline.Policy `json:"-"`

	Site        Extent       `json:"site,omitzero"`      // if no URLs were given
	Verdicts    []Verdict    `json:"verdicts,omitempty"` // otherwise; their Group is empty
	Preferences []Preference `json:"preferences,omitempty"`

	MayIgnoreFile bool `json:"may_ignore_file,omitempty"`

	known  crawlers.Crawler
	shared *shared
}

// An Extent says how much of a site a crawler may fetch, apart from robots.txt.
type Extent struct {
	Reach outline.Reach `json:"reach"`
	Rule  string        `json:"rule,omitempty"` // the rule for "/" or, if partly open, the first that blocks something
	Line  int           `json:"line,omitempty"`
	Rules int           `json:"rules"` // how many the crawler has in all
}

// OtherRules returns what to say after Rule if it is not the whole story, such as " and 3 more".
func (e Extent) OtherRules() string {
	if e.Reach != outline.PartlyOpen || e.Rules <= 1 {
		return ""
	}
	return fmt.Sprintf(" and %d more", e.Rules-1)
}

// UnknownPurpose is the purpose of a name that is not in the table.
const UnknownPurpose = "unknown"

// MaxWork bounds an audit: the rules, records and verdicts that it looks at, over
// all the different sets of groups that crawlers obey.
const MaxWork = 5_000_000

var errTooMuchWork = fmt.Errorf("the audit would take more than %d million rules and verdicts; give fewer URLs, or check the crawlers that matter", MaxWork/1_000_000)

// Everyone returns the known crawlers in the order of their purposes, then the
// other names in some files, and last "*".
func Everyone(files ...*outline.Outline) []Crawler {
	var all []Crawler
	seen := map[string]bool{agent.Everyone: true}
	for _, known := range outline.KnownCrawlers(files...) {
		all, seen[agent.Fold(known.Token)] = append(all, NewCrawler(known.Token)), true
	}
	slices.SortStableFunc(all, func(a, b Crawler) int { return cmp.Compare(a.purpose(), b.purpose()) })
	for _, o := range files {
		for _, c := range o.Crawlers {
			if key := agent.Fold(c.Name); c.Within == "" && !seen[key] {
				all, seen[key] = append(all, LiteralCrawler(c.Name)), true
			}
		}
	}
	return append(all, LiteralCrawler(agent.Everyone))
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
func Audit(o *outline.Outline, who []Crawler, urls []string) ([]Entry, error) {
	if err := checkURLs(urls); err != nil {
		return nil, err
	}
	a := &auditor{outline: o, urls: urls, byPolicy: map[*outline.Policy]*shared{}, preferences: map[string][]Preference{}}
	entries := make([]Entry, len(who))
	for i, c := range who {
		if entries[i] = a.entry(c); a.work > MaxWork {
			return nil, errTooMuchWork
		}
	}
	return entries, nil
}

type auditor struct {
	outline *outline.Outline
	urls    []string
	work    int

	byPolicy    map[*outline.Policy]*shared
	preferences map[string][]Preference // by RecordsKey
}

// shared is what the crawlers that obey the same groups have in common.
type shared struct {
	site     Extent
	verdicts []Verdict
	rules    string // the rules that matter, without their lines
}

func (a *auditor) entry(c Crawler) Entry {
	own := a.outline.For(c.Reader())
	e := Entry{
		Agent: c.Token(), Operator: c.Known.Operator, Purpose: cmp.Or(c.purpose().String(), UnknownPurpose),
		GroupLine: own.Line, Policy: own.Policy, MayIgnoreFile: c.Known.Has(crawlers.MayIgnoreFile), known: c.Known,
	}
	// The name is spelt as the table has it, whatever the file's case.
	for _, name := range append(slices.Clip(c.agents), own.Name) {
		if e.Group == "" && own.Line > 0 && agent.Fold(name) == agent.Fold(own.Name) {
			e.Group = name
		}
	}
	if a.work += len(own.Lines); a.byPolicy[own.Policy] == nil {
		a.byPolicy[own.Policy] = a.judge(own.Policy)
	}
	e.shared = a.byPolicy[own.Policy]
	e.Site, e.Verdicts, e.Preferences = e.shared.site, e.shared.verdicts, a.preferencesOf(c, own)
	return e
}

func (a *auditor) judge(policy *outline.Policy) *shared {
	s := new(shared)
	if a.work += policy.Size() + len(a.urls); a.work > MaxWork {
		return s
	}
	var rules strings.Builder
	if len(a.urls) == 0 {
		reach, decider := policy.Reach()
		if s.site = (Extent{Reach: reach, Line: decider.Line}); decider.Line > 0 {
			s.site.Rule = decider.String()
		}
		rules.WriteString(s.site.Rule)
		for _, g := range policy.Groups {
			a.work += len(g.Lines)
			for _, d := range g.Lines {
				if !outline.IsRule(d) || d.Value == "" {
					continue
				}
				if s.site.Rules++; reach == outline.PartlyOpen {
					rules.WriteString("\n" + d.Kind.String() + d.Value)
				}
			}
		}
	} else {
		s.verdicts = make([]Verdict, len(a.urls))
	}
	judge := NewJudge(policy.Matcher())
	for i, url := range a.urls {
		s.verdicts[i] = judge.Verdict(url)
		s.verdicts[i].Group = ""
		rules.WriteString(s.verdicts[i].Rule)
		rules.WriteByte('\n')
	}
	s.rules = rules.String()
	return s
}

// HasOwnGroup reports whether the file names the crawler itself.
func (e Entry) HasOwnGroup() bool { return e.Group == e.Agent && e.Agent != agent.Everyone }
