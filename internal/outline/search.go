package outline

// This file finds the URLs that one policy blocks and another allows.
//
// Such a URL is decided by a Disallow of the first policy and by an Allow of the second (or by
// noRule). At least one of those two rules is missing from the other policy, because if both
// policies had both rules, the same rule would win in each. So the search examines only pairs that
// include a changed rule. For each pair, it finds a URL that the two rules decide, or proves that
// there is none, or leaves the pair unresolved.

import (
	"cmp"
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/urlpath"
)

// A Witness is a URL that one policy blocks and another allows.
type Witness struct {
	URL          string
	Block, Allow robots.Rule // Allow is zero if no rule matches.
}

// A Difference is what one policy blocks and another allows.
type Difference struct {
	Witnesses []Witness // These are sorted by URL.
	// These rules may change a verdict, but the search found no URL that shows it.
	UnprovenBlocks, UnprovenAllows []robots.Rule
}

// IsEmpty reports whether d has no witnesses and no unproven rules.
func (d Difference) IsEmpty() bool {
	return len(d.Witnesses)+len(d.UnprovenBlocks)+len(d.UnprovenAllows) == 0
}

// Compare returns what blocker blocks and allower allows. If it exhausts their
// budget, there may be more.
func Compare(blocker, allower *Policy) Difference {
	if blocker.budget.Exhausted() || !blocker.Compile() || !allower.Compile() {
		return Difference{}
	}
	s := findWitnesses(blocker, allower)
	slices.SortFunc(s.witnesses, func(a, b Witness) int { return cmp.Compare(a.URL, b.URL) })
	return Difference{s.witnesses, s.unproven(blocker), s.unproven(allower)}
}

// A search looks for the URLs that blocker blocks and allower allows.
type search struct {
	blocker, allower *Policy
	changed          map[*Entry]bool // the rules that only one of them has
	budget           *Budget

	witnesses  []Witness
	seen       map[[2]int]bool // the pairs of lines that have a witness
	witnessed  map[ruleID]bool // the rules that have a witness
	unresolved map[ruleID]bool
}

// findWitnesses searches two compiled policies.
func findWitnesses(blocker, allower *Policy) *search {
	s := &search{
		blocker: blocker, allower: allower, changed: map[*Entry]bool{}, budget: blocker.budget,
		seen: map[[2]int]bool{}, witnessed: map[ruleID]bool{}, unresolved: map[ruleID]bool{},
	}
	s.budget.Spend(4 * (len(blocker.entries) + len(allower.entries)))
	blocks, allows := blocker.set.without(allower.set), allower.set.without(blocker.set)
	for _, e := range slices.Concat(blocks, allows) {
		s.changed[e] = true
	}
	for _, block := range blocks {
		if !block.Allow {
			s.pairUp(block, allower.set)
		}
	}
	for _, allow := range allows {
		if allow.Allow {
			s.pairUp(allow, blocker.set)
		}
	}
	return s
}

// pairUp tries a changed rule against the other side's rules with the opposite verdict.
func (s *search) pairUp(changed *Entry, others *ruleSet) {
	for _, other := range others.candidates(changed) {
		if other.Allow == changed.Allow || s.budget.Exhausted() {
			continue
		}
		// If both policies have the stronger rule, it decides the overlap in both, so no verdict
		// changes.
		if other.Outranks(changed) && !s.changed[other] {
			continue
		}
		// A wildcard rule can overlap every other rule, so one example of it is enough.
		if !(changed.plain && other.plain) && s.witnessed[idOf(changed.Rule)] {
			continue
		}
		p := pair{block: changed, allow: other}
		if changed.Allow {
			p = pair{block: other, allow: changed}
		}
		if !s.resolve(p) {
			s.unresolved[idOf(changed.Rule)] = true
		}
	}
}

// unproven returns the rules of one side that may change a verdict, and have no example.
func (s *search) unproven(side *Policy) []robots.Rule {
	var rules []robots.Rule
	for _, e := range side.entries {
		if id := idOf(e.Rule); e.Allow == (side == s.allower) && s.unresolved[id] && !s.witnessed[id] {
			rules = appendNew(rules, e.Rule)
		}
	}
	return rules
}

// A ruleID tells apart the rules of a search, whose Allows all come from one
// file and whose Disallows all come from the other.
type ruleID struct {
	allow bool
	line  int
}

func idOf(rule robots.Rule) ruleID { return ruleID{rule.Allow, rule.Line} }

// A pair is a Disallow of the blocker and an Allow of the allower.
type pair struct{ block, allow *Entry }

func (p pair) lines() [2]int { return [2]int{p.block.Line, p.allow.Line} }

// resolve reports whether it found a URL that the pair decides, or proved that there is none.
func (s *search) resolve(p pair) bool {
	a, b := p.block.shape, p.allow.shape
	if s.seen[p.lines()] || s.overruled(p, a) || s.overruled(p, b) {
		return true
	}
	s.budget.Spend(4 + len(a) + len(b))
	if disjoint(a, b) {
		return true
	}
	both := overlaps(a, b)
	if p.block.plain && p.allow.plain && !both[0].exact() {
		return s.resolvePrefix(p, both[0].prefix())
	}
	for _, region := range both {
		for _, url := range region.examples() {
			if s.try(p, url) {
				return true
			}
		}
	}
	return both[0] == robotsTxt
}

// robotsTxt is allowed whatever the rules say.
const robotsTxt = "/robots.txt"

// urlBytes are the bytes that normalised text can hold, with the most readable first.
var urlBytes = func() string {
	all := []byte("xyzabcdefghijklmnopqrstuvw0123456789")
	for c := byte('~'); c > ' '; c-- {
		if urlpath.IsLiteral(c) && !slices.Contains(all, c) {
			all = append(all, c)
		}
	}
	return string(all) + urlpath.LiteralStar + urlpath.LiteralDollar + "%"
}()

// maxMisses limits how often resolvePrefix tries a URL that should be a witness by its shape, but
// that the matcher judges differently. That happens when the matcher removes a dot segment.
const maxMisses = 4

// resolvePrefix resolves a pair whose rules both match every URL that starts with prefix. It
// searches those URLs breadth first, until it finds one that no other rule decides.
func (s *search) resolvePrefix(p pair, prefix string) bool {
	misses := 0
	for queue := []string{prefix}; len(queue) > 0; queue = queue[1:] {
		url := queue[0]
		if url != prefix && s.overruled(p, shape(url+gap)) {
			continue
		}
		if url != robotsTxt && !s.overruled(p, shape(url)) {
			if s.try(p, toURL(url)) {
				return true
			}
			misses++
		}
		if misses == maxMisses || len(url) > robots.MaxURLSize || !s.budget.Spend(len(urlBytes)*(4+len(url)/bytesPerStep)) {
			return false
		}
		for _, c := range urlBytes {
			queue = append(queue, url+string(c))
		}
	}
	return misses == 0
}

// overruled reports whether, on either side, a stronger rule than the pair's matches all of region.
func (s *search) overruled(p pair, region shape) bool {
	return s.blocker.set.strongest(region).Outranks(p.block) || s.allower.set.strongest(region).Outranks(p.allow)
}

// try asks both matchers about url, and keeps it if it is a new witness. It reports whether the
// pair now has a witness.
func (s *search) try(p pair, url string) bool {
	blocked, ok := s.blocker.Judge(url)
	if !ok || blocked.Allowed {
		return false
	}
	allowed, ok := s.allower.Judge(url)
	if !ok || !allowed.Allowed {
		return false
	}
	if lines := [2]int{blocked.Rule.Line, allowed.Rule.Line}; !s.seen[lines] {
		s.budget.Spend(len(blocked.Rule.Pattern) + len(allowed.Rule.Pattern))
		s.seen[lines], s.witnessed[idOf(blocked.Rule)], s.witnessed[idOf(allowed.Rule)] = true, true, true
		s.witnesses = append(s.witnesses, Witness{url, blocked.Rule, allowed.Rule})
	}
	return s.seen[p.lines()]
}
