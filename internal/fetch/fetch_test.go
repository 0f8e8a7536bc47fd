package fetch

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/robots/robots"
)

const rules = "User-agent: *\nDisallow: /private\n"

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

// redirects is a mock web: each key redirects to its value, and any other URL has rules.
type redirects map[string]string

func (r redirects) RoundTrip(req *http.Request) (*http.Response, error) {
	if location, ok := r[req.URL.String()]; ok {
		return &http.Response{StatusCode: http.StatusFound, Header: http.Header{"Location": {location}}}, nil
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(rules))}, nil
}

func zip(text string) string {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	io.WriteString(w, text)
	w.Close()
	return zipped.String()
}

func deflate(text string) string {
	var deflated bytes.Buffer
	w := zlib.NewWriter(&deflated)
	io.WriteString(w, text)
	w.Close()
	return deflated.String()
}

func TestReadStatus(t *testing.T) {
	for want, statuses := range map[string][]int{
		"found":       {200, 203, 204, 299},
		"missing":     {400, 401, 403, 404, 410, 451, 499},
		"unreachable": {0, 101, 206, 301, 304, 407, 408, 421, 425, 429, 500, 503, 599, 999},
	} {
		for _, status := range statuses {
			body := strings.NewReader(rules)
			result, err := Read(&http.Response{StatusCode: status, Body: io.NopCloser(body)})
			got := "missing"
			if err != nil {
				got = "unreachable"
			} else if result.Found && string(result.Body) == rules {
				got = "found"
			}
			if got != want {
				t.Errorf("status %d: %s (%v), want %s", status, got, err, want)
			}
		}
	}
}

func TestContentEncoding(t *testing.T) {
	huge := strings.Repeat("#", 4*robots.MaxSize)
	for name, test := range map[string]struct {
		codings    []string
		body, want string
		fails      bool
	}{
		"none":            {body: rules, want: rules},
		"identity":        {codings: []string{"identity"}, body: rules, want: rules},
		"gzip":            {codings: []string{"gzip"}, body: zip(rules), want: rules},
		"x-gzip":          {codings: []string{"Identity, X-GZIP"}, body: zip(rules), want: rules},
		"empty gzip":      {codings: []string{"gzip"}},
		"huge":            {body: huge, want: huge[:robots.MaxSize+1]},
		"huge gzip":       {codings: []string{"gzip"}, body: zip(huge), want: huge[:robots.MaxSize+1]},
		"a charset":       {codings: []string{"utf-8"}, body: rules, want: rules},
		"no coding":       {codings: []string{"None"}, body: rules, want: rules},
		"empty and odd":   {codings: []string{"none"}},
		"gzip and odd":    {codings: []string{"UTF-8, gzip"}, body: zip(rules), want: rules},
		"deflate":         {codings: []string{"deflate"}, body: deflate(rules), want: rules},
		"unknown coding":  {codings: []string{"squash"}, body: deflate(rules), fails: true},
		"brotli":          {codings: []string{"br"}, body: rules, fails: true},
		"not really gzip": {codings: []string{"gzip"}, body: rules, fails: true},
		"half a gzip":     {codings: []string{"gzip"}, body: zip(rules)[:30], fails: true},
		"hidden gzip":     {body: zip(rules), fails: true},
		"gzip in gzip":    {codings: []string{"gzip"}, body: zip(zip(rules)), fails: true},
		"gzip twice":      {codings: []string{"gzip", "gzip"}, body: zip(zip(rules)), fails: true},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header()["Content-Encoding"] = test.codings
				io.WriteString(w, test.body)
			}))
			defer server.Close()
			result, err := Client{}.Robots(t.Context(), server.URL+"/robots.txt")
			if (err != nil) != test.fails || result.Found == test.fails || string(result.Body) != test.want {
				t.Errorf("got %.40q (%d bytes), found %t, error %v", result.Body, len(result.Body), result.Found, err)
			}
		})
	}
}

func TestReadStopsAtTheLimit(t *testing.T) {
	body := io.MultiReader(bytes.NewReader(make([]byte, robots.MaxSize+1)), iotest.ErrReader(errors.New("read too far")))
	if _, err := Read(&http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(body)}); err != nil {
		t.Error(err)
	}
}

func TestBodyCutShort(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "1000")
		io.WriteString(w, rules)
	}))
	defer server.Close()
	result, err := Client{}.Robots(t.Context(), server.URL+"/robots.txt")
	if !errors.Is(err, io.ErrUnexpectedEOF) || result.Body != nil || result.Last().Status != http.StatusOK {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestHopsAreRecorded(t *testing.T) {
	client := Client{Base: redirects{
		"http://a.example/robots.txt": "https://me:secret@b.example/x/y#top",
		"https://b.example/x/y":       "z",
	}}
	result, err := client.Robots(t.Context(), "http://me:secret@a.example/robots.txt")
	want := []Hop{{"http://a.example/robots.txt", 302}, {"https://b.example/x/y", 302}, {"https://b.example/x/z", 200}}
	if diff := cmp.Diff(want, result.Hops); diff != "" || err != nil || string(result.Body) != rules {
		t.Errorf("got %q, %v; hops (-want +got):\n%s", result.Body, err, diff)
	}
}

func TestFiveHopsAndNoMore(t *testing.T) {
	web := redirects{}
	for i := 1; i <= 6; i++ {
		web["http://a.example/"+strconv.Itoa(i)] = strconv.Itoa(i - 1)
	}
	client := Client{Base: web}
	if result, err := client.Robots(t.Context(), "http://a.example/5"); !result.Found || err != nil {
		t.Errorf("five hops: %+v, %v", result, err)
	}
	if result, err := client.Robots(t.Context(), "http://a.example/6"); result.Found || len(result.Hops) != 6 || err != nil {
		t.Errorf("six hops: %+v, %v", result, err)
	}
}

func TestUnusableURLs(t *testing.T) {
	for _, bad := range []string{"", "ftp://me:secret@b.example/", "http://me:secret@b.example:x/", "https://me:secret@/", "me:secret@b.example"} {
		client := Client{Base: redirects{"http://a.example/": bad}}
		for _, start := range []string{"http://a.example/", bad} {
			if _, err := client.Robots(t.Context(), start); err == nil || strings.Contains(err.Error(), "secret") {
				t.Errorf("%q, starting at %q: error %v", bad, start, err)
			}
		}
	}
}

func TestTimeoutCoversTheBody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := Client{Base: transportFunc(func(req *http.Request) (*http.Response, error) {
			time.Sleep(20 * time.Second)
			body, writer := io.Pipe()
			context.AfterFunc(req.Context(), func() { writer.CloseWithError(req.Context().Err()) })
			return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
		})}
		start := time.Now()
		if _, err := client.Robots(t.Context(), "http://a.example/"); err != timeoutError(Timeout) || time.Since(start) != 30*time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

func TestBaseThatReturnsNothing(t *testing.T) {
	client := Client{Base: transportFunc(func(*http.Request) (*http.Response, error) { return nil, nil })}
	if _, err := client.Robots(t.Context(), "http://a.example/"); err == nil {
		t.Error("no error")
	}
}

func TestEveryHopSendsAccept(t *testing.T) {
	web := redirects{"http://a.example/": "/moved"}
	client := Client{Base: transportFunc(func(req *http.Request) (*http.Response, error) {
		if !strings.Contains(req.Header.Get("Accept"), "*/*") {
			return &http.Response{StatusCode: http.StatusNotAcceptable}, nil
		}
		return web.RoundTrip(req)
	})}
	if result, err := client.Robots(t.Context(), "http://a.example/"); !result.Found {
		t.Errorf("got %+v, %v", result, err)
	}
}
