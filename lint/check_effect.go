package lint

// Rules and delays that do not have the effect that they seem to.

import (
	"slices"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/outline"
)

var effectChecks = []check{
	{
		code: Overridden, topic: AboutAccess, severity: Warning, run: findOverridden,
		mistake: "An Allow always beats this Disallow, so crawlers may fetch the pages that it was to close. It is an error if that is the whole site, as when a CDN adds `Allow: /` to a staging site's file.",
		advice:  "The longer rule wins, so add `*` to the Disallow: `Disallow: /*` beats `Allow: /`. If it ends in `$`, narrow the Allow instead. If the pages are meant to be open, empty the Disallow's value.",
	},
	{
		code: NoEffect, topic: AboutAccess, severity: Note, onRequest: true, run: findIdleRules,
		mistake: "Another rule already says the same, so this one changes nothing for any crawler. That is harmless, and is shown only on request. An Allow that a Disallow always beats is a warning, since its pages stay closed.",
		advice:  "Remove a repeat. If it is its group's only rule, leave an empty `Disallow:`, or the group merges with the next. To make an Allow win, add `*` to it until it is as long as the Disallow, unless it ends in `$`.",
	},
	{
		code: LongDelay, topic: AboutAccess, severity: Warning, run: findLongDelays,
		mistake: "A Crawl-delay is over ten minutes, so a crawler that obeys it fetches few of your pages. It is a note if the delay is given to a crawler that ignores it, such as Googlebot.",
		advice:  "Give a few seconds, as in `Crawl-delay: 5`.",
	},
}

// A defeat is a rule that decides nothing for any crawler, and one that outranks it for one of them.
type defeat struct {
	rule, by *outline.Entry
	crawler  *outline.Crawler
	isLast   bool // It is the first of a group in which every rule is defeated.
}

// defeats returns them in file order.
func (p *pass) defeats() (defeats []defeat) {
	decides, found := map[int]bool{}, map[int]defeat{} // The keys are the rules' lines.
	done := map[*outline.Policy]bool{}
	for _, crawler := range p.Crawlers {
		if done[crawler.Policy] {
			continue
		}
		if done[crawler.Policy] = true; !crawler.Policy.Compile() {
			return nil // The rest of the crawlers may need any rule.
		}
		for _, e := range crawler.Policy.Entries() {
			if decides[e.Line] {
				continue
			}
			if by := crawler.Policy.Strongest(e); by.Line == e.Line {
				decides[e.Line] = true
			} else if _, ok := found[e.Line]; !ok {
				found[e.Line] = defeat{rule: e, by: by, crawler: crawler}
			}
		}
	}
	for _, g := range p.Groups {
		// Each removal must be safe along with the others, so one rule has to stay.
		keepOne := !slices.ContainsFunc(g.Entries, func(e *outline.Entry) bool { return decides[e.Line] })
		for _, e := range g.Entries {
			if d := found[e.Line]; d.rule == e && !decides[e.Line] {
				if d.by.Allow == e.Allow {
					d.isLast, keepOne = keepOne, false
				}
				defeats = append(defeats, d)
			}
		}
	}
	return defeats
}

// describe is for a rule that one with the opposite verdict always beats.
func (d defeat) describe(p *pass, effect string) Finding {
	why := "is longer"
	if d.by.Ties(d.rule) {
		why = "is as long, and Allow wins a tie"
	}
	f := findingAt(p.At(d.rule.Line), "%s: the %v on line %d matches all of it and %s", effect, p.At(d.by.Line).Kind, d.by.Line, why)
	url := d.rule.Example()
	if decision, ok := d.crawler.Policy.Judge(url); ok && decision.Allowed != d.rule.Allow {
		return f.shownBy(d.crawler.Name, url, decision.Allowed)
	}
	return f
}

func findOverridden(p *pass) (findings []Finding) {
	for _, d := range p.idle {
		switch {
		case d.rule.Allow || !d.by.Allow:
		case d.rule.MatchesAll():
			findings = append(findings, d.describe(p, "the rule does not close the site, which stays open").as(Error))
		default:
			findings = append(findings, d.describe(p, quote(d.rule.Pattern)+" stays open"))
		}
	}
	return findings
}

func findIdleRules(p *pass) (findings []Finding) {
	for _, d := range p.idle {
		format := "the rule never decides: the one on line %d matches all that it does"
		if d.by.Repeats(d.rule) {
			format = "the rule never decides: line %d says the same"
		}
		switch {
		case d.rule.Allow && !d.by.Allow:
			findings = append(findings, d.describe(p, "the rule opens nothing").as(Warning))
		case d.rule.Allow != d.by.Allow || !p.isSound(p.At(d.by.Line)): // The owner will mend a broken rule, or other crawlers skip it.
		case d.isLast: // A group that lost its last rule would merge with the next.
			findings = append(findings, findingAt(p.At(d.rule.Line), format, d.by.Line).fixedBy(emptyRule))
		default:
			findings = append(findings, findingAt(p.At(d.rule.Line), format, d.by.Line).patchedBy(removal(d.rule.Line)))
		}
	}
	return findings
}

// isSound reports whether every crawler reads a rule as it looks.
func (p *pass) isSound(d robots.Directive) bool {
	return p.faults[d.Line] == "" && !d.NoColon && ascii.EqualFold(d.Key, d.Kind.String()) && !hasFragment(d)
}

const longDelay = 10 * time.Minute

// ignoresDelay holds the folded names that only crawlers which ignore Crawl-delay go by.
var ignoresDelay = func() map[string]bool {
	names := map[string]bool{}
	for known := range crawlers.All() {
		for _, name := range known.Agents() {
			ignores, seen := names[agent.Fold(name)]
			names[agent.Fold(name)] = known.Has(crawlers.IgnoresDelay) && (ignores || !seen)
		}
	}
	return names
}()

// findLongDelays also notes the first delay of each run that names a crawler which ignores it.
func findLongDelays(p *pass) (findings []Finding) {
	var ignoring []string
	for _, d := range p.Lines {
		if d.Line == d.Run {
			ignoring = nil
		}
		if isAgent(d) {
			ignoring = append(ignoring, slices.DeleteFunc(outline.Names(d.Value), func(name string) bool { return !ignoresDelay[agent.Fold(name)] })...)
		}
		if d.Kind != robots.KindCrawlDelay {
			continue
		}
		const effect = "a Crawl-delay is in seconds, so a crawler that obeys this one fetches "
		delay, _ := d.Delay()
		if delay > 24*time.Hour {
			findings = append(findings, findingAt(d, effect+"less than a page a day"))
		} else if delay > longDelay {
			findings = append(findings, findingAt(d, effect+"at most %d of the site's pages a day", 24*time.Hour/delay))
		}
		if delay > 0 && ignoring != nil {
			findings, ignoring = append(findings, findingAt(d, "Crawl-delay has no effect on %s", inWords(ignoring)).as(Note)), nil
		}
	}
	return findings
}
