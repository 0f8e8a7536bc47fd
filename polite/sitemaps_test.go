package polite_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots/polite"
	"github.com/robots/robots/sitemap"
)

func sitemapOf(root, item string, urls []string) reply {
	body := "<" + root + ">"
	for _, u := range urls {
		body += "<" + item + "><loc>" + u + "</loc></" + item + ">"
	}
	return reply{body: body + "</" + root + ">"}
}

func indexOf(urls ...string) reply { return sitemapOf("sitemapindex", "sitemap", urls) }
func pagesOf(urls ...string) reply { return sitemapOf("urlset", "url", urls) }

// wantWalk checks what home's sitemaps yield, with "!" for an error, and returns the errors.
func (w *web) wantWalk(want string) (errs []error) {
	w.t.Helper()
	var got []string
	for entry, err := range w.Sitemaps(w.t.Context(), parse(home)) {
		if err != nil {
			got, errs = append(got, "!"), append(errs, err)
		} else {
			got = append(got, strings.TrimPrefix(entry.URL, home))
		}
	}
	if strings.Join(got, " ") != want {
		w.t.Fatalf("got %q with %v, want %q", got, errs, want)
	}
	return errs
}

func TestSitemapsReadsEachOnce(t *testing.T) {
	inWeb(t, "User-agent: *\nCrawl-delay: 600\nSitemap: /index\nSitemap: /late", func(t *testing.T, w *web) {
		w.serve(home+"index", indexOf("/one", "http://A.example:80/one#x", "/index", "/late", "/alias", "/moved"))
		w.serve(home+"one", pagesOf(home+"a", "b"))
		w.serve(home+"alias", redirect("/one"))
		w.serve(home+"moved", redirect("/new/map"))
		w.serve(home+"new/map", pagesOf("c"))
		w.serve(home+"late", reply{body: "https://b.example/d"})
		w.wantWalk("a b new/c https://b.example/d")
		w.wantArrivals(home+"index", 0)
		w.wantArrivals(home+"alias", 1200)
		w.wantArrivals(home+"late", 3600)
	})
}

func TestSitemapsGoesOnAfterAFailure(t *testing.T) {
	inWeb(t, rules+"Sitemap: /index", func(t *testing.T, w *web) {
		w.serve(home+"index", indexOf("/private", "/html", "/cut", "http://me:secret@a.example/gone", "/odd", "/slow", "/good"))
		w.serve(home+"html", reply{body: "<html>"})
		w.serve(home+"cut", reply{body: "<urlset><url><loc>/a</loc></url>"})
		w.serve("http://me:secret@a.example/gone", reply{status: http.StatusNotFound, body: home})
		w.serve(home+"odd", pagesOf("mailto:x", "/b", "http://[x"))
		w.serve(home+"slow", reply{after: time.Hour})
		w.serve(home+"good", pagesOf("/c"))
		errs := w.wantWalk("! ! a ! ! b ! ! c")
		for i, kind := range []error{polite.ErrDisallowed, sitemap.ErrNotSitemap, sitemap.ErrCutShort} {
			if !errors.Is(errs[i], kind) {
				t.Errorf("got %v, want %v", errs[i], kind)
			}
		}
		if got, want := errs[3].Error(), `polite: sitemap "http://a.example/gone": status 404 Not Found`; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		w.wantArrivals(private)
	})
}

func TestSitemapsMendsEntries(t *testing.T) {
	inWeb(t, "Sitemap: /maps/index", func(t *testing.T, w *web) {
		w.serve(home+"maps/index", indexOf("a.example/map?of=a b"))
		w.serve(home+"map?of=a%20b", pagesOf(home+"100%-cotton%21", "A.example/a", "www.a.example/b", "a.example.html", "/c d?e f"))
		w.wantWalk("100%25-cotton%21 http://A.example/a http://www.a.example/b a.example.html c%20d?e%20f")
	})
}

func TestSitemapsTriesAgainAfterAPause(t *testing.T) {
	inWeb(t, "Sitemap: /busy\nSitemap: /down\nSitemap: /gone", func(t *testing.T, w *web) {
		busy := retryAfter(429, "100")
		busy.do = func() { w.serve(home+"busy", pagesOf("a")) }
		w.serve(home+"busy", busy)
		w.serve(home+"down", reply{status: 503})
		w.serve(home+"gone", reply{status: 502})
		w.wantWalk("a ! !")
		w.wantArrivals(home+"busy", 0, 100)
		w.wantArrivals(home+"down", 100.098, 101.098, 103.098)
		w.wantArrivals(home+"gone", 107.098, 108.098, 113.098)
	})
}

func TestSitemapsHeedsTheContentTypeOnlyWhereUTF8Fails(t *testing.T) {
	for _, test := range []struct{ charset, body, want string }{
		{"ISO-8859-1", pagesOf("/caf\xe9").body, "caf%C3%A9"},
		{`"Shift_JIS"`, home + "\x93\xfa", "%E6%97%A5"},
		{"ISO-8859-1", home + "café", "caf%C3%A9"},
		{"ISO-8859-1", `<?xml version="1.0" encoding="koi8-r"?>` + pagesOf("/\xd1").body, "%D1%8F"},
		{"utf-8", home + "caf\xe9", "caf%E9"},
		{"none", home + "caf\xe9", "caf%E9"},
	} {
		inWeb(t, "Sitemap: /map", func(t *testing.T, w *web) {
			w.serve(home+"map", reply{body: test.body, header: http.Header{"Content-Type": {"text/xml; charset=" + test.charset}}})
			w.wantWalk(test.want)
		})
	}
}

func TestSitemapsIsNotStarvedByRequests(t *testing.T) {
	inWeb(t, "User-agent: *\nCrawl-delay: 7\nSitemap: /map", func(t *testing.T, w *web) {
		w.serve(home+"map", pagesOf("a"))
		crawl := together(2, func(int) {
			for range 50 {
				want(t, w.get(home), nil)
			}
		})
		w.wantWalk("a")
		w.wantArrivals(home+"map", 21) // One page has gone, and two are ahead.
		crawl()
	})
}

func TestSitemapsAreGuardedLikeRedirects(t *testing.T) {
	inWeb(t, "Sitemap: http://127.0.0.1/map\nSitemap: http://b.example/index", func(t *testing.T, w *web) {
		w.serve("http://b.example/index", indexOf("http://10.0.0.1/map", "/hop"))
		w.serve("http://b.example/hop", redirect("http://localhost/map"))
		for _, err := range w.wantWalk("! ! !") {
			wantPrivate(t, err)
		}
		for _, a := range w.log() {
			if !strings.HasSuffix(a.req.URL.Host, ".example") {
				t.Errorf("the mock was asked for %s", a.req.URL)
			}
		}
	})
}

func TestSitemapsWithoutRules(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.serve(robotsTxt, reply{status: http.StatusServiceUnavailable})
		want(t, w.wantWalk("!")[0], polite.ErrUnreachable)
	})
}

func TestMaxSitemapDepth(t *testing.T) {
	inWeb(t, "Sitemap: /1", func(t *testing.T, w *web) {
		for depth := 1; depth <= polite.MaxSitemapDepth; depth++ {
			w.serve(fmt.Sprint(home, depth), indexOf(fmt.Sprint(depth+1), fmt.Sprint("pages", depth+1)))
			w.serve(fmt.Sprint(home, "pages", depth), pagesOf(fmt.Sprint("p", depth)))
		}
		if err := w.wantWalk("! p5 p4 p3 p2")[0]; !errors.Is(err, sitemap.ErrTooLarge) {
			t.Errorf("got %v", err)
		}
	})
}

func TestMaxSitemaps(t *testing.T) {
	inWeb(t, rules+"Sitemap: /index\nSitemap: /last\nSitemap: /past\nSitemap: /further", func(t *testing.T, w *web) {
		var index strings.Builder // Disallowed sitemaps count too, and are quick.
		for i := range polite.MaxSitemaps - 2 {
			fmt.Fprintf(&index, "<loc>/private%d</loc>", i)
		}
		w.serve(home+"index", reply{body: "<sitemapindex>" + index.String() + "</sitemapindex>"})
		w.serve(home+"last", pagesOf("a"))
		errs := w.wantWalk(strings.Repeat("! ", polite.MaxSitemaps-2) + "a !")
		if err := errs[len(errs)-1]; !errors.Is(err, sitemap.ErrTooLarge) {
			t.Errorf("got %v", err)
		}
		w.wantArrivals(home + "past")
	})
}

func TestSitemapsStops(t *testing.T) {
	inWeb(t, "Sitemap: /index\nSitemap: /two", func(t *testing.T, w *web) {
		w.serve(home+"index", indexOf("/one", "/two"))
		w.serve(home+"one", pagesOf("a", "b"))
		for range w.Sitemaps(t.Context(), parse(home)) {
			break
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var errs []error
		for _, err := range w.Sitemaps(ctx, parse(home)) {
			cancel()
			errs = append(errs, err)
		}
		if len(errs) != 2 || errs[0] != nil || errs[1] != context.Canceled {
			t.Errorf("got %v", errs)
		}
		w.wantArrivals(home + "two")
	})
}

func TestLargeSitemapOutlivesItsConnection(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	t.Setenv("TMP", folder)
	const pages = 3000
	line := home + strings.Repeat("a", 1000) + "\n"
	for _, isCut := range []bool{false, true} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/robots.txt" {
				io.WriteString(w, "Sitemap: /map")
				return
			}
			if isCut {
				w.Header().Set("Content-Length", "9999999")
			}
			io.WriteString(w, strings.Repeat(line, pages))
		}))
		var count int
		var failure error
		for _, err := range (&polite.Transport{Agent: "ExampleBot"}).Sitemaps(t.Context(), parse(server.URL)) {
			server.CloseClientConnections()
			if failure = err; err == nil {
				count++
			}
		}
		server.Close()
		if count != pages || (failure != nil) != isCut || isCut && !errors.Is(failure, sitemap.ErrCutShort) {
			t.Errorf("cut %v: got %d pages and %v", isCut, count, failure)
		}
	}
	if left, err := os.ReadDir(folder); len(left) > 0 || err != nil {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func BenchmarkSitemaps(b *testing.B) {
	for _, pages := range []int{10, 50_000} {
		body := "<urlset>" + strings.Repeat("<url><loc>"+home+"catalogue/item</loc></url>", pages) + "</urlset>"
		transport := &polite.Transport{Agent: "ExampleBot", Base: transportFunc(func(req *http.Request) (*http.Response, error) {
			if req.URL.Path == "/robots.txt" {
				return reply{body: "Sitemap: /map"}.response(), nil
			}
			return reply{body: body}.response(), nil
		})}
		b.Run(fmt.Sprint(pages), func(b *testing.B) {
			for b.Loop() {
				for _, err := range transport.Sitemaps(b.Context(), parse(home)) {
					if err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

func TestSitemapsGuesses(t *testing.T) {
	for _, test := range []struct {
		file  string
		reply reply
		want  string
	}{
		{"", pagesOf("a"), "a"},
		{"", indexOf("/gone"), "!"},
		{"", reply{status: 404}, ""},
		{"", reply{body: "<!doctype html><p>Welcome"}, ""},
		{"", reply{status: 500}, "!"},
		{"User-agent: *\nDisallow: /s", pagesOf("a"), ""},
		{"Sitemap: /gone", pagesOf("a"), "!"},
	} {
		inWeb(t, test.file, func(t *testing.T, w *web) {
			w.serve(home+"sitemap.xml", test.reply)
			w.serve(home+"gone", reply{status: 404})
			w.wantWalk(test.want)
		})
	}
}

func TestSitemapsWithOptions(t *testing.T) {
	inWeb(t, "Sitemap: /unused", func(t *testing.T, w *web) {
		w.serve(home+"index", indexOf("/old", "/new"))
		w.serve(home+"new", pagesOf("a"))
		options := polite.SitemapOptions{Start: []*url.URL{parse(home + "index")}, Skip: func(e sitemap.Entry) bool { return e.URL == home+"old" }}
		var got []string
		for entry, err := range w.SitemapsWith(t.Context(), nil, options) {
			got = append(got, fmt.Sprint(entry.URL, err))
		}
		if len(got) != 1 || got[0] != home+"a<nil>" || len(w.log()) != 3 {
			t.Errorf("got %q after %d requests", got, len(w.log()))
		}
	})
}

func TestSitemapsWaitsForAnotherHostsRobotsTxt(t *testing.T) {
	inWeb(t, "Sitemap: http://cdn.example/1\nSitemap: http://cdn.example/2", func(t *testing.T, w *web) {
		w.serve("http://cdn.example/robots.txt", reply{status: 503, do: func() { w.serve("http://cdn.example/robots.txt", reply{}) }})
		w.serve("http://cdn.example/1", pagesOf(home+"a"))
		w.serve("http://cdn.example/2", pagesOf(home+"b"))
		w.wantWalk("a b")
		w.wantClock(time.Minute)
	})
}

func TestSitemapsGivesUpOnAFailingHostWithinAnHour(t *testing.T) {
	for _, failure := range []reply{{status: 503}, retryAfter(429, "7200"), {after: day}} {
		for _, failing := range [][]string{pages("http://cdn.example/", 100), {"http://cdn.example/robots.txt"}} {
			inWeb(t, "Sitemap: /index", func(t *testing.T, w *web) {
				w.serve(home+"index", indexOf(append(pages("http://cdn.example/", 100), "/good")...))
				w.serve(home+"good", pagesOf("a"))
				for _, u := range failing {
					w.serve(u, failure)
				}
				if w.wantWalk(strings.Repeat("! ", 100) + "a"); time.Since(w.start) > time.Hour {
					t.Errorf("%+v took %v", failure, time.Since(w.start))
				}
			})
		}
	}
}

func TestSitemapsTriesAgainOnASlowSite(t *testing.T) {
	inWeb(t, "User-agent: *\nCrawl-delay: 3600\nSitemap: /map", func(t *testing.T, w *web) {
		w.serve(home+"map", reply{status: 503, do: func() { w.serve(home+"map", pagesOf("a")) }})
		w.wantWalk("a")
	})
}
