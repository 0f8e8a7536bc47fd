package lint

// These checks find rules and delays that do not have the effect that they seem to have.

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
		code: NoEffect, topic: AboutAccess, severity: Note, onRequest: true, run: findNoEffect,
		mistake: "Another rule already says the same, so this one changes nothing for any crawler. That is harmless, and is shown only on request. An Allow that a Disallow always beats is a warning, since its pages stay closed.",
		advice:  "Remove a repeat. If it is its group's only rule, leave an empty `Disallow:`, or the group merges with the next. To make an Allow win, add `*` to it until it is as long as the Disallow, unless it ends in `$`.",
	},
	{
		code: LongDelay, topic: AboutAccess, severity: Warning, run: findLongDelays,
		mistake: "A Crawl-delay is over ten minutes, so a crawler that obeys it fetches few of your pages. It is a note if the delay is given to a crawler that ignores it, such as Googlebot.",
		advice:  "Give a few seconds, as in `Crawl-delay: 5`.",
	},
}

// A shadowedRule is a rule that never decides a verdict for any crawler. As evidence, it holds one
// crawler and the rule that outranks it for that crawler.
type shadowedRule struct {
	rule, by *outline.Entry
	crawler  *outline.Crawler
	// keepsGroup marks the one rule that must be emptied rather than removed, in a group whose
	// rules are all shadowed.
	keepsGroup bool
}

// findShadowedRules returns the file's shadowed rules in file order.
func (p *pass) findShadowedRules() (shadowed []shadowedRule) {
	decides, found := map[int]bool{}, map[int]shadowedRule{} // The keys are the rules' lines.
	done := map[*outline.Policy]bool{}
	for _, crawler := range p.Crawlers {
		if done[crawler.Policy] {
			continue
		}
		done[crawler.Policy] = true
		if !crawler.Policy.Compile() {
			return nil // The budget ran out, and a remaining crawler may need any of the rules.
		}
		for _, e := range crawler.Policy.Entries() {
			if decides[e.Line] {
				continue
			}
			if by := crawler.Policy.Strongest(e); by.Line == e.Line {
				decides[e.Line] = true
			} else if _, ok := found[e.Line]; !ok {
				found[e.Line] = shadowedRule{rule: e, by: by, crawler: crawler}
			}
		}
	}
	for _, g := range p.Groups {
		// Each removal must be safe along with the others, so one rule has to stay.
		keepOne := !slices.ContainsFunc(g.Entries, func(e *outline.Entry) bool { return decides[e.Line] })
		for _, e := range g.Entries {
			if d := found[e.Line]; d.rule == e && !decides[e.Line] {
				if d.by.Allow == e.Allow {
					d.keepsGroup, keepOne = keepOne, false
				}
				shadowed = append(shadowed, d)
			}
		}
	}
	return shadowed
}

// describe returns the finding for a rule that always loses to a rule with the opposite verdict.
func (d shadowedRule) describe(p *pass, effect string) Finding {
	why := "is longer"
	if d.by.Ties(d.rule) {
		why = "is as long, and Allow wins a tie"
	}
	f := findingAt(p.At(d.rule.Line), "%s: the %v on line %d matches all of it and %s", effect, p.At(d.by.Line).Kind, d.by.Line, why)
	url := d.rule.Example()
	if decision, ok := d.crawler.Policy.Judge(url); ok && decision.Allowed != d.rule.Allow {
		return f.withExample(d.crawler.Name, url, decision.Allowed)
	}
	return f
}

func findOverridden(p *pass) (findings []Finding) {
	for _, d := range p.shadowed {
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

func findNoEffect(p *pass) (findings []Finding) {
	for _, d := range p.shadowed {
		format := "the rule never decides: the one on line %d matches all that it does"
		if d.by.Repeats(d.rule) {
			format = "the rule never decides: line %d says the same"
		}
		switch {
		case d.rule.Allow && !d.by.Allow:
			findings = append(findings, d.describe(p, "the rule opens nothing").as(Warning))
		case d.rule.Allow != d.by.Allow || !p.isWellFormed(p.At(d.by.Line)):
			// The rule is not redundant if the stronger rule is broken, since the owner may change
			// that one and some crawlers skip it.
		case d.keepsGroup: // A group that lost its last rule would merge with the next.
			findings = append(findings, findingAt(p.At(d.rule.Line), format, d.by.Line).fixedBy(emptyRule))
		default:
			findings = append(findings, findingAt(p.At(d.rule.Line), format, d.by.Line).patchedBy(removal(d.rule.Line)))
		}
	}
	return findings
}

// isWellFormed reports whether every crawler reads a rule as it appears.
func (p *pass) isWellFormed(d robots.Directive) bool {
	return p.faults[d.Line] == "" && !d.NoColon && ascii.EqualFold(d.Key, d.Kind.String()) && !hasFragment(d)
}

const longDelay = 10 * time.Minute

// ignoresDelay reports, for a case-folded name, whether every well-known crawler that answers to it
// ignores Crawl-delay.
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

// findLongDelays reports the delays over longDelay. It also notes the first delay of each run that
// names a crawler which ignores delays.
func findLongDelays(p *pass) (findings []Finding) {
	var ignoring []string
	for _, d := range p.Lines {
		if d.Line == d.Run {
			ignoring = nil
		}
		if outline.IsAgent(d) {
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
			findings, ignoring = append(findings, findingAt(d, "Crawl-delay has no effect on %s", joinNames(ignoring)).as(Note)), nil
		}
	}
	return findings
}
