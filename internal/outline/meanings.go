package outline

import (
	"encoding/binary"
	"slices"
)

// A meaning is the part of an entry that affects verdicts. It leaves out the rule's spelling and
// line number.
type meaning struct {
	shape  shape
	length int
	allow  bool
}

func (e *Entry) meaning() meaning { return meaning{e.shape, e.length, e.Allow} }

// Meanings gives the same number to policies whose groups have the same rules. A caller can then
// skip the crawlers whose groups an edit did not change, however many rules they have.
type Meanings struct {
	groups   map[*Group]int
	policies map[*Policy]int
	rules    map[meaning]int
	sets     map[string]int
}

// NewMeanings returns a numbering that the policies of several files can share.
func NewMeanings() *Meanings {
	return &Meanings{map[*Group]int{}, map[*Policy]int{}, map[meaning]int{}, map[string]int{}}
}

// Same reports whether two policies are made of groups with the same rules.
func (m *Meanings) Same(a, b *Policy) bool { return m.ofPolicy(a) == m.ofPolicy(b) }

func (m *Meanings) ofPolicy(p *Policy) int {
	if _, ok := m.policies[p]; !ok {
		groups := make([]int, len(p.Groups))
		for i, g := range p.Groups {
			groups[i] = m.ofGroup(g)
		}
		m.policies[p] = m.ofSet(groups)
	}
	return m.policies[p]
}

func (m *Meanings) ofGroup(g *Group) int {
	if _, ok := m.groups[g]; !ok {
		rules := make([]int, len(g.Entries))
		for i, e := range g.Entries {
			rules[i] = number(m.rules, e.meaning())
		}
		m.groups[g] = m.ofSet(rules)
	}
	return m.groups[g]
}

// ofSet returns the same number for the same members, whatever their order and repeats.
func (m *Meanings) ofSet(members []int) int {
	slices.Sort(members)
	var key []byte
	for _, member := range slices.Compact(members) {
		key = binary.AppendUvarint(key, uint64(member))
	}
	return number(m.sets, string(key))
}

// number returns key's number, and gives it the next one if it has none.
func number[Key comparable](numbers map[Key]int, key Key) int {
	n, ok := numbers[key]
	if !ok {
		n = len(numbers)
		numbers[key] = n
	}
	return n
}
