package lint

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
)

// Diff compares the meaning of two robots.txt files, for each agent that either
// names and for the rest. Reordering, respelling and redundant rules are no change.
//
// If Googlebot-Image, -News or -Video shows no change by its name alone, it is
// compared again with Googlebot as its fallback, which is how it reads a file.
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

	accesses, agents := gather(names, func(name string) *Access { return d.compare(name).access })
	for i, access := range accesses {
		access.Agents = agents[i]
		access.tidy()
		report.Access = append(report.Access, *access)
	}
	delays, agents := gather(names, d.delays)
	for i, delay := range delays {
		report.Delays = append(report.Delays, DelayChange{agents[i], delay[0], delay[1]})
	}
	if _, agents := gather(names, func(name string) bool { return d.compare(name).unfinished }); agents != nil {
		report.Unfinished = agents[0]
	}
	if (d.old.partial() || d.new.partial()) && !slices.Contains(report.Unfinished, everyone) {
		report.Unfinished = slices.Insert(report.Unfinished, 0, everyone)
	}

	oldMaps, newMaps := d.old.file.Sitemaps(), d.new.file.Sitemaps()
	report.AddedSitemaps, report.RemovedSitemaps = without(newMaps, oldMaps), without(oldMaps, newMaps)
	return report
}

// gather lists the agents under each result but the zero one. An implied name is
// left out if the name that implies it has the same result.
func gather[Result comparable](names []*crawler, resultOf func(name string) Result) (results []Result, agents [][]string) {
	var none Result
	index := map[Result]int{}
	for _, c := range names {
		result := resultOf(c.name)
		if result == none || c.within != "" && result == resultOf(c.within) {
			continue
		}
		i, ok := index[result]
		if !ok {
			i, index[result] = len(results), len(results)
			results, agents = append(results, result), append(agents, nil)
		}
		agents[i] = append(agents[i], c.name)
	}
	return results, agents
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
	old, new *outline
	work     *budget
	contents map[*group]int  // equal for groups with the same rules
	meanings map[*policy]int // equal for policies with the same contents
	numbers  map[string]int
	outcomes map[[2]*policy]outcome
	accesses map[string]*Access // by their text without lines
}

// An outcome is the result of comparing two policies.
type outcome struct {
	access     *Access // shared by all outcomes with the same changes; nil for none
	unfinished bool
}

func newDiffer(before, after []byte) *differ {
	work := newBudget()
	return &differ{
		old:      newOutline(before, work),
		new:      newOutline(after, work),
		work:     work,
		contents: map[*group]int{},
		meanings: map[*policy]int{},
		numbers:  map[string]int{},
		outcomes: map[[2]*policy]outcome{},
		accesses: map[string]*Access{},
	}
}

// names returns the crawlers of both files, each once.
func (d *differ) names() []*crawler {
	var names []*crawler
	for _, c := range d.old.crawlers {
		if twin := d.new.byName[ascii.ToLower(c.name)]; twin != nil && c.within != "" {
			c = twin
		}
		names = append(names, c)
	}
	for _, c := range d.new.crawlers {
		if d.old.byName[ascii.ToLower(c.name)] == nil {
			names = append(names, c)
		}
	}
	return names
}

// delays returns an agent's old and new delay, or zero if they are equal.
func (d *differ) delays(name string) [2]Delay {
	before, after := d.old.lookup(name), d.new.lookup(name)
	if before == nil || after == nil || before.delay == after.delay {
		return [2]Delay{}
	}
	return [2]Delay{before.delay, after.delay}
}

// fallbacks are the crawlers known to obey another's groups where a file does not name them.
var fallbacks = map[string]string{"googlebot-image": "Googlebot", "googlebot-news": "Googlebot", "googlebot-video": "Googlebot"}

// compare compares the rules for a name. If they mean the same, it tries the
// name with its fallback: a first group for Googlebot-Image frees it from Googlebot's.
func (d *differ) compare(name string) outcome {
	result := d.compareCrawlers(d.old.lookup(name), d.new.lookup(name))
	key := ascii.ToLower(name)
	if fallback, ok := fallbacks[key]; ok && result == (outcome{}) {
		obeyed := func(o *outline) *crawler { return cmp.Or(o.byName[key], o.lookup(fallback)) }
		return d.compareCrawlers(obeyed(d.old), obeyed(d.new))
	}
	return result
}

func (d *differ) compareCrawlers(was, is *crawler) outcome {
	if was == nil || is == nil {
		return outcome{unfinished: true}
	}
	before, after := was.policy, is.policy
	if d.meaning(before) == d.meaning(after) {
		return outcome{}
	}
	key := [2]*policy{before, after}
	result, ok := d.outcomes[key]
	if !ok {
		if !d.work.exhausted() && before.compile() && after.compile() {
			result.access = d.share(describe(before, after, d.work))
		}
		result.unfinished = d.work.exhausted()
		d.outcomes[key] = result
	}
	return result
}

// meaning numbers a policy by its groups' contents, so that agents whose groups
// are untouched cost nothing, however many rules they have.
func (d *differ) meaning(p *policy) int {
	if _, ok := d.meanings[p]; !ok {
		var contents []int
		for _, g := range p.groups {
			contents = append(contents, d.content(g))
		}
		slices.Sort(contents)
		d.meanings[p] = d.number(fmt.Sprint(slices.Compact(contents)))
	}
	return d.meanings[p]
}

func (d *differ) content(g *group) int {
	if _, ok := d.contents[g]; !ok {
		var rules []string
		for _, e := range g.entries {
			rules = append(rules, fmt.Sprintln(e.shape, e.length, e.Allow))
		}
		slices.Sort(rules)
		d.contents[g] = d.number(strings.Join(slices.Compact(rules), ""))
	}
	return d.contents[g]
}

// number returns the same number for the same text.
func (d *differ) number(text string) int {
	if _, ok := d.numbers[text]; !ok {
		d.numbers[text] = len(d.numbers)
	}
	return d.numbers[text]
}

// describe lists the changes between two compiled policies.
func describe(before, after *policy, work *budget) *Access {
	blocked, allowed := findWitnesses(after, before, work), findWitnesses(before, after, work)
	access := new(Access)
	for _, w := range blocked.sorted() {
		access.Changes = append(access.Changes, Change{w.url, false, cite(w.allow), cite(w.block)})
	}
	for _, w := range allowed.sorted() {
		access.Changes = append(access.Changes, Change{w.url, true, cite(w.block), cite(w.allow)})
	}
	for _, rule := range append(blocked.unproven(before), allowed.unproven(before)...) {
		access.Unproven = append(access.Unproven, Edit{false, cite(rule)})
	}
	for _, rule := range append(blocked.unproven(after), allowed.unproven(after)...) {
		access.Unproven = append(access.Unproven, Edit{true, cite(rule)})
	}
	return access
}

func (s *search) sorted() []witness {
	slices.SortFunc(s.witnesses, func(a, b witness) int { return cmp.Compare(a.url, b.url) })
	return s.witnesses
}

func cite(rule robots.Rule) Citation {
	if rule.Line == 0 {
		return Citation{}
	}
	return Citation{rule.String(), []int{rule.Line}}
}

// share returns the one Access that stands for all that differ from a only in
// their lines, and adds a's lines to it. It returns nil if a is empty.
func (d *differ) share(a *Access) *Access {
	var text []string
	for _, c := range a.Changes {
		text = append(text, c.URL, c.Old.Rule, c.New.Rule)
	}
	for _, e := range a.Unproven {
		text = append(text, fmt.Sprint(e.Added), e.Rule)
	}
	if text == nil {
		return nil
	}
	key := strings.Join(text, "\n")
	shared := d.accesses[key]
	if shared == nil {
		d.accesses[key] = a
		return a
	}
	more := a.citations()
	for i, c := range shared.citations() {
		c.Lines = append(c.Lines, more[i].Lines...)
	}
	return shared
}

// tidy sorts the lines that share has added.
func (a *Access) tidy() {
	for _, c := range a.citations() {
		slices.Sort(c.Lines)
		c.Lines = slices.Compact(c.Lines)
	}
}

func (a *Access) citations() []*Citation {
	var all []*Citation
	for i := range a.Changes {
		all = append(all, &a.Changes[i].Old, &a.Changes[i].New)
	}
	for i := range a.Unproven {
		all = append(all, &a.Unproven[i].Citation)
	}
	return all
}
