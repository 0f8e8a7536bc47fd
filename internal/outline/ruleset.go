package outline

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/robots/robots"
)

// An Entry is one shape of one rule. A rule such as "*/a" has two; see shapesOf.
type Entry struct {
	robots.Rule
	length int // as Rule.Length gives it
	shape  shape
	prefix string // shape.prefix()
	plain  bool   // shape.plain()
}

func newEntry(rule robots.Rule, length int, s shape) *Entry {
	return &Entry{rule, length, s, s.prefix(), s.plain()}
}

// EntriesOf returns the entries of a rule. One that can match nothing has none.
func EntriesOf(rule robots.Rule) (entries []*Entry) {
	pattern := normalise(rule.Pattern)
	for _, s := range shapesOf(pattern) {
		entries = append(entries, newEntry(rule, len(pattern), s))
	}
	return entries
}

// noRule stands for the verdict on a URL that nothing matches.
var noRule = newEntry(robots.Rule{Allow: true}, -1, everything)

// Outranks reports whether e decides a URL that both e and other match.
func (e *Entry) Outranks(other *Entry) bool {
	switch {
	case e.length != other.length:
		return e.length > other.length
	case e.Allow != other.Allow:
		return e.Allow
	}
	return e.Line < other.Line
}

// Ties reports whether e and other are rules of the same length.
func (e *Entry) Ties(other *Entry) bool { return e.length == other.length }

// Repeats reports whether e and other give the same verdict on the same URLs.
func (e *Entry) Repeats(other *Entry) bool { return e.Allow == other.Allow && e.shape == other.shape }

// MatchesAll reports whether e matches every URL.
func (e *Entry) MatchesAll() bool { return e.shape == everything }

// Example returns the URL of e that reads best.
func (e *Entry) Example() string { return e.shape.example() }

// A ruleSet finds the rules that can share URLs with a shape: those whose prefix
// starts the shape's, or starts with it. For each shape it keeps only the entry
// that outranks the rest.
type ruleSet struct {
	entries []*Entry // sorted by shape, and so by prefix
	parent  []int    // for each entry, the nearest before it whose prefix starts its own, or -1
	covered map[shape]*Entry
	work    *Budget
}

func newRuleSet(entries []*Entry, work *Budget) *ruleSet {
	entries = append(slices.Clone(entries), noRule)
	slices.SortFunc(entries, compareEntries)
	entries = slices.CompactFunc(entries, func(a, b *Entry) bool { return a.shape == b.shape })
	set := &ruleSet{entries, make([]int, len(entries)), map[shape]*Entry{}, work}
	for i, e := range entries {
		set.parent[i] = set.climb(i-1, e.prefix)
	}
	return set
}

// compareEntries orders entries by shape, then by rank.
func compareEntries(a, b *Entry) int {
	if order := a.shape.compare(b.shape); order != 0 || a == b {
		return order
	}
	if a.Outranks(b) {
		return -1
	}
	return 1
}

// climb returns the first of entry i and its ancestors whose prefix starts text, or -1.
func (set *ruleSet) climb(i int, text string) int {
	for i >= 0 && !strings.HasPrefix(text, set.entries[i].prefix) {
		set.work.Spend(1)
		i = set.parent[i]
	}
	return i
}

// after returns the index of the first entry whose prefix sorts after text.
func (set *ruleSet) after(text string) int {
	i, _ := slices.BinarySearchFunc(set.entries, text, func(e *Entry, text string) int {
		return cmp.Or(strings.Compare(e.prefix, text), -1)
	})
	return i
}

// above yields the entries whose prefix starts text, longest first, while the budget lasts.
func (set *ruleSet) above(text string) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for i := set.climb(set.after(text)-1, text); i >= 0; i = set.parent[i] {
			if !set.work.Spend(1) || !yield(set.entries[i]) {
				return
			}
		}
	}
}

// near returns the entries that may share a URL with e, those with the shortest prefix first.
func (set *ruleSet) near(e *Entry) []*Entry {
	near := slices.Collect(set.above(e.prefix))
	slices.Reverse(near)
	for _, below := range set.entries[set.after(e.prefix):] {
		if !strings.HasPrefix(below.prefix, e.prefix) || !set.work.Spend(1) {
			break
		}
		near = append(near, below)
	}
	return near
}

// find returns the entry that the set keeps for s, or noRule.
func (set *ruleSet) find(s shape) *Entry {
	i, ok := slices.BinarySearchFunc(set.entries, s, func(e *Entry, s shape) int { return e.shape.compare(s) })
	if !ok {
		return noRule
	}
	return set.entries[i]
}

// without returns the entries for which other has no rule that does just the same.
func (set *ruleSet) without(other *ruleSet) (rest []*Entry) {
	twins := other.entries
	for _, e := range set.entries {
		for len(twins) > 0 && twins[0].shape < e.shape {
			twins = twins[1:]
		}
		if e != noRule && (len(twins) == 0 || twins[0].meaning() != e.meaning()) {
			rest = append(rest, e)
		}
	}
	return rest
}

// strongest returns the highest-ranking entry that covers s. No lower one decides
// any URL of s. Once the budget is exhausted, it may return a lower one that covers s.
func (set *ruleSet) strongest(s shape) *Entry {
	set.work.Spend(2 + len(s)/(8*bytesPerStep))
	if best, ok := set.covered[s]; ok {
		return best
	}
	best := set.find(s)
	for e := range set.above(s.prefix()) {
		if e.Outranks(best) && set.covers(e, s) {
			best = e
		}
	}
	set.covered[s] = best
	return best
}

// covers reports whether e, whose prefix starts that of s, covers s.
func (set *ruleSet) covers(e *Entry, s shape) bool {
	if e.plain {
		return len(e.prefix) < len(e.shape) || e.shape == s
	}
	set.work.read(string(e.shape))
	set.work.Spend(len(s) / 2)
	return e.shape.covers(s)
}
