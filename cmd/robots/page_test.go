package main

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/robots/robots/page"
)

const (
	pageRobotsTxt = `User-agent: *
Disallow: /drafts/
Allow: /essay
Content-Usage: /essay train-ai=n
Content-Signal: /open ai-train=yes

User-agent: OtherBot
Disallow: /
`
	pageNoindexTag = `<meta name="robots" content="noindex">`
)

// A pageSite is a site on loopback that records what it is asked for.
type pageSite struct {
	*httptest.Server
	mu       sync.Mutex
	requests []string // "agent path"
}

func newPageSite(t *testing.T, robotsStatus int) *pageSite {
	mux := http.NewServeMux()
	serve := func(path string, status int, body string, header ...string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			for pair := range slices.Chunk(header, 2) {
				w.Header().Set(pair[0], pair[1])
			}
			w.WriteHeader(status)
			io.WriteString(w, body)
		})
	}
	serve("/robots.txt", robotsStatus, pageRobotsTxt)
	serve("/plain", 200, "<p>Hello")
	serve("/essay", 200, "<title>Essay</title>\n<meta name=\"robots\"\n  content=\"noindex, noai\">", "X-Robots-Tag", "FooBot: nofollow")
	serve("/open", 200, `<meta name="FooBot" content="ai-training:allow">`, "X-Robots-Tag", "unavailable_after: 2999-01-01")
	serve("/open/not-this", 200, `<meta name="FooBot" content="ai-training:disallow">`)
	serve("/expired", 200, "", "X-Robots-Tag", "unavailable_after: 25 Jun 2010 15:00:00 PST")
	serve("/paper.pdf", 200, pageNoindexTag, "Content-Type", "application/pdf", "Content-Usage", "train-ai=n")
	serve("/reserved", 200, "", "TDM-Reservation", "1", "Content-Signal", "search=no")
	serve("/drafts/hidden", 200, pageNoindexTag)
	serve("/drafts/plain", 200, "<p>Hello")
	serve("/drafts/out", 302, "", "Location", "/plain")
	serve("/in", 302, "", "Location", "/drafts/hidden")
	serve("/loop", 302, "", "Location", "/loop")
	serve("/malformed", 302, "", "Location", "http://me:secret@example.invalid:x/")
	serve("/opaque", 302, "", "Location", "me:secret@example.invalid")
	serve("/gone", 404, pageNoindexTag)
	serve("/cut", 200, `<meta name=robots content=nofollow>`, "Content-Length", "1000")
	serve("/brotli", 200, "\x1b\x03", "Content-Encoding", "br")
	serve("/long", 200, strings.Repeat(" ", page.MaxSize)+pageNoindexTag)
	serve("/escape", 200, "<meta name=robots content='noindex \x1b[2J\u202e'>")
	mux.HandleFunc("/zipped", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		zipped := gzip.NewWriter(w)
		io.WriteString(zipped, pageNoindexTag)
		zipped.Close()
	})

	site := new(pageSite)
	site.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		site.mu.Lock()
		site.requests = append(site.requests, req.UserAgent()+" "+req.URL.Path)
		site.mu.Unlock()
		mux.ServeHTTP(w, req)
	}))
	t.Cleanup(site.Close)
	return site
}

// TestPageTranscripts replays files of commands, each followed by its output and status.
func TestPageTranscripts(t *testing.T) {
	for name, robotsStatus := range map[string]int{"site.txt": 200, "no-file.txt": 404, "unreachable.txt": 503} {
		site := newPageSite(t, robotsStatus)
		want, err := os.ReadFile(filepath.Join("testdata", "page", name))
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for line := range strings.Lines(string(want)) {
			if args, ok := strings.CutPrefix(line, "$ robots "); ok {
				r := robotsCommand(t, "", strings.Fields(strings.ReplaceAll(args, "https://example.com", site.URL))...)
				got.WriteString(line + strings.ReplaceAll(r.Stdout+r.Stderr, site.URL, "https://example.com"))
				got.WriteString("exit " + strconv.Itoa(r.Status) + "\n\n")
			}
		}
		if os.Getenv("UPDATE_SCRIPTS") != "" {
			os.WriteFile(filepath.Join("testdata", "page", name), []byte(got.String()), 0o666)
		} else if diff := cmp.Diff(string(want), got.String()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestPageFetchesOnlyWhatItMay(t *testing.T) {
	for _, test := range []struct {
		robotsStatus int
		flag, path   string
		want         []string
	}{
		{200, "-json", "/drafts/hidden", nil},
		{200, "-json", "/in", []string{"FooBot /in"}},
		{503, "-json", "/plain", nil},
		{200, "-owner", "/in", []string{"FooBot /in", "FooBot /drafts/hidden", "FooBot /.well-known/tdmrep.json"}},
	} {
		site := newPageSite(t, test.robotsStatus)
		robotsCommand(t, "", "page", "-agent", "FooBot", test.flag, site.URL+test.path)
		site.Close()
		if want := append([]string{"FooBot /robots.txt"}, test.want...); !slices.Equal(site.requests, want) {
			t.Errorf("%s %s: asked for %q, want %q", test.flag, test.path, site.requests, want)
		}
	}
}

func TestPageGoesByTheLastSite(t *testing.T) {
	site := newPageSite(t, 200)
	mux := http.NewServeMux()
	mux.Handle("/moved", http.RedirectHandler(site.URL+"/essay", http.StatusMovedPermanently))
	old := httptest.NewServer(mux)
	defer old.Close()
	r := robotsCommand(t, "", "page", "-agent", "FooBot", old.URL+"/moved")
	if !strings.Contains(r.Stdout, "line 3: Allow: /essay") || !strings.Contains(r.Stdout, "line 4: Content-Usage") {
		t.Errorf("got %+v", r)
	}
}

func TestPageShowsNoPassword(t *testing.T) {
	site := strings.Replace(newPageSite(t, 200).URL, "//", "//me:secret@", 1)
	for _, url := range []string{site + "/plain", site + "/in", site + "/loop", site + "/malformed", site + "/opaque", site + "/%zz", site + "x/", "me:secret@example.com"} {
		if r := robotsCommand(t, "", "page", "-agent", "FooBot", url); r.Stdout+r.Stderr == "" || strings.Contains(r.Stdout+r.Stderr, "secret") {
			t.Errorf("%s: got %+v", url, r)
		}
	}
}
