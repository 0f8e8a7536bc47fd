package lint

import (
	"bytes"
	"slices"

	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/outline"
)

// Diff compares the meaning of two robots.txt files, for each agent that either
// names and for the rest. Reordering, other ways to write a path and redundant rules are no change.
//
// A well-known crawler is compared as it reads a file, named or not: Googlebot-Image
// falls back to Googlebot's group, and AdsBot-Google ignores "*".
//
// Among rules without inner wildcards, it gives an example for every pair of an
// old and a new rule between which a verdict turns. For a changed rule that is
// or meets a wildcard, it tries URLs that satisfy pairs of rules until it has one
// example. What it can neither show nor rule out is in [Access.Unproven].
func Diff(before, after []byte) *Report {
	report := new(Report)
	if bytes.Equal(before, after) {
		return report
	}
	d := newDiffer(before, after)
	names := d.names()

	accessOf := func(name string) *Access { return d.compare(name).access }
	accesses, agents := gather(names, accessOf)
	for i, access := range accesses {
		access.Agents, access.Except = agents[i], exceptions(names, agents[i], accessOf)
		access.tidy()
		report.Access = append(report.Access, *access)
	}
	delays, agents := gather(names, d.delays)
	for i, delay := range delays {
		report.Delays = append(report.Delays, DelayChange{agents[i], delay[0], delay[1]})
	}
	report.Records = d.recordChanges(names)
	if _, agents := gather(names, func(name string) bool { return d.compare(name).unfinished }); agents != nil {
		report.Unfinished = agents[0]
	}
	missedNames := d.old.Partial() || d.new.Partial() || d.missedRecords
	if missedNames && !slices.Contains(report.Unfinished, agent.Everyone) {
		report.Unfinished = slices.Insert(report.Unfinished, 0, agent.Everyone)
	}

	oldMaps, newMaps := d.old.File.Sitemaps(), d.new.File.Sitemaps()
	report.AddedSitemaps, report.RemovedSitemaps = without(newMaps, oldMaps), without(oldMaps, newMaps)
	return report
}

// gather lists the agents under each result but the zero one. An implied name is
// left out if the name that implies it has the same result.
func gather[Result comparable](names []*outline.Crawler, resultOf func(name string) Result) (results []Result, agents [][]string) {
	var none Result
	index := map[Result]int{}
	for _, c := range names {
		result := resultOf(c.Name)
		if result == none || c.Within != "" && result == resultOf(c.Within) {
			continue
		}
		i, ok := index[result]
		if !ok {
			i, index[result] = len(results), len(results)
			results, agents = append(results, result), append(agents, nil)
		}
		agents[i] = append(agents[i], c.Name)
	}
	return results, agents
}

// exceptions returns, if "*" is among agents, the well-known crawlers that no file
// names and that have another result than "*".
func exceptions[Result comparable](names []*outline.Crawler, agents []string, resultOf func(name string) Result) (except []string) {
	if agents[0] != agent.Everyone {
		return nil
	}
	for _, c := range names {
		if c.Within == agent.Everyone && resultOf(c.Name) != resultOf(agent.Everyone) {
			except = append(except, c.Name)
		}
	}
	return except
}

func without(list, unwanted []string) []string {
	sorted := slices.Sorted(slices.Values(unwanted))
	var rest []string
	for _, item := range list {
		if _, found := slices.BinarySearch(sorted, item); !found {
			rest = append(rest, item)
		}
	}
	return rest
}

type differ struct {
	old, new *outline.Outline
	work     *outline.Budget
	meanings *outline.Meanings
	lookups  map[string][2]*outline.Crawler
	outcomes map[[2]*outline.Policy]outcome
	accesses map[string]*Access // by their text without lines

	missedRecords bool // The budget ran out while records were compared.
}

func newDiffer(before, after []byte) *differ {
	work := outline.NewBudget()
	return &differ{
		old:      outline.New(before, work),
		new:      outline.New(after, work),
		work:     work,
		meanings: outline.NewMeanings(),
		lookups:  map[string][2]*outline.Crawler{},
		outcomes: map[[2]*outline.Policy]outcome{},
		accesses: map[string]*Access{},
	}
}

// names returns the crawlers of both files and the well-known ones, each once.
// A well-known one that neither file names is within "*".
func (d *differ) names() []*outline.Crawler {
	var names []*outline.Crawler
	for _, c := range d.old.Crawlers {
		if twin := d.new.Named(c.Name); twin != nil && c.Within != "" {
			c = twin
		}
		names = append(names, c)
	}
	for _, c := range d.new.Crawlers {
		if d.old.Named(c.Name) == nil {
			names = append(names, c)
		}
	}
	for i, c := range names {
		if c.Within != "" && outline.Known(c.Name).Operator != "" {
			names[i] = &outline.Crawler{Name: c.Name} // It is listed even if another name implies it.
		}
	}
	for c := range crawlers.All() {
		if d.old.Named(c.Token) == nil && d.new.Named(c.Token) == nil {
			names = append(names, &outline.Crawler{Name: c.Token, Within: agent.Everyone})
		}
	}
	return names
}

// lookup returns what each file asks of the crawler with a name.
func (d *differ) lookup(name string) (was, is *outline.Crawler) {
	both, ok := d.lookups[name]
	if !ok {
		both = [2]*outline.Crawler{d.old.Lookup(name), d.new.Lookup(name)}
		d.lookups[name] = both
	}
	return both[0], both[1]
}

// delays returns an agent's old and new delay. It returns zero if they are equal,
// or if the agent ignores delays and neither file names it.
func (d *differ) delays(name string) [2]Delay {
	if outline.Known(name).Has(crawlers.IgnoresDelay) && d.old.Named(name) == nil && d.new.Named(name) == nil {
		return [2]Delay{}
	}
	was, is := d.lookup(name)
	delays := [2]Delay{{was.Delay, was.HasDelay}, {is.Delay, is.HasDelay}}
	if delays[0] == delays[1] {
		return [2]Delay{}
	}
	return delays
}
