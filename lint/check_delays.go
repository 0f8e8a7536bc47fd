package lint

// Faults in a Crawl-delay.

import (
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/lint/internal/analysis"
)

const longDelay = 10 * time.Minute

func (c *checker) checkDelay(d robots.Directive) {
	switch delay, ok := d.Delay(); {
	case !ok:
		c.report(d, Error, BadValue, "a Crawl-delay must be a number of seconds, such as 5 or 0.5")
	case delay > 24*time.Hour:
		c.report(d, Warning, LongDelay, "a Crawl-delay is in seconds, so a crawler that obeys this one fetches less than a page a day")
	case delay > longDelay:
		c.report(d, Warning, LongDelay, "a Crawl-delay is in seconds, so a crawler that obeys this one fetches at most %d of the site's pages a day", 24*time.Hour/delay)
	}
}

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

// checkIgnoredDelays notes the first delay of each run that names a crawler which ignores it.
func (c *checker) checkIgnoredDelays() {
	var names []string
	for _, d := range c.lines {
		if d.Line == d.Run {
			names = nil
		}
		if isAgent(d) {
			for _, name := range analysis.Names(d.Value) {
				if ignoresDelay[agent.Fold(name)] {
					names = append(names, name)
				}
			}
		} else if delay, _ := d.Delay(); d.Kind == robots.KindCrawlDelay && delay > 0 && names != nil {
			c.report(d, Note, LongDelay, "Crawl-delay has no effect on %s", inWords(names))
			names = nil
		}
	}
}
