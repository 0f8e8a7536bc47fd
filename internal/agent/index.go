package agent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// An Index finds the values that name a crawler among thousands. It holds
// their items, sorted so that those which start with one name are side by side.
type Index struct {
	values []string
	items  []indexedItem
}

type indexedItem struct {
	token, text string // These are folded, and text starts with token.
	id          int
}

func newIndexedItem(text string, id int) indexedItem {
	return indexedItem{text[:ascii.TokenLength(text)], text, id}
}

func compareItems(a, b indexedItem) int {
	return cmp.Or(strings.Compare(a.token, b.token), strings.Compare(a.text, b.text), a.id-b.id)
}

// NewIndex indexes values, which it keeps.
func NewIndex(values []string) *Index {
	var items []indexedItem
	for id, value := range values {
		for item := range Items(Fold(value)) {
			items = append(items, newIndexedItem(item, id))
		}
	}
	slices.SortFunc(items, compareItems)
	return &Index{values, slices.Clone(slices.Compact(items))}
}

// Naming returns, in order, the positions of the values that name n.
func (x *Index) Naming(n Name) (ids []int) {
	wanted := newIndexedItem(before(Fold(n.text), ",;"), -1)
	// A matching item is proof enough, unless the name spans several items or must start the value.
	byItem := len(wanted.text) == len(n.text) && n.text != Everyone
	at, _ := slices.BinarySearchFunc(x.items, wanted, compareItems)
	for _, item := range x.items[at:] {
		if item.token != wanted.token || !strings.HasPrefix(item.text, wanted.text) {
			break
		}
		if !byItem || n.starts(item.text) {
			ids = append(ids, item.id)
		}
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id int) bool { return !byItem && !n.In(x.values[id]) })
}
