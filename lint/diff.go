package lint

import (
	"bytes"
	"slices"

	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/outline"
)

// Diff compares the meaning of two robots.txt files, for each agent that either file names and for
// all other crawlers. Reordering rules, writing a path another way, or adding a redundant rule does
// not count as a change.
//
// A well-known crawler is compared according to how it reads a file, whether or not the file names
// it. For example, Googlebot-Image falls back to Googlebot's group, and AdsBot-Google ignores "*".
//
// For rules without inner wildcards, Diff gives an example URL for every pair of an old and a new
// rule between which a verdict changes. For a changed rule that has a wildcard or overlaps one,
// Diff looks for a single example. If it can neither find an example nor prove that there is none,
// it lists the rule in [Access.Unproven].
func Diff(before, after []byte) *Report {
	report := new(Report)
	if bytes.Equal(before, after) {
		return report
	}
	d := newDiffer(before, after)
	names := d.names()

	accessOf := func(name string) *Access { return d.compare(name).access }
	accesses, agents := groupByResult(names, accessOf)
	for i, access := range accesses {
		access.Agents, access.Except = agents[i], exceptions(names, agents[i], accessOf)
		access.sortLines()
		report.Access = append(report.Access, *access)
	}
	delays, agents := groupByResult(names, d.delays)
	for i, delay := range delays {
		report.Delays = append(report.Delays, DelayChange{agents[i], delay[0], delay[1]})
	}
	report.Records = d.recordChanges(names)
	if _, agents := groupByResult(names, func(name string) bool { return d.compare(name).unfinished }); agents != nil {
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

// groupByResult groups names by their result, and skips the zero result. agents[i] lists the names
// that have results[i]. An implied name is left out if the name that implies it has the same
// result.
func groupByResult[Result comparable](names []*outline.Crawler, resultOf func(name string) Result) (results []Result, agents [][]string) {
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

// exceptions returns the well-known crawlers that neither file names and whose result differs from
// the result for "*". It returns nil unless "*" is among agents.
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

// A differ holds the two files of a Diff, and caches what it has learnt about them.
type differ struct {
	old, new *outline.Outline
	budget   *outline.Budget
	meanings *outline.Meanings
	lookups  map[string][2]*outline.Crawler
	outcomes map[[2]*outline.Policy]outcome
	accesses map[string]*Access // keyed by their URLs and rules, without line numbers

	missedRecords bool // The budget ran out while records were compared.
}

func newDiffer(before, after []byte) *differ {
	budget := outline.NewBudget()
	return &differ{
		old:      outline.New(before, budget),
		new:      outline.New(after, budget),
		budget:   budget,
		meanings: outline.NewMeanings(),
		lookups:  map[string][2]*outline.Crawler{},
		outcomes: map[[2]*outline.Policy]outcome{},
		accesses: map[string]*Access{},
	}
}

// names returns the crawlers of both files and the well-known crawlers, each once. A well-known
// crawler that neither file names has Within set to "*".
func (d *differ) names() []*outline.Crawler {
	var names []*outline.Crawler
	for _, c := range d.old.Crawlers {
		if inNew := d.new.Named(c.Name); inNew != nil && c.Within != "" {
			c = inNew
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
