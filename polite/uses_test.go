package polite_test

import (
	"fmt"
	"net/http"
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
		if len(w.log()) != requests {
			t.Error("Uses sent a request")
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
	file := repeatLines(10_000, "Disallow: /catalogue/section-%d/\n")
	transport := everywhere(file)
	call := func() {
		_, err := transport.Uses(t.Context(), &http.Response{Request: &http.Request{URL: numbered(0)}}, nil)
		want(t, err, nil)
		for _, err := range transport.Sitemaps(t.Context(), numbered(0)) {
			t.Errorf("got an entry, with the error %v", err)
		}
		resp, err := polite.GetListed(transport, t.Context(), numbered(0), numbered(0), 0)
		if err != nil {
			t.Fatal(err)
		}
		resp.Body.Close()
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
