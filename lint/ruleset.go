package lint

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/robots/robots"
)

// An entry is one shape of one rule.
type entry struct {
	robots.Rule
	length int
	shape  shape
	prefix string // shape.prefix()
	plain  bool   // shape.plain()
}

func newEntry(rule robots.Rule, length int, s shape) *entry {
	return &entry{rule, length, s, s.prefix(), s.plain()}
}

// noRule stands for the verdict on a URL that nothing matches.
var noRule = newEntry(robots.Rule{Allow: true}, -1, everything)

// outranks reports whether e decides a URL that both e and other match.
func (e *entry) outranks(other *entry) bool {
	switch {
	case e.length != other.length:
		return e.length > other.length
	case e.Allow != other.Allow:
		return e.Allow
	}
	return e.Line < other.Line
}

// A ruleSet finds the rules that can share URLs with a shape: those whose prefix
// starts the shape's, or starts with it. For each shape it keeps only the entry
// that outranks the rest.
type ruleSet struct {
	entries []*entry // sorted by shape, and so by prefix
	parent  []int    // for each entry, the nearest before it whose prefix starts its own, or -1
	covered map[shape]*entry
	work    *budget
}

func newRuleSet(entries []*entry, work *budget) *ruleSet {
	entries = append(slices.Clone(entries), noRule)
	slices.SortFunc(entries, compareEntries)
	entries = slices.CompactFunc(entries, func(a, b *entry) bool { return a.shape == b.shape })
	set := &ruleSet{entries, make([]int, len(entries)), map[shape]*entry{}, work}
	for i, e := range entries {
		set.parent[i] = set.climb(i-1, e.prefix)
	}
	return set
}

// compareEntries orders entries by shape, then by rank.
func compareEntries(a, b *entry) int {
	if a.shape != b.shape || a == b {
		return cmp.Compare(a.shape, b.shape)
	}
	if a.outranks(b) {
		return -1
	}
	return 1
}

// climb returns the first of entry i and its ancestors whose prefix starts text, or -1.
func (set *ruleSet) climb(i int, text string) int {
	for i >= 0 && !strings.HasPrefix(text, set.entries[i].prefix) {
		set.work.spend(1)
		i = set.parent[i]
	}
	return i
}

// after returns the index of the first entry whose prefix sorts after text.
func (set *ruleSet) after(text string) int {
	i, _ := slices.BinarySearchFunc(set.entries, text, func(e *entry, text string) int {
		return cmp.Or(strings.Compare(e.prefix, text), -1)
	})
	return i
}

// above yields the entries whose prefix starts text, longest first, while the budget lasts.
func (set *ruleSet) above(text string) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for i := set.climb(set.after(text)-1, text); i >= 0; i = set.parent[i] {
			if !set.work.spend(1) || !yield(set.entries[i]) {
				return
			}
		}
	}
}

// near returns the entries that may share a URL with e, those with the shortest prefix first.
func (set *ruleSet) near(e *entry) []*entry {
	near := slices.Collect(set.above(e.prefix))
	slices.Reverse(near)
	for _, below := range set.entries[set.after(e.prefix):] {
		if !strings.HasPrefix(below.prefix, e.prefix) || !set.work.spend(1) {
			break
		}
		near = append(near, below)
	}
	return near
}

// find returns the entry that the set keeps for s, or noRule.
func (set *ruleSet) find(s shape) *entry {
	i, ok := slices.BinarySearchFunc(set.entries, s, func(e *entry, s shape) int { return cmp.Compare(e.shape, s) })
	if !ok {
		return noRule
	}
	return set.entries[i]
}

// has reports whether the set holds a rule that does just what e does.
func (set *ruleSet) has(e *entry) bool {
	twin := set.find(e.shape)
	return twin.length == e.length && twin.Allow == e.Allow
}

// strongest returns the highest-ranking entry that covers s. No lower one decides
// any URL of s. Once the budget is exhausted, it may return a lower one that covers s.
func (set *ruleSet) strongest(s shape) *entry {
	set.work.spend(2 + len(s)/(8*bytesPerStep))
	if best, ok := set.covered[s]; ok {
		return best
	}
	best := set.find(s)
	for e := range set.above(s.prefix()) {
		if e.outranks(best) && set.covers(e, s) {
			best = e
		}
	}
	set.covered[s] = best
	return best
}

// covers reports whether e, whose prefix starts that of s, covers s.
func (set *ruleSet) covers(e *entry, s shape) bool {
	if e.plain {
		return len(e.prefix) < len(e.shape) || e.shape == s
	}
	set.work.read(string(e.shape))
	set.work.spend(len(s) / 2)
	return e.shape.covers(s)
}
