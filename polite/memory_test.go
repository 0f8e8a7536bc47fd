//go:build !race

package polite_test

// These tests fill a cache from one goroutine and weigh the heap. The race detector
// would make them many times slower, and TestChaos gives it the same code to watch.

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots/polite"
)

func TestARecordOfPaceIsSmall(t *testing.T) {
	const hosts = 10_000
	transport := everywhere("")
	transport.CacheSize, transport.MinDelay = 1, time.Hour
	before := liveBytes()
	for i := range hosts {
		resp, err := transport.RoundTrip(&http.Request{URL: numbered(i)})
		want(t, err, nil)
		resp.Body.Close()
	}
	each := (liveBytes() - before) / hosts
	if t.Logf("%d bytes each", each); each > 260 || transport.Stats().Hosts != hosts {
		t.Error("the records are too large, or some are lost")
	}
}

func TestCacheSizeBoundsMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills the cache")
	}
	const limit = 2 << 20
	path := strings.Repeat("0123456789abcdef-sort=print-view", 40)
	badCertificates := &polite.Transport{Agent: "ExampleBot", Base: transportFunc(func(*http.Request) (*http.Response, error) {
		return nil, &tls.CertificateVerificationError{UnverifiedCertificates: []*x509.Certificate{{Raw: make([]byte, 8000)}}}
	})}
	for name, test := range map[string]struct {
		transport       *polite.Transport
		origins, checks int // several checks let a large Group build its indexes
		err             error
	}{
		"empty":        {everywhere(""), 5000, 1, nil},
		"small":        {everywhere(slow), 5000, 1, nil},
		"ordinary":     {everywhere(repeatLines(100, "Disallow: /catalogue/section-%d/\n")), 600, 10, nil},
		"short rules":  {everywhere(repeatLines(1000, "Allow:/%x\n")), 100, 40, nil},
		"rates":        {everywhere(repeatLines(500, "Request-rate:1/%d\n")), 100, 1, nil},
		"escapes":      {everywhere(repeatLines(50, "Disallow: /%d"+strings.Repeat("é", 100)+"\n")), 150, 10, nil},
		"wildcards":    {everywhere(repeatLines(500, "Disallow: /*%d-print-view*sort=\n")), 30, 40, nil},
		"other agents": {everywhere(repeatLines(1000, "useragent:%x\nallow:\n")), 1000, 1, nil},
		"stars":        {everywhere(repeatLines(50, "Disallow: /*%d"+strings.Repeat("*a*b", 50)+"\n")), 60, 10, nil},
		"sitemaps":     {everywhere(repeatLines(300, "Sitemap: %d\n")), 200, 1, nil},
		"certificates": {badCertificates, 1000, 1, polite.ErrUnreachable},
	} {
		test.transport.CacheSize = limit
		before := liveBytes()
		for i := range test.origins {
			// An entry must not keep the long text that its host was cut from.
			u := parse(numbered(i).String() + path)
			for range test.checks {
				want(t, test.transport.Check(t.Context(), u), test.err)
			}
			test.transport.Site(t.Context(), u)
		}
		// Failures also leave a record of their back-off, outside the cache.
		held := liveBytes() - before - 150*int(test.transport.Stats().FetchFailures)
		if t.Logf("%s: %d%% of the limit", name, 100*held/limit); held > limit || held < limit/10 {
			t.Errorf("%s: the cache holds %d bytes, and its limit is %d", name, held, limit)
		}
		runtime.KeepAlive(test.transport)
	}
}

func TestCacheSizeCountsPolicies(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills the cache")
	}
	const limit = 2 << 20
	comments := strings.Repeat("# A policy must not keep the rest of its file.\n", 1000)
	var labels strings.Builder
	for i := range 600 {
		fmt.Fprintf(&labels, "%c%c,", 'a'+i/26, 'a'+i%26)
	}
	for name, test := range map[string]struct {
		file    string
		origins int
	}{
		"empty":       {"", 4000},
		"comments":    {comments + "User-agent: *\nContent-Usage: /a search=n\nContent-Signal: search=no\nDisallowAITraining: /b\nAllow: /", 600},
		"rules":       {repeatLines(300, "Disallow: /catalogue/section-%d/\n"), 200},
		"token":       {comments + "User-agent: __usage_ai-training\n" + repeatLines(300, "Disallow: /%d/\n") + "User-agent: ExampleBot", 300},
		"small token": {comments[:1000] + "\nUser-agent: __usage_ai-training\nDisallow: /", 3000},
		"labels":      {"User-agent: *\nContent-Usage: " + labels.String() + "a", 100},
		"neighbours":  {repeatLines(100, "User-agent: b%d\nDisallowAITraining:/\n"), 100},
	} {
		transport := everywhere(test.file)
		transport.CacheSize = limit
		before := liveBytes()
		for i := range test.origins {
			_, err := transport.Uses(t.Context(), &http.Response{Request: &http.Request{URL: numbered(i)}}, nil)
			want(t, err, nil)
		}
		held := liveBytes() - before
		if held > limit || held < limit/10 {
			t.Errorf("%s: the cache holds %d bytes, and its limit is %d", name, held, limit)
		}
		runtime.KeepAlive(transport)
	}
}

// The corpus is other people's data, in the folder that ROBOTS_SHARED names.
func TestDefaultCacheOnRealFiles(t *testing.T) {
	dir := os.Getenv("ROBOTS_SHARED")
	if dir == "" {
		t.Skip("ROBOTS_SHARED is not set")
	}
	names, _ := filepath.Glob(filepath.Join(dir, "corpus", "files", "*"))
	var files []string
	for _, name := range names {
		file, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, string(file))
	}
	transport := numberedWeb(func(i int) string { return files[i%len(files)] })
	before := liveBytes()
	measure := func(sites, wantHits int) {
		goRound(t, transport, 0, sites)
		hits, held, stats := goRound(t, transport, 0, sites), liveBytes()-before, transport.Stats()
		t.Logf("going round %d: %d hits, %d origins, %d KiB held, %d KiB charged", sites, hits, stats.Origins, held>>10, stats.CacheBytes>>10)
		if hits < wantHits || held > 64<<20 {
			t.Errorf("want %d hits within 64 MiB", wantHits)
		}
	}
	for i := range 15_000 { // These are charged for their sitemaps too.
		transport.Site(t.Context(), numbered(i))
	}
	measure(15_000, 15_000)
	measure(30_000, 30_000/4)
	runtime.KeepAlive(transport)
}
