package lint

// A broken line may be all that keeps a site in the search results: mend
// "User-agent: * Disallow: /" and the site is closed. Such a fix has to say so.

import (
	"slices"

	"github.com/robots/robots"
)

// maxRetriedBytes bounds the text that is parsed again to try fixes out.
const maxRetriedBytes = 4 * robots.MaxSize

// warnOfBans adds a warning to each finding whose Fix shuts a search engine out.
// It withdraws a fix that might do so, if there are too many to try.
func (c *checker) warnOfBans(findings []Finding) {
	retried := 0
	for i := range findings {
		f := &findings[i]
		if !mayBan(f.Fix) {
			continue
		}
		retried += len(c.src)
		if retried > maxRetriedBytes {
			f.Fix, f.Patch = "", nil
			continue
		}
		after := robots.ParseBytes(f.Patch.Apply(c.src))
		banned := slices.DeleteFunc(slices.Clone(searchEngines), func(engine string) bool {
			return after.Group(engine).Allowed("/") || !c.outline.File.Group(engine).Allowed("/")
		})
		if len(banned) > 0 {
			f.Message += " (beware: the fix shuts " + inWords(banned) + " out of the site)"
		}
	}
}

// mayBan reports whether some lines name a crawler or close the whole site.
func mayBan(lines string) bool {
	if lines == "" {
		return false
	}
	for d := range robots.Directives([]byte(lines)) {
		if isAgent(d) || d.Kind == robots.KindDisallow && isWholeSite(d.Value) {
			return true
		}
	}
	return false
}
