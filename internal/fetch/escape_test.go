package fetch

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestEscape(t *testing.T) {
	for ref, want := range map[string]string{
		"/r.txt?site=my shop":            "/r.txt?site=my%20shop",
		"http://bücher.example/é?é#é":    "http://bücher.example/%C3%A9?%C3%A9#%C3%A9",
		"//a.example/a%2Fb c?q=%2F%&'<>": "//a.example/a%2Fb%20c?q=%2F%&%27%3C%3E",
		"100%-cotton/it's{1}?{1}#%":      "100%25-cotton/it's%7B1%7D?{1}#%25",
		"\\x\t\\y?\\":                    `/x/y?\`,
		"?to=http://a b/\xff":            "?to=http://a%20b/%FF",
	} {
		if got := Escape(ref); got != want {
			t.Errorf("%q: got %q, want %q", ref, got, want)
		}
	}
}

func TestALocationIsEscaped(t *testing.T) {
	client := Client{Base: redirects{"http://a.example/": "/a%2Fb c?site=my shop"}}
	const want = "http://a.example/a%2Fb%20c?site=my%20shop"
	if result, err := client.Robots(t.Context(), "http://a.example/"); err != nil || result.Last().URL != want {
		t.Errorf("Robots: got %v and %v", result.Hops, err)
	}
	if resp, err := (&http.Client{Transport: client}).Get("http://a.example/"); err != nil || resp.Request.URL.String() != want {
		t.Errorf("http.Client: got %v and %v", resp, err)
	}
}

func FuzzEscape(f *testing.F) {
	f.Add("http://a.example/a b%?c d#%")
	f.Fuzz(func(t *testing.T, ref string) {
		escaped := Escape(ref)
		if again := Escape(escaped); again != escaped {
			t.Errorf("%q gives %q, and then %q", ref, escaped, again)
		}
		if u, err := url.Parse(escaped); err == nil && u.Opaque == "" && strings.ContainsAny(u.RequestURI(), " \r\n") {
			t.Errorf("%q gives %q", ref, u.RequestURI())
		}
	})
}
