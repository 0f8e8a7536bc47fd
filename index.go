package robots

// The index of a large Group is a tree over the rules' prefixes. A node names
// the one position at which the prefixes below it first differ, and holds the
// rules whose prefix ends there:
//
//	/shop/  /shop/cart  /shop/help/*.pdf
//
//	position 6: "/shop/" -+- 'c': "/shop/cart"
//	                      +- 'h': "/shop/help/*.pdf"
//
// A path leads down one branch, and the rules on it are the only ones that can
// match. The bytes that are skipped on the way are checked when a rule is tried.

import (
	"slices"
	"strings"
)

// leafRules is how many rules are cheaper to try than to split further. With
// eight, a full file costs more than three times what twenty rules do.
const leafRules = 4

// An index has its nodes in breadth-first order, and an extra one at the end,
// so that a node's children and rules end where those of the next node start.
type index struct {
	nodes  []indexNode
	labels []byte // the byte that leads to each node, then a word of padding
	rules  []int32
}

type indexNode struct {
	position   int32
	firstChild int32
	firstRule  int32
}

// visit tries the rules that t's path leads to from a node, the deepest first:
// if one of those matches, it mostly outranks the rest. One walk serves all
// rules, since a prefix without a '?' ends before the part that decoding changes.
func (ix *index) visit(at int32, g *Group, t *target, s progress) progress {
	for ix.nodes[at].firstRule == ix.nodes[at+1].firstRule {
		if at = ix.child(at, t.decoded); at == 0 {
			return s
		}
	}
	if child := ix.child(at, t.decoded); child != 0 {
		s = ix.visit(child, g, t, s)
	}
	for _, i := range ix.rules[ix.nodes[at].firstRule:ix.nodes[at+1].firstRule] {
		if g.needs[i]&t.lacks == 0 {
			s = g.try(int(i), t, s)
		}
	}
	return s
}

// child returns the node that path leads to from another, or 0 if there is none.
func (ix *index) child(at int32, path []byte) int32 {
	node, end := &ix.nodes[at], ix.nodes[at+1].firstChild
	if int(node.position) >= len(path) {
		return 0
	}
	for first := node.firstChild; first < end; first += 8 {
		if marks := wordAt(ix.labels, int(first)).equal(word(path[node.position])); marks != 0 {
			if first += int32(marks.first()); first < end {
				return first
			}
			break
		}
	}
	return 0
}

// A keyedRule is a rule's index and prefix.
type keyedRule struct {
	prefix string
	rule   int32
}

// bucket returns the prefix's byte at a position, or 0 past its end.
func (k keyedRule) bucket(position int) byte {
	if position < len(k.prefix) {
		return k.prefix[position]
	}
	return 0
}

func (g *Group) buildIndex() *index {
	all := make([]keyedRule, 0, len(g.needs))
	for i, needs := range g.needs {
		if needs != impossible {
			prefix, _, _, _ := g.pattern(i).split()
			all = append(all, keyedRule{prefix, int32(i)})
		}
	}
	type subtree struct {
		rules  []keyedRule
		shared int // how many bytes their prefixes are known to share
	}
	ix := &index{labels: []byte{0}, rules: make([]int32, 0, len(all))}
	spare := make([]keyedRule, len(all))
	for queue := []subtree{{all, 0}}; len(queue) > 0; queue = queue[1:] {
		rules := queue[0].rules
		node := indexNode{firstChild: int32(len(ix.labels)), firstRule: int32(len(ix.rules))}
		if len(rules) <= leafRules {
			ix.nodes = append(ix.nodes, node)
			for _, k := range rules {
				ix.rules = append(ix.rules, k.rule)
			}
			continue
		}
		position := firstDifference(rules, queue[0].shared)
		node.position = int32(position)
		ix.nodes = append(ix.nodes, node)
		ends := sortByBucket(rules, spare, position)
		ix.rules = g.appendContenders(ix.rules, rules[:ends[0]])
		for label := 1; label < len(ends); label++ {
			if below := rules[ends[label-1]:ends[label]]; len(below) > 0 {
				ix.labels = append(ix.labels, byte(label))
				queue = append(queue, subtree{below, position + 1})
			}
		}
	}
	ix.nodes = append(ix.nodes, indexNode{firstChild: int32(len(ix.labels)), firstRule: int32(len(ix.rules))})
	return &index{exactCopy(ix.nodes), exactCopy(append(ix.labels, make([]byte, 8)...)), exactCopy(ix.rules)}
}

// firstDifference returns the first position, from the given one on, at which
// the prefixes differ or one ends.
func firstDifference(rules []keyedRule, position int) int {
	for ; ; position++ {
		first := rules[0].bucket(position)
		for _, k := range rules {
			if c := k.bucket(position); c == 0 || c != first {
				return position
			}
		}
	}
}

// sortByBucket is a counting sort on the byte at a position. It returns where
// each bucket ends. Patterns are ASCII.
func sortByBucket(rules, spare []keyedRule, position int) (ends [128]int32) {
	for _, k := range rules {
		ends[k.bucket(position)]++
	}
	var start int32
	for c, count := range ends {
		ends[c], start = start, start+count
	}
	for _, k := range rules {
		end := &ends[k.bucket(position)]
		spare[*end] = k
		*end++
	}
	copy(rules, spare)
	return ends
}

// appendContenders appends those of some rules with one prefix that can win:
// the best of any that match the same paths because they repeat, or differ only
// in their final stars.
func (g *Group) appendContenders(dst []int32, rules []keyedRule) []int32 {
	best := map[string]rank{}
	for _, k := range rules {
		p := g.pattern(int(k.rule))
		asks := strings.TrimRight(string(p[len(k.prefix):]), "*")
		best[asks] = max(best[asks], g.rank(int(k.rule), p))
	}
	start := len(dst)
	for _, r := range best {
		dst = append(dst, int32(r.index()))
	}
	slices.Sort(dst[start:]) // so that the work of a verdict is always the same
	return dst
}
