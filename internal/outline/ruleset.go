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
	length int // the result of Rule.Length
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

// Example returns the most readable URL that e matches.
func (e *Entry) Example() string { return e.shape.example() }

// A ruleSet is an index that finds the rules that can share URLs with a shape. A rule can do so
// only if its prefix starts with the shape's prefix, or the other way round. For each shape, the
// set keeps only the highest-ranking entry.
type ruleSet struct {
	entries []*Entry // sorted by shape, and so by prefix
	// parent[i] is the index of the nearest earlier entry whose prefix is a prefix of entry i's, or
	// -1 if there is none.
	parent []int
	// covered caches the results of strongest.
	covered map[shape]*Entry
	budget  *Budget
}

func newRuleSet(entries []*Entry, budget *Budget) *ruleSet {
	entries = append(slices.Clone(entries), noRule)
	slices.SortFunc(entries, compareEntries)
	entries = slices.CompactFunc(entries, func(a, b *Entry) bool { return a.shape == b.shape })
	set := &ruleSet{entries, make([]int, len(entries)), map[shape]*Entry{}, budget}
	for i, e := range entries {
		set.parent[i] = set.nearestPrefix(i-1, e.prefix)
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

// nearestPrefix follows parent links from entry i. It returns the index of the first entry whose
// prefix is a prefix of text, which may be i itself, or -1 if there is none.
func (set *ruleSet) nearestPrefix(i int, text string) int {
	for i >= 0 && !strings.HasPrefix(text, set.entries[i].prefix) {
		set.budget.Spend(1)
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

// prefixesOf yields the entries whose prefix is a prefix of text, longest first. It stops when the
// budget is exhausted.
func (set *ruleSet) prefixesOf(text string) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for i := set.nearestPrefix(set.after(text)-1, text); i >= 0; i = set.parent[i] {
			if !set.budget.Spend(1) || !yield(set.entries[i]) {
				return
			}
		}
	}
}

// candidates returns the entries that may share a URL with e, those with the shortest prefix first.
func (set *ruleSet) candidates(e *Entry) []*Entry {
	candidates := slices.Collect(set.prefixesOf(e.prefix))
	slices.Reverse(candidates)
	for _, below := range set.entries[set.after(e.prefix):] {
		if !strings.HasPrefix(below.prefix, e.prefix) || !set.budget.Spend(1) {
			break
		}
		candidates = append(candidates, below)
	}
	return candidates
}

// find returns the entry that the set keeps for s, or noRule.
func (set *ruleSet) find(s shape) *Entry {
	i, ok := slices.BinarySearchFunc(set.entries, s, func(e *Entry, s shape) int { return e.shape.compare(s) })
	if !ok {
		return noRule
	}
	return set.entries[i]
}

// without returns the entries that have no equivalent in other.
func (set *ruleSet) without(other *ruleSet) (rest []*Entry) {
	others := other.entries
	for _, e := range set.entries {
		for len(others) > 0 && others[0].shape < e.shape {
			others = others[1:]
		}
		if e != noRule && (len(others) == 0 || others[0].meaning() != e.meaning()) {
			rest = append(rest, e)
		}
	}
	return rest
}

// strongest returns the highest-ranking entry that covers s. No lower one decides
// any URL of s. Once the budget is exhausted, it may return a lower one that covers s.
func (set *ruleSet) strongest(s shape) *Entry {
	set.budget.Spend(2 + len(s)/(8*bytesPerStep))
	if best, ok := set.covered[s]; ok {
		return best
	}
	best := set.find(s)
	for e := range set.prefixesOf(s.prefix()) {
		if e.Outranks(best) && set.covers(e, s) {
			best = e
		}
	}
	set.covered[s] = best
	return best
}

// covers reports whether e covers s. The prefix of s must start with the prefix of e.
func (set *ruleSet) covers(e *Entry, s shape) bool {
	if e.plain {
		return len(e.prefix) < len(e.shape) || e.shape == s
	}
	set.budget.spendOnText(string(e.shape))
	set.budget.Spend(len(s) / 2)
	return e.shape.covers(s)
}
