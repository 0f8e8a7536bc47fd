// Package analysis reasons about all the URLs that a rule matches, and all the
// crawlers that a file names, where package robots answers for one of each.
//
// An [Outline] gives each crawler its [Policy], and [Compare] finds the URLs on
// which two policies differ. All such work is paid for from a [Budget].
package analysis

// Asking File.Group for each name would copy a shared group once for every agent
// that shares it. Here, crawlers that obey the same groups share a policy.

import (
	"encoding/binary"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
)

// An Outline is a file arranged for questions about all its crawlers at once.
type Outline struct {
	File     *robots.File
	Groups   map[int]*Group // The key is Directive.Group.
	Crawlers []*Crawler     // The first is everyone else, and the rest are in file order.

	places   []place      // There is one for each User-agent line.
	index    *agent.Index // It finds the places that name a crawler.
	byName   map[string]*Crawler
	policies map[string]*Policy // The key lists the lines of the groups.
	implied  int                // This many bytes of implied names were met; see maxImplied.
	work     *Budget
}

// A Group holds the rules of one group that can match.
type Group struct {
	Line    int
	Entries []*Entry
	HasRule bool // An empty rule counts too.
}

// A place is where a User-agent line stands.
type place struct {
	line  int
	group *Group
	run   *run
}

// A run is what some User-agent lines share, if no record parts them.
type run struct {
	delay
	end int // This is the last of those lines.
}

// A delay is the longest of some Crawl-delay lines.
type delay struct {
	Delay    time.Duration
	HasDelay bool
}

func (d *delay) add(other delay) {
	d.Delay, d.HasDelay = max(d.Delay, other.Delay), d.HasDelay || other.HasDelay
}

// A Crawler is a name, and what the file asks of those who go by it.
type Crawler struct {
	Name   string
	Within string // If no line was written for Name, this is the name that implies it.
	Policy *Policy
	// Line is the first User-agent line that names it, and RunEnd the last line of
	// that one's run. They are 0 for everyone else, if the file has no "*".
	Line, RunEnd int
	delay
}

// NewOutline reads a file. Later questions about it are paid for from work.
func NewOutline(src []byte, work *Budget) *Outline {
	o := &Outline{
		File:   robots.ParseBytes(src),
		Groups: map[int]*Group{}, byName: map[string]*Crawler{}, policies: map[string]*Policy{}, work: work,
	}
	var values []string
	var at place
	for d := range o.File.Directives() {
		if d.Line == d.Group {
			at.group = &Group{Line: d.Line}
			o.Groups[d.Line] = at.group
		}
		if d.Line == d.Run {
			at.run = new(run)
		}
		if d.Kind == robots.KindUserAgent {
			at.line, at.run.end = d.Line, d.Line
			o.places, values = append(o.places, at), append(values, d.Value)
		} else if d.Group != 0 {
			at.add(d)
		}
	}
	o.index = agent.NewIndex(values)
	o.Crawlers = []*Crawler{o.newCrawler(agent.Everyone, o.index.Naming(agent.NewName(agent.Everyone)))}
	o.byName[agent.Everyone] = o.Crawlers[0]
	for _, value := range values {
		o.addNames(value)
	}
	return o
}

func (at place) add(d robots.Directive) {
	switch d.Kind {
	case robots.KindAllow, robots.KindDisallow:
		at.group.HasRule = true
		rule, pattern := robots.Rule{Allow: d.Kind == robots.KindAllow, Pattern: d.Value, Line: d.Line}, normalise(d.Value)
		for _, s := range shapesOf(pattern) {
			at.group.Entries = append(at.group.Entries, newEntry(rule, len(pattern), s))
		}
	case robots.KindCrawlDelay:
		wait, ok := d.Delay()
		at.run.add(delay{wait, ok})
	}
}

// newCrawler returns the crawler that the User-agent lines at some places name.
func (o *Outline) newCrawler(name string, places []int) *Crawler {
	c := &Crawler{Name: name}
	var groups []*Group
	for _, i := range places {
		groups = appendNew(groups, o.places[i].group)
		c.add(o.places[i].run.delay)
	}
	if len(places) > 0 {
		c.Line, c.RunEnd = o.places[places[0]].line, o.places[places[0]].run.end
	}
	var key []byte
	for _, g := range groups {
		key = binary.AppendUvarint(key, uint64(g.Line))
	}
	if o.policies[string(key)] == nil {
		o.policies[string(key)] = &Policy{Agent: name, Groups: groups, work: o.work}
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
		if places := o.index.Naming(agent.NewName(name)); len(places) > 0 {
			o.byName[key] = o.newCrawler(name, places)
		}
	}
	return o.byName[key]
}

// Lookup returns the crawler whose groups File.Group picks for some product tokens.
func (o *Outline) Lookup(tokens ...string) *Crawler {
	for _, token := range tokens {
		for _, name := range agent.AppendNames(nil, token) {
			if c := o.Named(name); c != nil {
				return c
			}
		}
	}
	return o.Everyone()
}

// Everyone returns the crawler that stands for all that the file does not name.
func (o *Outline) Everyone() *Crawler { return o.Crawlers[0] }
