package web

// A column has room for only a part of a long URL. So its label keeps the parts where
// it starts to differ from each of the others, and leaves out what lies between:
//
//	/en/products/summer-collection/hats/red-17  ->  /en/produc…hats/red-17

import (
	"slices"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/phrase"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/fetch"
)

const (
	// shortLabel is the most bytes that a label may have and still be left whole.
	shortLabel = 32
	// labelContext is how many bytes are kept on each side of a difference.
	labelContext = 10
)

type column struct {
	URL   string `json:"url"`
	Label string `json:"label"`
}

// newColumns heads the URLs at some indexes. If all are on one site, labels leave that out.
func newColumns(urls []string, indexes []int, oneSite bool) []column {
	columns, wholes := make([]column, len(indexes)), make([]string, len(indexes))
	for i, index := range indexes {
		url := fetch.HideUser(urls[index])
		columns[i].URL, wholes[i] = url, url
		if _, rest, _ := strings.Cut(url, "://"); oneSite && !strings.HasPrefix(url, "/") && strings.ContainsAny(rest, "/?#") {
			wholes[i] = rest[strings.IndexAny(rest, "/?#"):]
		}
	}
	for i, whole := range wholes {
		differences := []int{0}
		for _, other := range slices.Delete(slices.Clone(wholes), i, i+1) {
			differences = append(differences, ascii.SharedLength(whole, other))
		}
		columns[i].Label = phrase.Excerpt(shortened(whole, differences))
	}
	return columns
}

// shortened leaves out the parts of a long label that are far from each of some offsets, up to the last.
func shortened(label string, offsets []int) string {
	if len(label) <= shortLabel {
		return label
	}
	var kept strings.Builder
	from, to := 0, 0
	for _, offset := range slices.Sorted(slices.Values(offsets)) {
		if start := offset - labelContext; start > to+len("…") {
			kept.WriteString(label[from:to] + "…")
			from = start
		}
		to = offset + labelContext
	}
	return strings.ToValidUTF8(kept.String()+label[from:], "")
}
