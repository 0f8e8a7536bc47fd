package phrase

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/outline"
	"github.com/robots/robots/lint"
)

// A Passage is what an edit changes for some crawlers.
type Passage struct {
	Headline string `json:"headline"` // such as "Googlebot loses the whole site"
	Items    []Item `json:"items"`

	weight int // The worst change has the most.
}

// An Item is one change, such as "now blocked: /a" with the rule on each side.
type Item struct {
	Now     string   `json:"now,omitempty"` // "allowed" or "blocked", if Text is a URL whose verdict has turned
	Text    string   `json:"text"`
	Grounds []string `json:"grounds,omitempty"`
}

// A Diff is two files, and what differs between them.
type Diff struct {
	*lint.Report
	Before, After *outline.Outline
}

// NewDiff compares two files.
func NewDiff(before, after []byte) Diff {
	work := outline.NewBudget()
	return Diff{lint.Diff(before, after), outline.New(before, work), outline.New(after, work)}
}

// Describe puts a diff into words, the worst change first.
func (l Lister) Describe(d Diff) (passages []Passage) {
	for _, access := range d.Access {
		passages = append(passages, l.describeAccess(d, access))
	}
	slices.SortStableFunc(passages, func(a, b Passage) int { return b.weight - a.weight })
	for _, delay := range d.Delays {
		text := fmt.Sprintf("it was %v, and is now %v%s", delay.Old, delay.New, whoIgnoresDelay(delay.Agents))
		passages = append(passages, Passage{Headline: "The Crawl-delay changes for " + l.Names(delay.Agents), Items: []Item{{Text: text}}})
	}
	for _, change := range d.Records {
		p := Passage{Headline: "Other lines change for the whole file"}
		if change.Agents != nil {
			p.Headline = "Other lines change for " + l.Names(l.expand(d, change.Agents, change.Except))
		}
		for _, c := range change.Removed {
			p.Items = append(p.Items, Item{Text: "removed: " + cite(c)})
		}
		for _, c := range change.Added {
			p.Items = append(p.Items, Item{Text: "added:   " + cite(c)})
		}
		passages = append(passages, p)
	}
	sitemaps := Passage{Headline: "The sitemaps change"}
	for _, url := range d.RemovedSitemaps {
		sitemaps.Items = append(sitemaps.Items, Item{Text: "removed: " + url})
	}
	for _, url := range d.AddedSitemaps {
		sitemaps.Items = append(sitemaps.Items, Item{Text: "added:   " + url})
	}
	if sitemaps.Items != nil {
		passages = append(passages, sitemaps)
	}
	if len(d.Unfinished) > 0 {
		passages = append(passages, Passage{Headline: "More may have changed for " + l.Names(d.Unfinished), Items: []Item{{Text: "the rules are too intricate to compare in full"}}})
	}
	return passages
}

// expand adds the known crawlers, and the owner's own, that a report's list stands for without naming them.
func (l Lister) expand(d Diff, agents, except []string) []string {
	names := slices.Clone(agents)
	for _, c := range audit.Everyone() {
		isNamed := d.Before.Named(c.Name) != nil || d.After.Named(c.Name) != nil
		if agents[0] == agent.Everyone && !isNamed && !slices.Contains(except, c.Name) {
			names = append(names, c.Name)
		}
	}
	for _, name := range l.Own {
		c := audit.NewCrawler(name)
		goesBy := d.After.For(c.Reader()).Name
		if goesBy == agent.Everyone {
			goesBy = d.Before.For(c.Reader()).Name
		}
		isListed := func(name string) bool {
			return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
		}
		if c.Known.Token == "" && !isListed(name) && isListed(goesBy) {
			names = append(names, name)
		}
	}
	return names
}

func (l Lister) describeAccess(d Diff, access lint.Access) (p Passage) {
	var lost, gained []lint.Citation // the rules that block, in the new file and in the old
	for _, c := range access.Changes {
		if c.Allowed {
			gained = append(gained, c.Old)
		} else {
			lost = append(lost, c.New)
		}
		p.Items = append(p.Items, Item{VerdictWord(c.Allowed), c.URL, []string{"old: " + cite(c.Old), "new: " + cite(c.New)}})
	}
	for _, e := range access.Unproven {
		p.Items = append(p.Items, Item{Text: "may differ, though no example was found:", Grounds: []string{Side(e) + ": " + cite(e.Citation)}})
	}
	names, ending := l.expand(d, access.Agents, access.Except), ""
	if len(names) == 1 {
		ending = "s"
	}
	var clauses []string
	if lost != nil {
		loss := sharedExtent(d.Before, d.After, access.Agents, lost)
		clauses, p.weight = append(clauses, "lose"+ending+" "+extentNames[loss]), 1+int(loss)
		if loss == wholeSite && !l.All && len(p.Items) > 1 {
			p.Items = p.Items[:1] // The other examples say nothing more.
		}
		if slices.ContainsFunc(names, func(name string) bool { return outline.Known(name).Serves(crawlers.Search) }) {
			p.weight += len(extentNames) // Owners seldom mean that.
		}
	}
	if gained != nil {
		// A crawler that was shut out may still be kept from some pages.
		gain := sharedExtent(d.After, d.Before, access.Agents, gained)
		what := extentNames[gain]
		if gain >= allButHomePage {
			what = "access to the site"
		}
		clauses = append(clauses, "gain"+ending+" "+what)
	}
	p.Headline = l.Names(names) + " " + cmp.Or(strings.Join(clauses, ", and "), "may lose or gain some pages")
	return p
}

// An extent is how much of a site an edit closes, from the least to the most.
type extent int

const (
	somePages extent = iota
	homePage
	homeAndOtherPages
	allButHomePage
	allButOpenings
	wholeSite
)

var extentNames = []string{
	"some pages", "the home page", "the home page and other pages", "every page but the home page",
	"the whole site, apart from what Allow rules open", "the whole site",
}

// sharedExtent returns what some rules close to all of the agents, going from one file to another.
func sharedExtent(from, to *outline.Outline, agents []string, rules []lint.Citation) extent {
	least, seen := wholeSite, map[[2]*outline.Policy]bool{}
	for _, name := range agents {
		if pair := [2]*outline.Policy{from.Lookup(name).Policy, to.Lookup(name).Policy}; !seen[pair] {
			least, seen[pair] = min(least, extentOf(pair[0], pair[1], rules)), true
		}
	}
	return least
}

func extentOf(was, is *outline.Policy, rules []lint.Citation) extent {
	oldHome, _ := was.Judge("/")
	newHome, isJudged := is.Judge("/")
	switch {
	case is.IsShutOut() && !was.IsShutOut():
		if reach, _ := is.Reach(); reach == outline.Blocked {
			return wholeSite
		}
		return allButOpenings
	case is.HasOnlyHomePage() && was.IsLetIn():
		return allButHomePage
	case !isJudged || !oldHome.Allowed || newHome.Allowed:
		return somePages
	case len(rules) == 1 && newHome.Rule.Canonical() == "/$":
		return homePage
	}
	return homeAndOtherPages
}

// ExplainHabits explains, for each way to read a file, the first crawler that it sets apart in r.
func ExplainHabits(r *lint.Report) (notes []string) {
	seen := map[string]bool{}
	for _, access := range r.Access {
		for _, name := range slices.Concat(access.Agents, access.Except) {
			c := audit.NewCrawler(name)
			way := fmt.Sprint(c.Known.Operator, c.Known.Fallbacks)
			if (c.Known.Fallbacks != nil || c.Known.Has(crawlers.IgnoresEveryone) && !c.Known.Has(crawlers.ControlOnly)) && !seen[way] {
				notes, seen[way] = append(notes, c.Habits()), true
			}
		}
	}
	return notes
}

// Unaffected names the crawlers that a change to the * group passes by, since they ignore that group.
func Unaffected(r *lint.Report) (notes []string) {
	for _, access := range r.Access {
		names := slices.DeleteFunc(slices.Clone(access.Except), func(name string) bool {
			return !outline.Known(name).Has(crawlers.IgnoresEveryone) || outline.Known(name).Has(crawlers.ControlOnly)
		})
		if len(names) > 0 {
			notes = append(notes, Lister{}.Names(names)+" ignore the * group, so its rules do not bind them.")
		}
	}
	return notes
}

// Side returns the file that has an edit's rule: "old" or "new".
func Side(e lint.Edit) string {
	if e.Added {
		return "new"
	}
	return "old"
}

func whoIgnoresDelay(agents []string) string {
	var tokens []string
	for _, name := range agents {
		if c, _ := crawlers.Lookup(name); c.Has(crawlers.IgnoresDelay) && !slices.Contains(tokens, c.Token) {
			tokens = append(tokens, c.Token)
		}
	}
	if slices.Contains(agents, agent.Everyone) {
		tokens = append(tokens, "some that go by *, such as Google's")
	}
	if tokens == nil {
		return ""
	}
	return " (ignored by " + strings.Join(tokens, ", ") + ")"
}

func cite(c lint.Citation) string {
	if c.Rule == "" {
		return "no rule matches"
	}
	return fmt.Sprintf("%s (%s)", Excerpt(c.Rule), ListLines(c.Lines, len(c.Lines)))
}

// SideEffects names the known crawlers that an edit reaches by way of another's group, and
// what else a ban gives up.
func SideEffects(d Diff) (notes []string) {
	followers := map[string][]string{}
	for _, access := range d.Access {
		for _, name := range access.Agents {
			known, is := outline.Known(name), d.After.Lookup(name)
			if i := slices.IndexFunc(known.Fallbacks, func(other string) bool { return strings.EqualFold(other, is.Name) }); i >= 0 {
				followers[known.Fallbacks[i]] = append(followers[known.Fallbacks[i]], name)
			}
			if known.Has(crawlers.GovernsAIInput) && len(access.Changes) > 0 && !access.Changes[0].Allowed {
				notes = append(notes, "A ban on "+known.Token+" also gives up grounding in Gemini: the use of your pages in its answers.")
			}
		}
	}
	for _, leader := range slices.Sorted(maps.Keys(followers)) {
		notes = append(notes, fmt.Sprintf("The change for %s also holds for %s, which follow its group.", leader, List(followers[leader])))
	}
	return notes
}
