//go:build !race

package sitemap

import (
	"errors"
	"strings"
	"testing"
)

// Reading 100 MB on one goroutine shows the race detector nothing, and takes it long.
func TestMaxSize(t *testing.T) {
	comments := strings.Repeat(zip("<!--"+strings.Repeat(" ", 1<<20-7)+"-->"), 49)
	for past, want := range []error{nil, ErrTooLarge} {
		text := zip(urlset(urlA)) + comments + zip(strings.Repeat(" ", MaxSize+past-49<<20-len(urlset(urlA))))
		if got, err := list(t, strings.NewReader(text)); got != a || !errors.Is(err, want) {
			t.Errorf("%d past the limit: got %q, %v", past, got, err)
		}
	}
}
