package lint

// A fix is a guess, and a broken line may be all that keeps a site in the search results. For
// example, splitting "User-agent: * Disallow: /" into two lines closes the site. So each fix is
// tried on a copy of the file, and withheld if it does harm there.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/outline"
)

// emptyRule ends a list of agents, and blocks nothing.
const emptyRule = "Disallow:"

// maxTriedBytes limits the total size of the copies of a file on which fixes are tried.
const maxTriedBytes = 2 * robots.MaxSize

// vetFixes sets the Patch of each shown finding that has a Fix, and withholds the fixes that do
// harm. The argument all holds every finding of the file, shown or not.
func (p *pass) vetFixes(shown, all []Finding) {
	tried, reasons := 0, map[*Splice]string{} // Several findings may share one patch.
	// In a group of several blocks, fixing a rule can cause a MergedGroups error.
	isOneBlock := map[int]bool{}
	for _, g := range p.Groups {
		isOneBlock[g.Line] = len(blocksOf(g.Lines)) == 1
	}
	siteClosures := slices.DeleteFunc(slices.Clone(all), func(f Finding) bool { return f.Code != BlocksEverything })
	for i, f := range shown {
		if f.Fix != "" {
			f.Patch = Patch{{f.Line, 1, strings.Split(f.Fix, "\n")}}
		}
		if f.Patch == nil {
			continue
		}
		slices.SortStableFunc(f.Patch, func(a, b Splice) int { return a.Line - b.Line })
		why, isKnown := reasons[&f.Patch[0]]
		switch {
		case isKnown:
		case len(p.src)+max(growth(f), 0) > robots.MaxSize:
			why = fmt.Sprintf("crawlers read only the first %d KiB, and it would change which lines those are", robots.MaxSize>>10)
		case isMistypedKey(f.Code) && slices.ContainsFunc(siteClosures, func(other Finding) bool { return other.Line == f.Line }):
			why = "it would close the site to the crawlers that ignore this line now"
		case f.Code == NoEffect || f.Code == BlankLine: // These change nothing for any crawler.
		case f.Fix != "" && outline.IsRule(p.At(f.Line)) && isOneBlock[p.At(f.Line).Group] && hasOnlyNarrowRules(f.Fix): // It cannot affect another line.
			why = harmInLines(f)
		case tried > maxTriedBytes:
			why = "the file has too many fixes to try them all; apply some, and check again"
		default:
			tried += len(p.src) + max(growth(f), 0)
			why = p.harm(f.Patch, f.Fix == "", all)
		}
		reasons[&f.Patch[0]] = why
		if why != "" {
			f = f.withoutFix(why)
		}
		shown[i] = f
	}
}

func isMistypedKey(code Code) bool { return code == Misspelt || code == MissingColon }

// growth returns how many bytes f's patch adds at most.
func growth(f Finding) (bytes int) {
	for _, s := range f.Patch {
		for _, line := range s.Insert {
			bytes += len(line) + len("\r\n")
		}
	}
	if f.Fix != "" {
		bytes -= len(f.Source)
	}
	return bytes
}

func hasOnlyNarrowRules(lines string) bool {
	for d := range robots.Directives([]byte(lines)) {
		if !outline.IsRule(d) || isWholeSite(d.Value) {
			return false
		}
	}
	return true
}

const whyNewMistake = "it would lead to another mistake"

// harmInLines is a cheaper form of harm, for a fix that only replaces a rule with other rules.
func harmInLines(f Finding) string {
	for d := range robots.Directives([]byte(f.Fix)) {
		if garblingOf(d) != "" || pathFaultOf(d) != "" {
			return whyNewMistake
		}
	}
	return ""
}

// harm returns the reason why patch must be withheld, or "" if it is safe. The argument before
// holds the findings of the unpatched file.
func (p *pass) harm(patch Patch, copiesRules bool, before []Finding) string {
	after := newPass(patch.Apply(p.src), p.response)
	for _, name := range enginesAndEveryone {
		was, is := p.Lookup(name).Policy, after.Lookup(name).Policy
		if was.IsLetIn() && !is.IsLetIn() || was.Matcher().Allowed("/") && !is.Matcher().Allowed("/") {
			return "it would shut " + audience{name}.String() + " out of the site"
		}
		// A search engine may have its own group precisely to avoid the rules that the fix copies.
		if copiesRules && name != agent.Everyone && len(after.blockedResources(is)) > len(p.blockedResources(was)) {
			return "it would keep " + name + " from scripts, styles or a sitemap"
		}
	}
	moreErrors := map[Code]int{}
	for sign, findings := range map[int][]Finding{-1: before, 1: after.findAll()} {
		for _, other := range findings {
			if other.Severity == Error {
				moreErrors[other.Code] += sign
			}
		}
	}
	for _, more := range moreErrors {
		if more > 0 {
			return whyNewMistake
		}
	}
	return ""
}
