package robots_test

import (
	"strings"
	"testing"

	"github.com/robots/robots"
)

func TestLocate(t *testing.T) {
	for url, origin := range map[string]string{
		"https://example.com":                  "https://example.com",
		" HTTPS://u:p@Example.COM:443/a?b#c\n": "https://example.com",
		"https://example.com:0443/%zz":         "https://example.com",
		"https://example.com:?x":               "https://example.com",
		"https://example.com:80#x":             "https://example.com:80",
		"http://example.com:08080/":            "http://example.com:8080",
		"http://example.com.:80/":              "http://example.com.",
		"ftp://example.com:21/":                "ftp://example.com",
		"x://example.com:0/":                   "x://example.com:0",
		"http://My_Blog.example.com/":          "http://my_blog.example.com",
		"http://XN--A.example/":                "http://xn--a.example",
		"http://BÜcher.example/":               "http://xn--bcher-kva.example",
		"http://b%C3%BCcher.example/":          "http://xn--bcher-kva.example",
		"http://ｅxample。com/":                  "http://example.com",
		"http://[2001:DB8::1]:80/":             "http://[2001:db8::1]",
		"http://[FE80::1%25En0]:81/":           "http://[fe80::1%25En0]:81",
	} {
		if got, err := robots.Locate(url); got != origin+"/robots.txt" || err != nil {
			t.Errorf("Locate(%q) = %q, %v; want %s/robots.txt", url, got, err, origin)
		}
	}
}

func TestLocateErrors(t *testing.T) {
	for _, url := range []string{
		"", "/a", "//example.com/", "example.com/a", "mailto:x", "user:secret@example.com", "http://", "http://user:secret@/",
		"http://:80/", "http://user:secret/x@example.com/", "http://user:secret@a b/", "http://user:secret%zz@example.com/",
		"http://user:secret@example.com:65536/", `http://example.com\@secret.example/`, "http://exa\tmple.com/",
		"http://a<b/", "http://[::1/", "http://[x]/", "http://[::1%25é]/", "x://a:b:80/", "http://é_x.example/", "http://\xff.example/", "http://\u00ad/",
		"http://example.com/" + strings.Repeat("a", robots.MaxURLSize),
	} {
		if got, err := robots.Locate(url); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("Locate(%.50q) = %q, %v", url, got, err)
		}
	}
}
