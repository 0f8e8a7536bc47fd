package cache

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots"
)

func TestFileIsParsedAgainOnlyOnceItIsCollected(t *testing.T) {
	for _, padding := range []int{0, minCompressed} {
		body := []byte("Sitemap: /map\n" + strings.Repeat("#", padding))
		file := robots.ParseBytes(body)
		text := newFileText(body, file)
		if text.file() != file {
			t.Errorf("%d bytes: the File of the fetch was not used", len(body))
		}
		runtime.GC()
		if text.parsed.Value() != nil {
			t.Errorf("%d bytes: the text keeps its File alive", len(body))
		}
		if got := text.file().Sitemaps(); !slices.Equal(got, []string{"/map"}) {
			t.Errorf("%d bytes: got the sitemaps %q", len(body), got)
		}
	}
}
