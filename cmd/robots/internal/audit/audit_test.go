package audit

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots/internal/outline"
)

func parse(text string) *outline.Outline { return outline.New([]byte(text), outline.NewBudget()) }

const Open, PartlyOpen, Blocked = outline.Open, outline.PartlyOpen, outline.Blocked

func TestReach(t *testing.T) {
	for rules, want := range map[string]outline.Reach{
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
	if testing.Short() {
		t.Skip("it runs up to the limit")
	}
	var shared, own strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&shared, "User-agent: b%d\n", i)
		fmt.Fprintf(&own, "Disallow: /%d\n", i)
	}
	f := parse(shared.String() + own.String() + strings.ReplaceAll(shared.String(), "\n", "\nAllow: /x\n"))
	if _, err := Audit(f, Everyone(f), []string{"/"}); err != errTooMuchWork {
		t.Errorf("got %v", err)
	}
	if _, err := CompareURLs(f, parse(""), Everyone(f), []string{"/"}); err != errTooMuchWork {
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
	before := parse(groups.String())
	shifts, err := CompareURLs(before, parse("User-agent: b7\nDisallow: /8/\n"+groups.String()), Everyone(before), urls)
	if err != nil || len(shifts) != 1 || fmt.Sprint(shifts[0].Agents, URLsOf(shifts[0].Lost), shifts[0].Gained) != "[b7] [/8/] []" {
		t.Errorf("got %v, %v", shifts, err)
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
		f := parse(string(src))
		who := Everyone(f)
		entries, err := Audit(f, who, nil)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for i, e := range entries {
			if g := who[i].Group(f.File); e.Site.Reach != PartlyOpen && g.Allowed("/") != (e.Site.Reach == Open) || e.Site.Rules != len(slices.Collect(g.Rules())) {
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
				f := parse(string(text))
				if _, err := Audit(f, Everyone(f), urls); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkAuditOfWildcardPreferences(b *testing.B) {
	for _, lines := range []int{1200, 12_000} {
		text := []byte("User-agent: *\n")
		for i := range lines {
			text = fmt.Appendf(text, "Content-Usage: /*a*%d train-ai=n\n", i)
		}
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			for b.Loop() {
				f := parse(string(text))
				if entries, err := Audit(f, Everyone(f), nil); err != nil || len(entries[0].Preferences) != lines {
					b.Fatal(err)
				}
			}
		})
	}
}
