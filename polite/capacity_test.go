package polite_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/robots/robots/polite"
)

// numberedWeb returns a Transport to a web in which numbered(i) answers with file(i).
func numberedWeb(file func(i int) string) *polite.Transport {
	return &polite.Transport{Agent: "ExampleBot", Base: transportFunc(func(req *http.Request) (*http.Response, error) {
		i, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(req.URL.Host, "site"), ".example"))
		return reply{body: file(i)}.response(), err
	})}
}

// goRound checks the sites from first to before end, and returns how many were cached.
func goRound(t *testing.T, transport *polite.Transport, first, end int) (hits int) {
	before := transport.Stats().Fetches
	for i := first; i < end; i++ {
		if err := transport.Check(t.Context(), numbered(i)); err != nil && !errors.Is(err, polite.ErrDisallowed) {
			t.Fatal(err)
		}
	}
	return end - first - int(transport.Stats().Fetches-before)
}

func TestLargeFilesDoNotEmptyTheCache(t *testing.T) {
	const small = 2000
	var html strings.Builder
	for random := rand.New(rand.NewPCG(1, 1)); html.Len() < 500_000; {
		fmt.Fprintf(&html, "<p id=%x>\n", random.Uint64())
	}
	for name, large := range map[string]string{
		"HTML":      html.String(),
		"wildcards": repeatLines(14_000, "Disallow: /*%d-print-view*sort=\n"),
	} {
		transport := numberedWeb(func(i int) string {
			if i < small {
				return rules
			}
			return large
		})
		transport.CacheSize = 4 << 20
		goRound(t, transport, 0, small+20)
		if hits := goRound(t, transport, 0, small); hits != small {
			t.Errorf("%s: %d of %d small files are left", name, hits, small)
		}
	}
}

func TestNewSitesReplaceOldOnes(t *testing.T) {
	transport := everywhere(rules)
	transport.CacheSize = 1 << 20
	goRound(t, transport, 0, 5000)
	goRound(t, transport, 5000, 5500)
	goRound(t, transport, 5000, 5500)
	if hits := goRound(t, transport, 5000, 5500); hits < 475 {
		t.Errorf("%d of 500 hit", hits)
	}
}

func TestALargeFileInUseOutlastsABroadCrawl(t *testing.T) {
	large := repeatLines(2000, "Disallow: /catalogue/%d\n")
	transport := numberedWeb(func(i int) string {
		if i == 0 {
			return large
		}
		return rules
	})
	transport.CacheSize = 1 << 20
	goRound(t, transport, 0, 1)
	for i := 1; i < 5000; i += 500 {
		if goRound(t, transport, i, i+500); goRound(t, transport, 0, 1) != 1 {
			t.Fatalf("it was fetched again after %d other sites", i+500)
		}
	}
}
