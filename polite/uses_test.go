package polite_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots/polite"
)

func TestUses(t *testing.T) {
	inWeb(t, "User-agent: *\nContent-Signal: ai-input=no", func(t *testing.T, w *web) {
		w.Fallbacks = []string{"OldBot"}
		w.serve(home, redirect("http://b.example/essay"))
		w.serve("http://b.example/robots.txt", reply{body: "User-agent: OldBot\nContent-Usage: /essay train-ai=n"})
		w.serve("http://b.example/essay", reply{header: http.Header{"X-Robots-Tag": {"OldBot: nofollow"}}})
		resp, err := w.client.Get(home)
		if err != nil {
			t.Fatal(err)
		}
		resp.Body.Close()
		requests := len(w.log())
		ask := func(want string) {
			t.Helper()
			uses, err := w.Uses(t.Context(), resp, []byte("<meta name=examplebot content=noindex>"))
			if got := fmt.Sprint(uses.Index.Allowed, uses.Follow.Allowed, uses.Train.Allowed, uses.AIInput.Allowed); got != want || err != nil {
				t.Errorf("got %s, %v; want %s", got, err, want)
			}
		}
		ask("false false false true")
		ask("false false false true")
		if sent := w.log()[requests:]; len(sent) != 1 || sent[0].req.URL.Host != "b.example" {
			t.Errorf("Uses sent %d requests, want one for tdmrep.json", len(sent))
		}

		w.serve("http://b.example/robots.txt", reply{body: "Content-Signal: ai-input=no"})
		time.Sleep(2 * day)
		ask("false false true false")
	})
}

func TestUsesAllowsNothingAfterAnError(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.serve(robotsTxt, reply{status: http.StatusServiceUnavailable})
		uses, err := w.Uses(t.Context(), &http.Response{Request: &http.Request{URL: parse(home)}}, nil)
		if want(t, err, polite.ErrUnreachable); uses.Index.Allowed || uses.Train.Allowed {
			t.Errorf("got %+v", uses)
		}
		for _, resp := range []*http.Response{nil, {}, {Request: new(http.Request)}} {
			if uses, err := w.Uses(t.Context(), resp, nil); err == nil || uses.Index.Allowed {
				t.Errorf("%v: got %+v, %v", resp, uses, err)
			}
		}
	})
}

func BenchmarkUses(b *testing.B) {
	for _, lines := range []int{1, 10_000} {
		var file strings.Builder
		file.WriteString("User-agent: *\nContent-Signal: ai-train=no\n")
		for i := range lines {
			fmt.Fprintf(&file, "Disallow: /%d/\n", i)
		}
		transport := &polite.Transport{Agent: "ExampleBot", Base: transportFunc(func(*http.Request) (*http.Response, error) {
			return reply{body: file.String()}.response(), nil
		})}
		resp := &http.Response{Request: &http.Request{URL: parse(home)}}
		body := []byte("<title>Tides</title><meta name=robots content=noarchive>" + strings.Repeat("<p>The sea comes in.</p>", 400))
		b.Run(fmt.Sprint(lines, "-rules"), func(b *testing.B) {
			for b.Loop() {
				if _, err := transport.Uses(b.Context(), resp, body); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestOnlySiteParsesTheFileAgain(t *testing.T) {
	file := repeatLines(10_000, "Disallow: /catalogue/section-%d/\n") + "Disallow: /sitemap.xml\nDisallow: /.well-known/\n"
	transport := everywhere(file)
	call := func() {
		_, err := transport.Uses(t.Context(), &http.Response{Request: &http.Request{URL: numbered(0)}}, nil)
		want(t, err, nil)
		for _, err := range transport.Sitemaps(t.Context(), numbered(0)) {
			t.Errorf("got an entry, with the error %v", err)
		}
	}
	call()
	runtime.GC()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	call()
	runtime.ReadMemStats(&after)
	if got := after.TotalAlloc - before.TotalAlloc; got > uint64(len(file)/2) {
		t.Errorf("allocated %d bytes for a cached file of %d", got, len(file))
	}
}

const (
	tdmRep     = home + ".well-known/tdmrep.json"
	reserveAll = `[{"location": "/", "tdm-reservation": 1}]`
)

// mayTrain returns "yes", "no", or "withheld" if the site has not said no.
func (w *web) mayTrain(resp *http.Response) string {
	w.t.Helper()
	uses, err := w.Uses(w.t.Context(), resp, nil)
	switch {
	case err != nil || !uses.Index.Allowed || !uses.AIInput.Allowed || !uses.Train.Allowed && uses.Train.Reasons == nil:
		w.t.Errorf("got %+v and %v", uses, err)
	case uses.Train.Allowed:
		return "yes"
	case uses.Train.Stated:
		return "no"
	}
	return "withheld"
}

var homePage = &http.Response{Request: &http.Request{URL: parse(home)}}

func TestUsesReadsTDMRep(t *testing.T) {
	for _, test := range []struct {
		file  string
		reply reply
		want  string
	}{
		{"", reply{body: reserveAll}, "no"},
		{"", redirect("http://b.example/tdm"), "no"},
		{"", reply{status: 403, body: reserveAll}, "yes"},
		{"", reply{body: "<html>" + strings.Repeat(" ", 1<<20)}, "yes"},
		{"User-agent: *\nDisallow: /.well-known/", reply{body: reserveAll}, "yes"},
		{"", reply{status: 429}, "withheld"},
		{"", reply{status: 500}, "withheld"},
		{"", reply{err: io.ErrUnexpectedEOF}, "withheld"},
		{"", reply{after: day}, "withheld"},
		{"", redirect("http://10.0.0.1/"), "withheld"},
		{"", reply{body: "[" + strings.Repeat(" ", 1<<20) + "]"}, "withheld"},
	} {
		inWeb(t, test.file, func(t *testing.T, w *web) {
			w.serve(tdmRep, test.reply)
			w.serve("http://b.example/tdm", reply{body: reserveAll})
			if got := w.mayTrain(homePage); got != test.want {
				t.Errorf("%.100v: got %s, want %s", fmt.Sprint(test.reply), got, test.want)
			}
		})
	}
}

func TestTDMRepIsFetchedOnceADayOrAfterABackOff(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.serve(robotsTxt, reply{header: shortLived})
		w.serve(tdmRep, reply{status: 500})
		for _, step := range []struct {
			at   time.Duration
			want string
		}{{0, "withheld"}, {59 * time.Second, "withheld"}, {time.Minute, "no"}, {day, "no"}, {2 * day, "no"}} {
			time.Sleep(time.Until(w.start.Add(step.at)))
			together(8, func(int) {
				if got := w.mayTrain(homePage); got != step.want {
					t.Errorf("at %v: got %s, want %s", step.at, got, step.want)
				}
			})()
			w.serve(tdmRep, reply{body: reserveAll, after: time.Second})
		}
		w.wantArrivals(tdmRep, 0, 60, 172800)
	})
}

func TestTDMRepWaitsForItsTurn(t *testing.T) {
	inWeb(t, slowRules, func(t *testing.T, w *web) {
		w.serve(tdmRep, reply{body: reserveAll})
		queue := &polite.Queue{Transport: w.Transport, Workers: 1}
		queue.Add(parse(home))
		queue.Add(parse(home + "2"))
		queue.Run(t.Context(), func(_ *url.URL, resp *http.Response, _ error) {
			if got := w.mayTrain(resp); got != "no" { // The body is still open.
				t.Errorf("got %s", got)
			}
		})
		w.wantArrivals(tdmRep, 10)
		w.wantArrivals(home+"2", 20)
	})
	inWeb(t, rules+"Crawl-delay: 61", func(t *testing.T, w *web) {
		want(t, w.get(home), nil)
		first := w.mayTrain(homePage)
		time.Sleep(2 * time.Second)
		if second := w.mayTrain(homePage); first != "withheld" || second != "yes" {
			t.Errorf("got %s, and then %s", first, second)
		}
	})
}

func TestTDMRepWaitsBehindNoPage(t *testing.T) {
	inWeb(t, slowRules, func(t *testing.T, w *web) {
		crawl := together(10, func(int) { want(t, w.wait(home), nil) })
		if got := w.mayTrain(homePage); got != "yes" {
			t.Errorf("got %s", got)
		}
		crawl()
	})
}
