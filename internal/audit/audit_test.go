package audit

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
)

func parse(text string) *robots.File { return robots.ParseBytes([]byte(text)) }

func TestReach(t *testing.T) {
	for rules, want := range map[string]Reach{
		"":                                 Open,
		"Disallow: admin":                  Open,
		"Disallow: /\nAllow: /":            Open,
		"Disallow: /a\nAllow: /a*":         Open,
		"Disallow: //":                     PartlyOpen,
		"Disallow: /$":                     PartlyOpen,
		"Disallow: /*.pdf$":                PartlyOpen,
		"Disallow: /\nAllow: /$":           PartlyOpen,
		"Disallow: /a\nAllow: /a$":         PartlyOpen,
		"Disallow: /":                      Blocked,
		"Disallow: *":                      Blocked,
		"Disallow: /*\nAllow: /":           Blocked,
		"Disallow: /\nAllow: /robots.txt$": Blocked,
	} {
		entries, err := Audit(parse("User-agent: *\n"+rules), []Crawler{NewCrawler("Bot")}, nil)
		if err != nil || entries[0].Site.Reach != want || want != Open && entries[0].Site.Line == 0 {
			t.Errorf("%q: got %+v, %v; want %s", rules, entries, err, want)
		}
	}
}

func TestOneLineNamesEveryoneAndACrawler(t *testing.T) {
	entries, err := Audit(parse("User-agent: *, AdsBot-Google\nDisallow: /"), []Crawler{NewCrawler("AdsBot-Google"), NewCrawler("APIs-Google")}, []string{"/"})
	if err != nil || entries[0].Verdicts[0].Allowed || !entries[1].Verdicts[0].Allowed {
		t.Errorf("got %+v, %v", entries, err)
	}
}

func TestTooMuchWork(t *testing.T) {
	var shared, own strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&shared, "User-agent: b%d\n", i)
		fmt.Fprintf(&own, "Disallow: /%d\n", i)
	}
	f := parse(shared.String() + own.String() + strings.ReplaceAll(shared.String(), "\n", "\nAllow: /x\n"))
	if _, err := Audit(f, Everyone(f), []string{"/"}); err != errTooMuchWork {
		t.Errorf("got %v", err)
	}
	if _, err := CompareURLs(f, parse(""), []string{"/"}); err != errTooMuchWork {
		t.Errorf("comparing: got %v", err)
	}
}

func TestCompareURLsPassesOverUnchangedGroups(t *testing.T) {
	var groups strings.Builder
	urls := make([]string, 3000)
	for i := range urls {
		fmt.Fprintf(&groups, "User-agent: b%d\nDisallow: /%[1]d/\n", i)
		urls[i] = fmt.Sprintf("/%d/", i)
	}
	shifts, err := CompareURLs(parse(groups.String()), parse("User-agent: b7\nDisallow: /8/\n"+groups.String()), urls)
	if want := []Shift{{Agents: []string{"b7"}, Lost: []string{"/8/"}}}; err != nil || !reflect.DeepEqual(shifts, want) {
		t.Errorf("got %v, %v; want %v", shifts, err, want)
	}
}

func TestOtherSites(t *testing.T) {
	urls := []string{"/a", "https://a.example/", "https://A.example:443/b", "http://a.example/", "https://b.example/"}
	for home, want := range map[string]string{
		"robots.txt":                   "https://a.example/robots.txt does not govern 2 ",
		"https://b.example/robots.txt": "https://b.example/robots.txt does not govern 3 ",
	} {
		if got := OtherSites(home, urls); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q first", home, got, want)
		}
	}
	if got := OtherSites("robots.txt", urls[:3]); got != "" {
		t.Errorf("one site: got %q", got)
	}
}

// checkBan holds the lines for a file to the matcher, apart from their own proof.
func checkBan(t *testing.T, name string, src []byte) {
	lines, err := BanTraining(src)
	if err != nil {
		t.Errorf("%s: %v", name, err)
		return
	}
	before, after := robots.ParseBytes(src), parse(string(src)+strings.Join(lines, "\n"))
	for known := range crawlers.All() {
		was, is := slices.Collect(known.Group(before).Rules()), known.Group(after)
		if !known.Serves(crawlers.Training) {
			if !slices.Equal(was, slices.Collect(is.Rules())) {
				t.Errorf("%s: the rules for %s change", name, known.Token)
			}
			continue
		}
		for _, rule := range append(was, robots.Rule{Pattern: "/"}) {
			if d := is.Explain(withoutWildcards.Replace(rule.Canonical())); d.Allowed && d.Reason != robots.RobotsTxt {
				t.Errorf("%s: %s gets past %v", name, known.Token, rule)
			}
		}
	}
}

func TestBanTraining(t *testing.T) {
	for _, text := range []string{
		"",
		"User-agent: Bingbot\nCrawl-delay: 1",
		"User-agent: *\nSitemap: /a.xml\n",
		"User-agent: GPTBot\nUser-agent: Googlebot\nAllow: /\nAllow: /a$\nAllow: /é**b",
	} {
		checkBan(t, text, []byte(text))
	}
	if _, err := BanTraining([]byte(strings.Repeat("\n", robots.MaxSize-10))); err == nil {
		t.Error("got lines that crawlers would not read")
	}
}

func TestRealFiles(t *testing.T) {
	shared := os.Getenv("ROBOTS_SHARED")
	if shared == "" {
		t.Skip("ROBOTS_SHARED is not set")
	}
	names, err := filepath.Glob(filepath.Join(shared, "corpus", "files", "*"))
	if err != nil || len(names) == 0 {
		t.Fatal("no files", err)
	}
	for _, name := range names {
		src, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if len(src) < robots.MaxSize {
			checkBan(t, name, src)
		}
		f := robots.ParseBytes(src)
		who := Everyone(f)
		entries, err := Audit(f, who, nil)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for i, e := range entries {
			if g := who[i].Group(f); e.Site.Reach != PartlyOpen && g.Allowed("/") != (e.Site.Reach == Open) || e.Site.Rules != len(slices.Collect(g.Rules())) {
				t.Errorf("%s: %+v", name, e)
			}
		}
	}
}

func BenchmarkAudit(b *testing.B) {
	for _, size := range []struct{ rules, urls int }{{20, 0}, {20, 10}, {20_000, 0}, {20_000, 10_000}} {
		text, urls := []byte("User-agent: GPTBot\nDisallow: /\nUser-agent: *\n"), make([]string, size.urls)
		for i := range size.rules {
			text = fmt.Appendf(text, "Disallow: /p/%d/\n", i)
		}
		for i := range urls {
			urls[i] = fmt.Sprintf("/p/%d/a", 3*i)
		}
		b.Run(fmt.Sprintf("%d-rules/%d-urls", size.rules, size.urls), func(b *testing.B) {
			for b.Loop() {
				f := robots.ParseBytes(text)
				if _, err := Audit(f, Everyone(f), urls); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
