// Package outline is the model of a robots.txt file that the site owner's tools share. It says
// which crawlers the file names, which rules they obey, and how much of the site they may fetch.
// Package robots answers for one crawler and one URL. This package reasons about all the crawlers
// that a file names and all the URLs that a rule matches.
//
// An [Outline] gives each crawler its [Policy], and [Compare] finds the URLs on which two policies
// differ. A [Budget] limits all such work.
package outline

// Asking File.Group for each name would copy a shared group once for every agent
// that shares it. Here, crawlers that obey the same groups share a policy.

import (
	"cmp"
	"encoding/binary"
	"slices"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
)

// An Outline is a file arranged for questions about all its crawlers at once. Callers must not
// modify it. It caches answers, so it is not safe for concurrent use.
type Outline struct {
	File     *robots.File
	Lines    []robots.Directive // every line that is not blank
	Above    *Group             // the lines above every group, which no crawler obeys
	Groups   []*Group
	Crawlers []*Crawler // The first is "*", and the rest are in file order.

	agentLines []agentLine
	values     []string     // the value of each of the agentLines
	index      *agent.Index // finds the agentLines that name a crawler
	byName     map[string]*Crawler
	nobody     *Crawler           // the result for a crawler that obeys no group
	policies   map[string]*Policy // keyed by the first lines of the policy's groups
	implied    int                // the bytes of implied names so far; see maxImplied
	budget     *Budget
}

// A Group is some User-agent lines and all that follows them, up to the next group.
type Group struct {
	Line    int
	Lines   []robots.Directive
	Entries []*Entry // the rules that can match
	HasRule bool     // whether it has an Allow or a Disallow, even an empty one
	Records []*Record
}

// A Run is a sequence of User-agent lines with no record between them, and the records that belong
// to those lines. A group has several runs if, for example, a Crawl-delay separates its User-agent
// lines.
type Run struct {
	delay
	Start, End int // the first and the last User-agent line
	Records    []*Record
}

// An agentLine is a User-agent line, with the group and the run that it belongs to.
type agentLine struct {
	line  int
	group *Group
	run   *Run
}

// A delay is the longest of some Crawl-delay lines.
type delay struct {
	Delay    time.Duration
	HasDelay bool
}

func (d *delay) add(other delay) {
	d.Delay, d.HasDelay = max(d.Delay, other.Delay), d.HasDelay || other.HasDelay
}

// A Crawler is a name, and what the file asks of a crawler with that name.
type Crawler struct {
	Name   string
	Within string // the longer name that implies Name, or "" if the file has Name itself
	Policy *Policy
	Lines  []int // the User-agent lines that name it
	Line   int   // the first of those, or 0
	Runs   []*Run
	delay
}

// New parses a file. Later questions about the outline spend steps from budget.
func New(src []byte, budget *Budget) *Outline {
	o := &Outline{File: robots.ParseBytes(src), Above: new(Group), byName: map[string]*Crawler{}, policies: map[string]*Policy{}, budget: budget}
	o.Lines = slices.Collect(o.File.Directives())
	at := agentLine{group: o.Above, run: new(Run)}
	for i, d := range o.Lines {
		if d.Line == d.Group {
			at.group = &Group{Line: d.Line}
			o.Groups = append(o.Groups, at.group)
		}
		if d.Line == d.Run {
			at.run = &Run{Start: d.Line}
		}
		at.group.Lines = o.Lines[i-len(at.group.Lines) : i+1 : i+1]
		if d.Kind == robots.KindUserAgent {
			at.line, at.run.End = d.Line, d.Line
			o.agentLines, o.values = append(o.agentLines, at), append(o.values, d.Value)
		} else {
			at.add(d)
		}
	}
	o.index = agent.NewIndex(o.values)
	o.nobody = o.newCrawler("", nil)
	o.Crawlers = []*Crawler{o.newCrawler(agent.Everyone, o.index.Naming(agent.NewName(agent.Everyone)))}
	o.byName[agent.Everyone] = o.Crawlers[0]
	for _, value := range o.values {
		o.addNames(value)
	}
	return o
}

// add stores d in the group and the run of the last User-agent line above it.
func (at agentLine) add(d robots.Directive) {
	switch d.Kind {
	case robots.KindAllow, robots.KindDisallow:
		at.group.HasRule = true
		at.group.Entries = append(at.group.Entries, EntriesOf(robots.Rule{Allow: d.Kind == robots.KindAllow, Pattern: d.Value, Line: d.Line})...)
	case robots.KindCrawlDelay:
		wait, ok := d.Delay()
		at.run.add(delay{wait, ok})
	case robots.KindOther:
		record := &Record{Directive: d}
		at.group.Records, at.run.Records = append(at.group.Records, record), append(at.run.Records, record)
	}
}

// newCrawler returns a crawler with the given name. The argument naming holds the indexes in
// o.agentLines of the lines that name it.
func (o *Outline) newCrawler(name string, naming []int) *Crawler {
	c := &Crawler{Name: name}
	var groups []*Group
	for _, i := range naming {
		at := o.agentLines[i]
		groups, c.Runs = appendNew(groups, at.group), appendNew(c.Runs, at.run)
		c.Lines, c.Line = append(c.Lines, at.line), cmp.Or(c.Line, at.line)
		c.add(at.run.delay)
	}
	var key []byte
	for _, g := range groups {
		key = binary.AppendUvarint(key, uint64(g.Line))
	}
	if o.policies[string(key)] == nil {
		o.policies[string(key)] = &Policy{Groups: groups, budget: o.budget}
	}
	c.Policy = o.policies[string(key)]
	return c
}

// appendNew appends item unless it is the last of list already.
func appendNew[T comparable](list []T, item T) []T {
	if len(list) > 0 && list[len(list)-1] == item {
		return list
	}
	return append(list, item)
}

// Named returns the crawler of exactly this name, or nil if the file does not name it.
func (o *Outline) Named(name string) *Crawler {
	key := agent.Fold(name)
	if o.byName[key] == nil {
		if naming := o.index.Naming(agent.NewName(name)); len(naming) > 0 {
			o.byName[key] = o.newCrawler(name, naming)
		}
	}
	return o.byName[key]
}

// For returns what the file asks of a crawler, whose Token may be a whole User-Agent header. The
// result's Name is the name that selected the groups, as in [crawlers.Crawler.Group]. The result's
// Line is 0 if the crawler obeys no group.
func (o *Outline) For(c crawlers.Crawler) *Crawler {
	for _, given := range c.GroupNames() {
		names := agent.AppendNames(nil, given)
		if agent.IsHeader(given) {
			names = append(names, agent.Find(given, o.values))
		}
		for _, name := range names {
			if name != "" && o.Named(name) != nil {
				return o.Named(name)
			}
		}
	}
	return o.nobody
}

// Lookup is like For, but takes a name. A well-known crawler gets its usual fallbacks.
func (o *Outline) Lookup(name string) *Crawler { return o.For(Known(name)) }

// Known returns the well-known crawler with exactly this token. For any other name, it returns a
// crawler that follows RFC 9309 and has no fallbacks.
func Known(name string) crawlers.Crawler {
	if c, _ := crawlers.Lookup(name); agent.Fold(c.Token) == agent.Fold(name) {
		return c
	}
	return crawlers.Crawler{Token: name}
}

// Everyone returns the crawler "*", which stands for every crawler that the file does not name.
func (o *Outline) Everyone() *Crawler { return o.Crawlers[0] }

// At returns the directive on a line. The line must exist and must not be blank.
func (o *Outline) At(line int) robots.Directive {
	i, _ := slices.BinarySearchFunc(o.Lines, line, func(d robots.Directive, line int) int { return d.Line - line })
	return o.Lines[i]
}

// GroupOf returns the group that contains d, which may be o.Above.
func (o *Outline) GroupOf(d robots.Directive) *Group {
	if i, ok := searchGroups(o.Groups, d.Group); ok {
		return o.Groups[i]
	}
	return o.Above
}

func searchGroups(groups []*Group, line int) (int, bool) {
	return slices.BinarySearchFunc(groups, line, func(g *Group, line int) int { return g.Line - line })
}

// End returns the number of g's last line that is a User-agent line or applies to the group's
// crawlers.
func (g *Group) End() int {
	for _, d := range slices.Backward(g.Lines) {
		if d.Kind != robots.KindComment && d.Kind != robots.KindIgnored && d.Kind != robots.KindSitemap && !IsForWholeFile(d) {
			return d.Line
		}
	}
	return g.Line
}

// IsAgent reports whether d is a User-agent line.
func IsAgent(d robots.Directive) bool { return d.Kind == robots.KindUserAgent }

// IsRule reports whether d is an Allow or a Disallow line, even an empty one.
func IsRule(d robots.Directive) bool {
	return d.Kind == robots.KindAllow || d.Kind == robots.KindDisallow
}
