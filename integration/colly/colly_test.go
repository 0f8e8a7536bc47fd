// Package colly_test tests the colly recipe in docs/crawling.md.
package colly_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gocolly/colly/v2"
	"github.com/google/go-cmp/cmp"

	"github.com/robots/robots/polite"
)

const userAgent = "ExampleBot/1.0 (+https://example.com/bot)"

func newCollector() (*colly.Collector, *polite.Transport) {
	transport := &polite.Transport{
		Agent:     "ExampleBot",
		UserAgent: "ExampleBot/1.0 (+https://example.com/bot)",
		Timeout:   30 * time.Second,
		MaxWait:   24 * time.Hour,
	}

	c := colly.NewCollector(colly.Async())
	c.WithTransport(transport)
	c.SetRequestTimeout(0)
	c.UserAgent = transport.UserAgent
	return c, transport
}

// newHookedCollector keeps colly's time-out, and waits in a hook.
func newHookedCollector() (*colly.Collector, *polite.Transport) {
	transport := &polite.Transport{Agent: "ExampleBot", UserAgent: "ExampleBot/1.0 (+https://example.com/bot)"}

	c := colly.NewCollector(colly.Async())
	c.WithTransport(transport)
	c.UserAgent = transport.UserAgent
	c.OnRequest(func(r *colly.Request) {
		if err := transport.Wait(c.Context, r.URL); err != nil {
			log.Print(err)
			r.Abort()
		}
	})
	return c, transport
}

// A site has a home page that links to three allowed pages, a disallowed one,
// and a redirect to that.
type site struct {
	t     *testing.T
	delay string

	mu    sync.Mutex
	paths []string
	times []time.Time
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.paths, s.times = append(s.paths, r.URL.Path), append(s.times, time.Now())
	switch r.URL.Path {
	case "/robots.txt":
		io.WriteString(w, "User-agent: ExampleBot\nDisallow: /private\nCrawl-delay: "+s.delay)
	case "/door":
		http.Redirect(w, r, "/private/room", http.StatusFound)
	case "/":
		w.Header().Set("Content-Type", "text/html")
		for link := range strings.FieldsSeq("/a /b /c /private /door") {
			fmt.Fprintf(w, "<a href=%q>link</a>", link)
		}
	}
	if r.UserAgent() != userAgent {
		s.t.Errorf("%s: User-Agent is %q", r.URL, r.UserAgent())
	}
}

func (s *site) RoundTrip(req *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	s.ServeHTTP(recorder, req)
	return recorder.Result(), nil
}

// crawl checks that c fetches just what s allows.
func (s *site) crawl(c *colly.Collector, start string) {
	var failures []error
	c.OnHTML("a[href]", func(e *colly.HTMLElement) { e.Request.Visit(e.Attr("href")) })
	c.OnError(func(_ *colly.Response, err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		failures = append(failures, err)
	})
	if err := c.Visit(start); err != nil {
		s.t.Fatal(err)
	}
	c.Wait()

	s.mu.Lock()
	defer s.mu.Unlock()
	if diff := cmp.Diff([]string{"/", "/a", "/b", "/c", "/door", "/robots.txt"}, slices.Sorted(slices.Values(s.paths))); diff != "" {
		s.t.Errorf("requests served (-want +got):\n%s", diff)
	}
	// A hook stops the link to /private before it can fail.
	isOther := func(err error) bool { return !errors.Is(err, polite.ErrDisallowed) }
	if len(failures) == 0 || len(failures) > 2 || slices.ContainsFunc(failures, isOther) {
		s.t.Errorf("OnError got %v, want only the refusals", failures)
	}
}

func withEachRecipe(t *testing.T, test func(*testing.T, *colly.Collector, *polite.Transport)) {
	for name, recipe := range map[string]func() (*colly.Collector, *polite.Transport){"plain": newCollector, "hooked": newHookedCollector} {
		t.Run(name, func(t *testing.T) {
			c, transport := recipe()
			test(t, c, transport)
		})
	}
}

func TestRecipe(t *testing.T) {
	withEachRecipe(t, func(t *testing.T, c *colly.Collector, _ *polite.Transport) {
		s := &site{t: t, delay: "0.01"}
		server := httptest.NewServer(s)
		defer server.Close()
		s.crawl(c, server.URL+"/")
	})
}

func TestDelayLongerThanCollysTimeout(t *testing.T) {
	withEachRecipe(t, func(t *testing.T, c *colly.Collector, transport *polite.Transport) {
		synctest.Test(t, func(t *testing.T) {
			s := &site{t: t, delay: "120"}
			transport.Base = s
			s.crawl(c, "http://site.example/")
			for i := 2; i < len(s.times); i++ { // after robots.txt and the first page
				if gap := s.times[i].Sub(s.times[i-1]); gap != 2*time.Minute {
					t.Errorf("%s came %v after the page before", s.paths[i], gap)
				}
			}
		})
	})
}

// In the tests of proxies, one loopback server is both the proxy and the site behind it.

func TestProxyOnBase(t *testing.T) {
	s := &site{t: t, delay: "0"}
	proxy := httptest.NewServer(s)
	defer proxy.Close()
	proxyURL, err := url.Parse(proxy.URL)
	if err != nil {
		t.Fatal(err)
	}
	c, transport := newCollector()
	base := polite.NewBase()
	base.Proxy = http.ProxyURL(proxyURL)
	transport.Base = base
	s.crawl(c, "http://site.example/")
}

// The docs warn of this.
func TestSetProxyReplacesTheTransport(t *testing.T) {
	s := &site{t: t}
	proxy := httptest.NewServer(s)
	c := colly.NewCollector(colly.UserAgent(userAgent))
	c.WithTransport(&polite.Transport{Agent: "ExampleBot", Base: s})
	if err := errors.Join(c.SetProxy(proxy.URL), c.Visit("http://site.example/private")); err != nil {
		t.Error(err)
	}
	proxy.Close()
	if !slices.Equal(s.paths, []string{"/private"}) {
		t.Errorf("served %q", s.paths)
	}
}
