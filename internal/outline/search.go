package outline

// If one policy blocks a URL that another allows, then a Disallow of the first
// and an Allow of the second (or noRule) decide it, and one of the two is
// missing from the other policy: were both in both, the same one would win.
// So the search goes through such pairs. For each it proves that the two never
// decide the same URL, or finds a URL that they do, or is left in doubt.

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
	// These rules may turn a verdict, and have no witness.
	UnprovenBlocks, UnprovenAllows []robots.Rule
}

// IsEmpty reports whether d has neither a witness nor a doubt.
func (d Difference) IsEmpty() bool {
	return len(d.Witnesses)+len(d.UnprovenBlocks)+len(d.UnprovenAllows) == 0
}

// Compare returns what blocker blocks and allower allows. If it exhausts their
// budget, there may be more.
func Compare(blocker, allower *Policy) Difference {
	if blocker.work.Exhausted() || !blocker.Compile() || !allower.Compile() {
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
	work             *Budget

	witnesses []Witness
	seen      map[[2]int]bool // the witnesses' pairs of lines
	shown     map[ruleID]bool // the witnesses' rules
	doubted   map[ruleID]bool
}

// findWitnesses searches two compiled policies.
func findWitnesses(blocker, allower *Policy) *search {
	s := &search{
		blocker: blocker, allower: allower, changed: map[*Entry]bool{}, work: blocker.work,
		seen: map[[2]int]bool{}, shown: map[ruleID]bool{}, doubted: map[ruleID]bool{},
	}
	s.work.Spend(4 * (len(blocker.entries) + len(allower.entries)))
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
	for _, other := range others.near(changed) {
		if other.Allow == changed.Allow || s.work.Exhausted() {
			continue
		}
		// A stronger rule that both sides have decides on both, wherever the two meet.
		if other.Outranks(changed) && !s.changed[other] {
			continue
		}
		// A wildcard can meet every other rule: one example of it is enough.
		if !(changed.plain && other.plain) && s.shown[idOf(changed.Rule)] {
			continue
		}
		p := pair{block: changed, allow: other}
		if changed.Allow {
			p = pair{block: other, allow: changed}
		}
		if !s.settle(p) {
			s.doubted[idOf(changed.Rule)] = true
		}
	}
}

// unproven returns the rules of one side that may change a verdict, and have no example.
func (s *search) unproven(side *Policy) []robots.Rule {
	var rules []robots.Rule
	for _, e := range side.entries {
		if id := idOf(e.Rule); e.Allow == (side == s.allower) && s.doubted[id] && !s.shown[id] {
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

// settle reports whether it found a URL that the pair decides, or proved that there is none.
func (s *search) settle(p pair) bool {
	a, b := p.block.shape, p.allow.shape
	if s.seen[p.lines()] || s.overruled(p, a) || s.overruled(p, b) {
		return true
	}
	s.work.Spend(4 + len(a) + len(b))
	if disjoint(a, b) {
		return true
	}
	both := meet(a, b)
	if p.block.plain && p.allow.plain && !both[0].exact() {
		return s.settleBelow(p, both[0].prefix())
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

// urlBytes are the bytes that normalised text can hold, those that read best first.
var urlBytes = func() string {
	all := []byte("xyzabcdefghijklmnopqrstuvw0123456789")
	for c := byte('~'); c > ' '; c-- {
		if urlpath.IsLiteral(c) && !slices.Contains(all, c) {
			all = append(all, c)
		}
	}
	return string(all) + urlpath.LiteralStar + urlpath.LiteralDollar + "%"
}()

// maxMisses is how many URLs settleBelow tries that the rules promise and the
// matcher denies, as it does when it resolves a dot segment.
const maxMisses = 4

// settleBelow settles a pair that both match all that starts with prefix. It
// walks those URLs, shortest first, until it meets one that no other rule takes.
func (s *search) settleBelow(p pair, prefix string) bool {
	misses := 0
	for queue := []string{prefix}; len(queue) > 0; queue = queue[1:] {
		url := queue[0]
		if url != prefix && s.overruled(p, shape(url+gap)) {
			continue
		}
		if url != robotsTxt && !s.overruled(p, shape(url)) {
			if s.try(p, address(url)) {
				return true
			}
			misses++
		}
		if misses == maxMisses || len(url) > robots.MaxURLSize || !s.work.Spend(len(urlBytes)*(4+len(url)/bytesPerStep)) {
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

// try puts url to the matcher and keeps it if it is a new witness. It reports
// whether the pair now has one.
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
		s.work.Spend(len(blocked.Rule.Pattern) + len(allowed.Rule.Pattern))
		s.seen[lines], s.shown[idOf(blocked.Rule)], s.shown[idOf(allowed.Rule)] = true, true, true
		s.witnesses = append(s.witnesses, Witness{url, blocked.Rule, allowed.Rule})
	}
	return s.seen[p.lines()]
}
