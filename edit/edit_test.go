package edit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/robots/robots"
	"github.com/robots/robots/edit"
)

// An intent is an edit in words, such as "block all /a /b".
type intent string

func (i intent) parts() (allow bool, who edit.Who, patterns []string) {
	words := strings.Split(string(i), " ")
	return words[0] == "allow", edit.ParseWho(words[1]), words[2:]
}

func (i intent) apply(src []byte) ([]byte, error) {
	allow, who, patterns := i.parts()
	if allow {
		return edit.Allow(src, who, patterns...)
	}
	return edit.Block(src, who, patterns...)
}

// In these files, | stands for a line end and @ for "User-agent: ".
var spellOut = strings.NewReplacer("|", "\n", "@", "User-agent: ")

func TestEdits(t *testing.T) {
	for _, test := range []struct {
		name, src string
		intent    intent
		want      string
	}{
		{"from nothing", "", "block all /a /b", "@*|Disallow: /a|Disallow: /b|"},
		{"in place", "@*|Disallow: /a # old|Crawl-delay: 1||Sitemap: http://a.test/s", "block all /b", "@*|Disallow: /a # old|Disallow: /b|Crawl-delay: 1||Sitemap: http://a.test/s"},
		{"an empty rule gives way", "@*|Disallow:|", "block all /a", "@*|Disallow: /a|"},
		{"an overruled rule goes", "@*|Allow: /a/b # why|Disallow: /c|", "block all /a", "@*|# why|Disallow: /c|Disallow: /a|"},
		{"a group keeps a rule", "@a|Disallow: /a|@b|Disallow: /|", "allow a /a", "@a|Disallow:|@b|Disallow: /|"},
		{"a ban is lifted", "@a|Disallow: /|", "allow a", "@a|Allow: /|"},
		{"it takes along", "@*|Crawl-delay: 5|Content-Signal: ai-train=no|Disallow: /a b|Host: a.test", "block a /b",
			"@*|Crawl-delay: 5|Content-Signal: ai-train=no|Disallow: /a b|Host: a.test||@a|Crawl-delay: 5|Content-Signal: ai-train=no|Disallow: /a%20b|Disallow: /b|"},
		{"a ban needs no copy", "@*|Disallow: /a|", "block a,b", "@*|Disallow: /a||@a|@b|Disallow: /|"},
		{"a split", "@a|@b|Disallow: /a|", "block b /b", "@a|Disallow: /a||@b|Disallow: /a|Disallow: /b|"},
		{"a split takes its delay", "@x|Allow: /|@a|Crawl-delay: 1|@b|Disallow: /a|", "block a", "@x|Allow: /|@b|Disallow: /a||@a|Crawl-delay: 1|Disallow: /|"},
		{"a shared line", "@a, b|Disallow: /a|", "block b /b", "@a, b|Disallow: /a||@b|Disallow: /b|"},
		{"the last group is closed", "@Bingbot|Crawl-delay: 1|", "block a", "@Bingbot|Crawl-delay: 1|Disallow:||@a|Disallow: /|"},
		{"blocks without rules", "@*|Allow: /|@a|Crawl-delay: 1||@b|Crawl-delay: 2|", "block all /a", "@*|Allow: /|Disallow: /a|@a|Crawl-delay: 1|Disallow: /a||@b|Crawl-delay: 2|Disallow: /a|"},
		{"an overlap", "@Googlebot|Disallow: /themes/|", "allow googlebot /*.css$", "@Googlebot|Disallow: /themes/|Allow: /*.css$|Allow: /themes/*.css$|"},
		{"padding", "@*|Allow: /*a*b*c|", "block all /*d$", "@*|Allow: /*a*b*c|# The extra stars match nothing more. They make the rule longer than others, so that it wins.|Disallow: /*****d$|"},
		{"a follower needs no lines", "", "block Googlebot,Applebot", "@Googlebot|Disallow: /|"},
		{"one that ignores * takes nothing", "@*|Disallow: /a|", "block AdsBot-Google /b", "@*|Disallow: /a||@AdsBot-Google|Disallow: /b|"},
		{"escapes", "", "block all /é#x", "@*|Disallow: /%C3%A9%23x|"},
		{"bytes and line ends", "\ufeff# \xe9\r|@*\r|Disallow: /a", "block all /b", "\ufeff# \xe9\r|@*\r|Disallow: /a\r|Disallow: /b\r|"},
		{"UTF-16", "\xff\xfe#\x00", "block all", "#||@*|Disallow: /|"},
		{"already so", "@*|Disallow: /", "block training /a", "@*|Disallow: /"},
	} {
		src := []byte(spellOut.Replace(test.src))
		got, err := test.intent.apply(src)
		if want := spellOut.Replace(test.want); string(got) != want || err != nil {
			t.Errorf("%s: got %v and\n%s\nwant\n%s", test.name, err, got, want)
		} else if err := checkPromise(src, got, test.intent); err != nil {
			t.Errorf("%s: %v", test.name, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	full := "User-agent: *\n#" + strings.Repeat("x", robots.MaxSize-20)
	for _, test := range []struct {
		src    string
		intent intent
		want   string
	}{
		{"", "block all /a\nAllow:/", "line end"},
		{"", "block a\nAllow:/", "not a crawler's name"},
		{"", "block a#b", "not a crawler's name"},
		{"", "block bücher", "not a crawler's name"},
		{"", "block ,", "not a crawler's name"},
		{"", "block all cart", "no path"},
		{"", "block all https://example.com/a", "no path"},
		{"", "block all /a,/b", "bring a mistake"},
		{"User-agent: *\nAllow: /*a*****", "block all /a$", "longer rule"},
		{full, "block all", "500 KiB"},
	} {
		if got, err := test.intent.apply([]byte(test.src)); got != nil || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%q: got %.100q and %v, want %q", test.intent, got, err, test.want)
		}
	}
}

func TestParam(t *testing.T) {
	if got, err := edit.Param("color", "/shop/"); fmt.Sprint(got, err) != "[/shop/*?color= /shop/*&color=] <nil>" {
		t.Errorf("got %q and %v", got, err)
	}
	for _, bad := range [][]string{{""}, {"a=b"}, {"a", "/a$"}} {
		if _, err := edit.Param(bad[0], bad[1:]...); err == nil {
			t.Errorf("%q passed", bad)
		}
	}
}

func TestAddSitemap(t *testing.T) {
	for _, test := range []struct{ src, url, want string }{
		{"", "https://bücher.example/a b.xml", "Sitemap: https://xn--bcher-kva.example/a%20b.xml|"},
		{"@*|Allow: /", "https://a.test/s", "@*|Allow: /||Sitemap: https://a.test/s|"},
		{"Sitemap: https://a.test/1|@*|", "https://a.test/2", "Sitemap: https://a.test/1|Sitemap: https://a.test/2|@*|"},
		{"sitemap:https://a.test/1", "https://a.test/1", "sitemap:https://a.test/1"},
		{"", "/s.xml", ""},
		{"", "https://a.test/\nAllow: /", ""},
		{"", "https://a.test/#a", ""},
		{"", "https://me:secret@a.test/", ""},
	} {
		if got, err := edit.AddSitemap([]byte(spellOut.Replace(test.src)), test.url); string(got) != spellOut.Replace(test.want) || (err != nil) != (test.want == "") {
			t.Errorf("%q: got %q and %v", test.url, got, err)
		}
	}
}

func BenchmarkEdit(b *testing.B) {
	for _, rules := range []int{100, 17_000} {
		src := []byte("User-agent: *\n")
		for i := range rules {
			src = fmt.Appendf(src, "%s: /section/%d/%s\n", []string{"Allow", "Disallow", "Disallow"}[i%3], i, []string{"", "*.pdf$"}[i%10/9])
		}
		for _, intent := range []intent{"block training", "block all /*?color= /*&color=", "allow all /*.css$"} {
			b.Run(fmt.Sprint(rules, "/", strings.Fields(string(intent))[:2]), func(b *testing.B) {
				for b.Loop() {
					if _, err := intent.apply(src); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
