package robots

// Rules are stored as two allocations with no pointers in them: their values
// end to end in one string, and eight bytes for each.

import (
	"slices"
	"strings"
)

type ruleList struct {
	text  string
	rules []storedRule
}

// A storedRule's value starts where that of the one before it ends.
type storedRule struct {
	end  uint32 // in ruleList.text
	line uint32 // with allowBit set for an Allow
}

const allowBit = 1 << 31

func storeRule(allow bool, line, end int) storedRule {
	r := storedRule{uint32(end), uint32(line) &^ allowBit}
	if allow {
		r.line |= allowBit
	}
	return r
}

func (l *ruleList) start(i int) uint32 {
	if i == 0 {
		return 0
	}
	return l.rules[i-1].end
}

func (l *ruleList) value(i int) string { return l.text[l.start(i):l.rules[i].end] }

func (l *ruleList) allows(i int) bool { return l.rules[i].line&allowBit != 0 }

func (l *ruleList) rule(i int) Rule {
	return Rule{Allow: l.allows(i), Pattern: l.value(i), Line: int(l.rules[i].line &^ allowBit)}
}

// gather returns a list of its own for some ranges of rules, which are in
// order and do not overlap.
func (l *ruleList) gather(ranges []span) ruleList {
	var count, size uint32
	for _, r := range ranges {
		count, size = count+r.end-r.start, size+l.start(int(r.end))-l.start(int(r.start))
	}
	if int(count) == len(l.rules) {
		return *l // the common case, in which a copy would be no smaller
	}
	var text strings.Builder
	text.Grow(int(size))
	rules := slices.Grow([]storedRule(nil), int(count))
	for _, r := range ranges {
		start := l.start(int(r.start))
		shift := start - uint32(text.Len())
		text.WriteString(l.text[start:l.start(int(r.end))])
		for _, stored := range l.rules[r.start:r.end] {
			rules = append(rules, storedRule{stored.end - shift, stored.line})
		}
	}
	return ruleList{text.String(), rules}
}

// NewGroup makes a Group of rules that do not come from a file's Allow and
// Disallow lines, such as the paths of an extension. It skips those with no
// pattern. A Line is any number from 0 to 2³¹-1 that the caller knows a rule by.
func NewGroup(rules []Rule) *Group {
	var text []byte
	stored := make([]storedRule, 0, len(rules))
	for _, r := range rules {
		if r.Pattern != "" {
			text = append(text, r.Pattern...)
			stored = append(stored, storeRule(r.Allow, r.Line, len(text)))
		}
	}
	return &Group{written: ruleList{string(text), stored}}
}
