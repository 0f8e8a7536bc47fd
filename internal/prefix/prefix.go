// Package prefix is a tree over the prefixes of many rules. A node names the one
// position at which the prefixes below it first differ, and holds the rules
// whose prefix ends there:
//
//	/shop/  /shop/cart  /shop/help/*.pdf
//
//	position 6: "/shop/" -+- 'c': "/shop/cart"
//	                      +- 'h': "/shop/help/*.pdf"
//
// A path leads down one branch, and the rules on it are the only ones that can
// match. The bytes that are skipped on the way are the caller's to check.
package prefix

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// leafRules is how many rules are cheaper to try than to split further. The
// growth table in bench shows its effect.
const leafRules = 4

// A Tree is immutable. It has its nodes in breadth-first order, and an extra one
// at the end, so that a node's children and rules end where the next node's start.
type Tree struct {
	nodes  []node
	labels []byte // the byte that leads to each node, then a word of padding
	rules  []int32
}

// A node is packed into one word, as nodes are most of a Tree's memory.
type node uint64

// MaxRules is the most rules that a Tree can hold, with two nodes for each.
const MaxRules, maxPosition = 1<<23 - 1, 1<<16 - 1

func newNode(firstChild, firstRule int) node { return node(firstChild)<<40 | node(firstRule)<<16 }

func (n node) firstChild() int { return int(n >> 40) }
func (n node) firstRule() int  { return int(n >> 16 & (1<<24 - 1)) }
func (n node) position() int   { return int(n & maxPosition) }

// A Rule is the caller's number for a rule, and the text that the rule's paths
// start with.
type Rule struct {
	ID     int32
	Prefix string
}

// Walk calls visit with the rules that path leads to, the deepest first: if one
// of those matches, it mostly outranks the rest.
func (t *Tree) Walk(path []byte, visit func(rules []int32)) { t.walk(0, path, visit) }

func (t *Tree) walk(at int, path []byte, visit func(rules []int32)) {
	for t.nodes[at].firstRule() == t.nodes[at+1].firstRule() {
		if at = t.child(at, path); at == 0 {
			return
		}
	}
	if child := t.child(at, path); child != 0 {
		t.walk(child, path, visit)
	}
	visit(t.rules[t.nodes[at].firstRule():t.nodes[at+1].firstRule()])
}

// child returns the node that path leads to from another, or 0 if there is none.
func (t *Tree) child(at int, path []byte) int {
	n, end := t.nodes[at], t.nodes[at+1].firstChild()
	for first := n.firstChild(); first < end && n.position() < len(path); first += 8 {
		if marks := ascii.WordAt(t.labels, first).Equal(path[n.position()]); marks != 0 && first+marks.First() < end {
			return first + marks.First()
		}
	}
	return 0
}

// New builds the tree for rules, which it sorts.
func New(rules []Rule) *Tree {
	slices.SortFunc(rules, func(a, b Rule) int { return cmp.Or(strings.Compare(a.Prefix, b.Prefix), int(a.ID-b.ID)) })
	t := &Tree{labels: []byte{0}, rules: make([]int32, 0, len(rules))}
	for queue := [][]Rule{rules}; len(queue) > 0; queue = queue[1:] {
		rules, position := queue[0], 0
		if len(rules) > leafRules {
			// The rules are sorted, so all share what the first and the last do.
			position = ascii.SharedLength(rules[0].Prefix, rules[len(rules)-1].Prefix)
		}
		t.nodes = append(t.nodes, newNode(len(t.labels), len(t.rules))|node(position&maxPosition))
		isLeaf := len(rules) <= leafRules || position > maxPosition
		for len(rules) > 0 && (isLeaf || len(rules[0].Prefix) == position) {
			t.rules, rules = append(t.rules, rules[0].ID), rules[1:]
		}
		for len(rules) > 0 {
			label := rules[0].Prefix[position]
			end := sort.Search(len(rules), func(i int) bool { return rules[i].Prefix[position] > label })
			t.labels, queue, rules = append(t.labels, label), append(queue, rules[:end]), rules[end:]
		}
	}
	t.nodes = append(t.nodes, newNode(len(t.labels), len(t.rules)))
	return &Tree{slices.Clone(t.nodes), slices.Concat(t.labels, make([]byte, 8)), t.rules}
}
