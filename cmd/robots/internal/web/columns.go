package web

// A column has room for only a part of a long URL, and neighbours in a sitemap often
// differ only near their ends. So a label starts a little before what sets it apart:
//
//	https://example.com/products/category/red-hat-17  ->  …/category/red-hat-17

import (
	"strings"

	"github.com/robots/robots/cmd/robots/internal/phrase"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/fetch"
)

// labelLead is the most bytes that a label has before the first that sets it apart.
const labelLead = 20

type column struct {
	URL   string `json:"url"`
	Label string `json:"label"`
}

// newColumns heads the URLs at some places. If all are on one site, labels leave that out.
func newColumns(urls []string, places []int, oneSite bool) []column {
	columns, wholes := make([]column, len(places)), make([]string, len(places))
	for i, place := range places {
		url := fetch.HideUser(urls[place])
		columns[i].URL, wholes[i] = url, url
		if _, rest, _ := strings.Cut(url, "://"); oneSite && !strings.HasPrefix(url, "/") && strings.ContainsAny(rest, "/?#") {
			wholes[i] = rest[strings.IndexAny(rest, "/?#"):]
		}
	}
	for i, whole := range wholes {
		shared := 0
		for j, other := range wholes {
			if i != j {
				shared = max(shared, ascii.SharedLength(whole, other))
			}
		}
		columns[i].Label = phrase.Excerpt(shortened(whole, shared))
	}
	return columns
}

// shortened cuts the start of a label whose first bytes another shares, at a word's edge if it can.
func shortened(label string, shared int) string {
	if shared <= labelLead {
		return label
	}
	start := shared - labelLead
	start += max(strings.IndexAny(label[start:shared], "/?&-_"), 0)
	return "…" + strings.ToValidUTF8(label[start:], "")
}
