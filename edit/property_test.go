package edit_test

// The promise is held against the matcher itself, and not against the model that proved it.

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/ext"
	"github.com/robots/robots/internal/outline"
	"github.com/robots/robots/lint"
)

var fillStars = strings.NewReplacer("*", "x", "$", "")

// probes returns URLs that meet the patterns and some of the file's rules, alone and in pairs.
func probes(file *robots.File, patterns []string) (urls []string) {
	own := []string{"/", "/other"}
	for _, pattern := range patterns {
		own = append(own, "/"+strings.TrimPrefix(fillStars.Replace(pattern), "/"))
	}
	urls = slices.Clone(own)
	for d := range file.Directives() {
		if path := fillStars.Replace(d.Value); (d.Kind == robots.KindAllow || d.Kind == robots.KindDisallow) && len(urls) < 150 {
			for _, other := range own {
				urls = append(urls, path+other[1:], other+strings.TrimPrefix(path, "/"))
			}
		}
	}
	return slices.DeleteFunc(urls, func(url string) bool {
		return !strings.HasPrefix(url, "/") || strings.HasPrefix(url, "//") || strings.Contains(url, "/.") || url == "/robots.txt"
	})
}

func checkPromise(src, edited []byte, i intent) error {
	allow, who, patterns := i.parts()
	var rules []robots.Rule
	for _, pattern := range patterns {
		rules = append(rules, robots.Rule{Pattern: pattern})
	}
	if rules == nil {
		rules = []robots.Rule{{Pattern: "/"}}
	}
	before, after, inside := robots.ParseBytes(src), robots.ParseBytes(edited), robots.NewGroup(rules)
	urls := probes(before, patterns)
	names := slices.Concat([]string{"UnnamedBot", "Googlebot", "Applebot", "AdsBot-Google", "GPTBot", "Bingbot"}, who.Names)
	for _, value := range before.Agents()[:min(len(before.Agents()), 8)] {
		names = append(names, outline.Names(value)...)
	}
	isTarget := func(name string) bool {
		return outline.Known(name).Serves(who.Purposes) || slices.ContainsFunc(who.Names, func(own string) bool { return strings.EqualFold(own, name) })
	}
	for _, name := range names {
		crawler := outline.Known(name)
		was, is := crawler.Group(before), crawler.Group(after)
		isEdited := isTarget(name) || isTarget(is.Agent()) || who.All && (is.Agent() != "" || !crawler.Has(crawlers.IgnoresEveryone))
		oldDelay, hadDelay := was.CrawlDelay()
		if delay, hasDelay := is.CrawlDelay(); delay != oldDelay || hasDelay != hadDelay {
			return fmt.Errorf("the delay for %s changed", name)
		}
		oldPreferences, preferences := ext.NewPreferences(before, crawler.Agents()...), ext.NewPreferences(after, crawler.Agents()...)
		for _, url := range urls {
			want := was.Explain(url)
			if want.Reason.Refused() {
				continue
			} else if isEdited && !inside.Allowed(url) {
				want.Allowed = allow
			}
			if is.Allowed(url) != want.Allowed {
				return fmt.Errorf("%s gets %v for %s", name, is.Explain(url), url)
			}
			old, _ := oldPreferences.Ask(ext.Training, url, nil)
			now, _ := preferences.Ask(ext.Training, url, nil)
			if old.Answer != now.Answer && was.Allowed(url) == want.Allowed && !crawler.Has(crawlers.IgnoresEveryone) {
				return fmt.Errorf("the preference for %s at %s changed", name, url)
			}
		}
	}
	if again, err := i.apply(edited); !bytes.Equal(again, edited) {
		return fmt.Errorf("the same edit again gives %v and\n%s", err, again)
	}
	if !slices.Equal(before.Sitemaps(), after.Sitemaps()) || bytes.Count(edited, []byte("#")) < bytes.Count(src, []byte("#")) {
		return errors.New("a sitemap or a comment was lost")
	}
	for _, f := range lint.Errors(edited) {
		if f.Code != lint.BlocksEverything && !slices.ContainsFunc(lint.Errors(src), func(old lint.Finding) bool { return old.Code == f.Code }) {
			return fmt.Errorf("it brings %+v", f)
		}
	}
	return nil
}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func TestPromiseOnGeneratedFiles(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pattern := func() string {
		return pick(r, "/", "/a", "/a/", "/a/b", "/ab", "/*b", "*/b", "/*.css$", "/a$", "/a*b*c", "/*?c=", "/a?c=/", "/*")
	}
	files := 3000
	if testing.Short() {
		files = 200
	}
	refused := 0
	for range files {
		var src []byte
		for range r.IntN(12) {
			switch r.IntN(7) {
			case 0, 1:
				src = append(src, "User-agent: "+pick(r, "*", "*", "a", "b", "a, b", "a Pro", "Googlebot", "GPTBot", "AdsBot-Google")...)
			case 2:
				src = append(src, pick(r, "", "# note", "Disallow:", "Crawl-delay: 1", "Crawl-delay: 2 # slow", "Content-Signal: ai-train=no", "Content-Usage: /a train-ai=y", "Sitemap: https://a.test/s")...)
			default:
				src = append(src, pick(r, "Allow: ", "Disallow: ")+pattern()...)
			}
			src = append(src, '\n')
		}
		i := intent(pick(r, "allow ", "block ") + pick(r, "all", "*", "a", "a,b", "Googlebot", "Applebot", "training") + pick(r, "", " "+pattern(), " "+pattern()+" "+pattern()))
		if edited, err := i.apply(src); err != nil {
			refused++
		} else if err := checkPromise(src, edited, i); err != nil {
			t.Fatalf("%s: %v\n%s\nbecame\n%s", i, err, src, edited)
		}
	}
	if t.Logf("%d of %d were refused", refused, files); refused > files/20 {
		t.Fail()
	}
}

func TestPromiseOnRealFiles(t *testing.T) {
	shared := os.Getenv("ROBOTS_SHARED")
	if shared == "" || testing.Short() {
		t.Skip("ROBOTS_SHARED is not set, or the tests are to be short")
	}
	intents := []intent{"block training", "block all /cart/ /checkout/", "block all /*?color= /*&color=", "allow Googlebot /*.css$", "allow search", "block GPTBot,Bingbot /private/"}
	paths, _ := filepath.Glob(filepath.Join(shared, "corpus", "files", "*"))
	edits, refused, padded := 0, 0, 0
	for n, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for k, i := range intents {
			if os.Getenv("ROBOTS_ALL_EDITS") == "" && k != n%len(intents) {
				continue
			}
			edits++
			if edited, err := i.apply(src); err != nil {
				refused++
				t.Logf("%s, %s: %v", filepath.Base(path), i, err)
			} else if err := checkPromise(src, edited, i); err != nil {
				t.Errorf("%s, %s: %v", filepath.Base(path), i, err)
			} else if bytes.Contains(edited, []byte("extra stars")) {
				padded++
			}
		}
	}
	if t.Logf("of %d edits, %d were refused and %d padded", edits, refused, padded); edits == 0 || refused > edits/100 {
		t.Fail()
	}
}

func FuzzEdit(f *testing.F) {
	f.Add([]byte("User-agent: a\nCrawl-delay: 1\nUser-agent: *\nAllow: /*a\n"), "/b", true)
	f.Fuzz(func(t *testing.T, src []byte, path string, allow bool) {
		i := intent(map[bool]string{true: "allow", false: "block"}[allow] + " a,Googlebot " + path)
		if edited, err := i.apply(src); err == nil && utf8.Valid(src) {
			if err := checkPromise(src, edited, i); err != nil {
				t.Errorf("%v\n%s", err, edited)
			}
		}
	})
}
