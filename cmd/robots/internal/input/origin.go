package input

// A robots.txt speaks for one origin: a scheme, a host and a port.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
)

// OriginOf returns an origin as robots.Locate spells it, such as "https://example.com", or "" if url has none.
func OriginOf(url string) string {
	location, _ := robots.Locate(url)
	return strings.TrimSuffix(location, "/robots.txt")
}

// Origins returns the different origins in texts, and passes over those that are no URLs.
func Origins(texts ...string) (origins []string) {
	for _, text := range texts {
		if origin := OriginOf(strings.TrimSpace(text)); origin != "" {
			origins = append(origins, origin)
		}
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}

// A Scope picks the URLs that are to be judged.
type Scope struct {
	Sites   []string // If there are any, the URLs of other origins are skipped.
	OneFile bool     // With no Sites, a second origin is an error.

	Skipped int
	First   string // the origin of the first whole URL

	page string // the origin of the last URL that is no image
}

// Admit reports whether t is to be judged. A path with no origin always is.
func (s *Scope) Admit(t Target) (bool, error) {
	origin := s.page
	// The fast path takes a URL that is spelt as the last one's origin, as nearly all are.
	if rest, ok := strings.CutPrefix(t.URL, origin); !ok || !strings.HasPrefix(rest, "/") || strings.HasPrefix(t.URL, "//") {
		origin = OriginOf(t.URL)
	}
	if t.IsImage {
		return origin == "" || slices.Contains(s.Sites, origin) || s.Sites == nil && origin == s.page, nil
	}
	switch s.page, s.First = origin, cmp.Or(s.First, origin); {
	case origin == "":
	case s.Sites != nil && !slices.Contains(s.Sites, origin):
		s.Skipped++
		return false, nil
	case s.Sites == nil && s.OneFile && origin != s.First:
		return false, fmt.Errorf("the URLs are on both %s and %s, and each of those has its own robots.txt; say which this file is for, as in -site %[1]s", s.First, origin)
	}
	return true, nil
}
