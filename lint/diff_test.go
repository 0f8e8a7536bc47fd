package lint

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
)

func TestDiffSame(t *testing.T) {
	for name, files := range map[string][2]string{
		"reordered":       {star + "Allow: /*.js\nDisallow: /a*b", star + "Disallow: /a*b\nAllow: /*.js"},
		"normalised":      {star + "Disallow: /café/%7e", "user agent: *\r\nDISALOW /caf%c3%a9/~* # same"},
		"redundant":       {star + "Disallow: /a", star + "Disallow: /a\nDisallow: /a/*.pdf$\nAllow: /b"},
		"under wildcards": {star + "Disallow: /*.pdf", star + "Disallow: /*.pdf\nDisallow: /a/*/b.pdf$"},
		"regrouped":       {"User-agent: a\nUser-agent: b\nDisallow: /", "User-agent: B/1\nDisallow: /\nUser-agent: a\nDisallow: /"},
		"list split":      {"User-agent: a, b\u2011c\nDisallow: /", "User-agent: a\nUser-agent: b-c\nDisallow: /"},
		"named as before": {star + "Disallow: /a", star + "User-agent: a\nDisallow: /a"},
		"always allowed":  {star, star + "Disallow: /robots.txt$"},
		"never matching":  {"", star + "Disallow: a\nDisallow:"},
		"sitemap order":   {"Sitemap: a\nSitemap: b", "Sitemap: b\nSitemap: a\nSitemap: a"},
		"delay spelling":  {star + "Crawl-delay: 1", star + "Crawl-delay: 1.0"},
	} {
		if report := Diff([]byte(files[0]), []byte(files[1])); !report.Same() {
			t.Errorf("%s: %+v", name, report)
		}
	}
}

func TestDiffExamples(t *testing.T) {
	var crowded strings.Builder
	for _, c := range "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_~.!'()*$@&=+,;:/?%" {
		fmt.Fprintf(&crowded, "Allow: /a%s\n", strings.NewReplacer("*", "%2A", "$", "%24").Replace(string(c)))
	}
	crowded.WriteString("Allow: /a$\n")
	for _, test := range []struct {
		name, before, after string
		want                []string
	}{
		{"anchor dropped", "Disallow: /a$", "Disallow: /a", []string{"/ax"}},
		{"star adds length", "Allow: /\nDisallow: /", "Allow: /\nDisallow: /*", []string{"/"}},
		{"robots.txt", "", "Disallow: /robots.txt", []string{"/robots.txtx"}},
		{"double slash", "", "Disallow: //a", []string{"https://example.com//a"}},
		{"dot files", "", "Disallow: /.\nAllow: /.$", []string{"/.x"}},
		{"a pair of wildcards", "Disallow: /*.pdf\nAllow: /a*b", "Disallow: /*.pdf\nAllow: /a***b", []string{"/ax.pdfxb"}},
		{"escaped query", "Disallow: /*/s", "Disallow: /*/s\nDisallow: /*/s?q", []string{"/?%2Fs?q"}},
		{"every byte taken", crowded.String(), crowded.String() + "Disallow: /a", nil},
		{"one byte left", "", strings.Replace(crowded.String(), "/a;", "/a;$", 1) + "Disallow: /a", []string{"/a;x"}},
	} {
		report := Diff([]byte(star+test.before), []byte(star+test.after))
		var got []string
		for _, access := range report.Access {
			for _, c := range access.Changes {
				got = append(got, c.URL)
			}
		}
		if !slices.Equal(got, test.want) || report.Same() != (test.want == nil) {
			t.Errorf("%s: got %+v, want %q", test.name, report, test.want)
		}
	}
}

func TestDiffFollowsFallbacks(t *testing.T) {
	const before = "User-agent: Googlebot\nDisallow: /private\n"
	want := &Report{Access: []Access{{
		Agents:  []string{"Googlebot-Image"},
		Changes: []Change{{URL: "/private", Allowed: true, Old: Citation{"Disallow: /private", []int{2}}}},
	}}}
	if diff := cmp.Diff(want, Diff([]byte(before), []byte(before+"User-agent: Googlebot-Image\nDisallow:"))); diff != "" {
		t.Error(diff)
	}
}

func TestDiffAdmitsDoubt(t *testing.T) {
	// Any example of this rule is longer than the matcher takes.
	const before = star
	long := "Disallow: /" + strings.Repeat("c", robots.MaxURLSize)
	want := &Report{Access: []Access{{Agents: []string{"*"}, Unproven: []Edit{{true, Citation{long, []int{2}}}}}}}
	if diff := cmp.Diff(want, Diff([]byte(before), []byte(before+long)), cmpopts.IgnoreFields(Access{}, "Except")); diff != "" {
		t.Error(diff)
	}
}

func hostile(t *testing.T, name string) []byte {
	t.Helper()
	if testing.Short() {
		t.Skip("reads 500 KiB files")
	}
	for _, file := range hostileFiles {
		if file.name == name {
			return []byte(file.make())
		}
	}
	t.Fatalf("no file %q", name)
	return nil
}

func TestPlainRulesFitTheBudget(t *testing.T) {
	skipUnderRace(t)
	src := hostile(t, "dense rules")
	report := Diff(src, bytes.ReplaceAll(src, []byte("/z"), []byte("/y")))
	if want := 2 * strings.Count(string(src), "Allow"); report.Unfinished != nil || len(report.Access[0].Changes) != want {
		t.Errorf("got %d changes, want %d; unfinished: %q", len(report.Access[0].Changes), want, report.Unfinished)
	}
}

func TestListsFitTheBudget(t *testing.T) {
	skipUnderRace(t)
	for name, want := range map[string]int{"listed names": 100_000, "one name listed": 1} {
		src := hostile(t, name)
		report := Diff(src, bytes.Replace(src, []byte("/z"), []byte("/y"), 1))
		if report.Unfinished != nil || len(report.Access) != 1 || len(report.Access[0].Agents) != want {
			t.Errorf("%s: Diff does not list %d agents, or did not finish", name, want)
		}
		if slices.ContainsFunc(Check(src), func(f Finding) bool { return f.Code == Incomplete }) {
			t.Errorf("%s: Check did not finish", name)
		}
	}
}

func TestDiffListsEachName(t *testing.T) {
	for value, want := range map[string][]string{
		"a, B/1, c d":       {"a", "B", "c d"},
		"Example\u2011User": {"Example-User"},
		"Mozilla/5.0 (KHTML, like Gecko; compatible; FooBot/1.2)": {"FooBot"},
	} {
		report := Diff(nil, []byte("User-agent: "+value+"\nDisallow: /"))
		if len(report.Access) != 1 || !slices.Equal(report.Access[0].Agents, want) {
			t.Errorf("%q: got %+v, want %q", value, report, want)
		}
	}
}

func TestRunningOutIsReported(t *testing.T) {
	skipUnderRace(t)
	for _, name := range []string{"long wildcards", "many words"} {
		src := hostile(t, name)
		if !slices.ContainsFunc(Check(src), func(f Finding) bool { return f.Code == Incomplete }) {
			t.Errorf("%s: Check does not say that it stopped", name)
		}
		report := Diff(src, edited(src))
		if !slices.Contains(report.Unfinished, "*") || !cmp.Equal(report, Diff(src, edited(src))) {
			t.Errorf("%s: Diff does not say that it stopped, or varies", name)
		}
		if err := confirm(src, edited(src), report); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzDiff(f *testing.F) {
	f.Add("Disallow: /a*b\nAllow: /a", "Disallow: /*?/$\nUser-agent: a b\nAllow: */%2A", "a", "/a?%2F")
	f.Add("Disallow: /a\nAllow: /*%2F", "Disallow: /a\nDisallow: /a?/\nAllow: /*%2F", "b", "/a?%2F")
	f.Fuzz(func(t *testing.T, oldRules, newRules, agent, url string) {
		before, after := []byte(star+oldRules), []byte(star+newRules)
		report := Diff(before, after)
		if err := confirm(before, after, report); err != nil {
			t.Error(err)
		}
		// Diff speaks of names. A header, like fallbacks, may go by one name in each file.
		isName := utf8.ValidString(agent) && !strings.ContainsAny(agent, "/();,*")
		if isName && report.Same() && robots.ParseBytes(before).Group(agent).Allowed(url) != robots.ParseBytes(after).Group(agent).Allowed(url) {
			t.Error("called the same")
		}
	})
}

// TestDiffOfKnownCrawlers holds what Diff says of each known crawler, by name or
// through "*", to the verdicts that the table gives.
func TestDiffOfKnownCrawlers(t *testing.T) {
	skipUnderRace(t)
	r := rand.New(rand.NewPCG(5, 6))
	file := func() (text []byte) {
		for range r.IntN(4) {
			name := pick(r, "*", "Googlebot", "Googlebot-Image", "Googlebot Pro", "Yandex", "YandexBot", "Applebot", "AdsBot-Google", "*, AdsBot-Google")
			text = fmt.Appendf(text, "User-agent: %s\nDisallow: %s\n", name, pick(r, "", "/a", "/b"))
		}
		return text
	}
	for range propertyRuns() {
		before, after := file(), file()
		report := Diff(before, after)
		for c := range crawlers.All() {
			isIt := func(name string) bool { return name == c.Token }
			named := func(src []byte) bool { return robots.ParseBytes(src).Group(c.Token).Agent() == c.Token }
			var got, want []string
			for _, a := range report.Access {
				if slices.ContainsFunc(a.Agents, isIt) || a.Agents[0] == "*" && !slices.ContainsFunc(a.Except, isIt) && !named(before) && !named(after) {
					for _, change := range a.Changes {
						got = append(got, fmt.Sprint(change.URL, change.Allowed))
					}
				}
			}
			was, is := c.Group(robots.ParseBytes(before)), c.Group(robots.ParseBytes(after))
			for _, url := range []string{"/a", "/b"} {
				if was.Allowed(url) != is.Allowed(url) {
					want = append(want, fmt.Sprint(url, is.Allowed(url)))
				}
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Fatalf("%s: got %q, want %q\n%s\n%s", c.Token, got, want, before, after)
			}
		}
	}
}

func TestDiffRecords(t *testing.T) {
	const split = "User-agent: a\nCrawl-delay: 1\nUser-agent: b\n"
	for _, test := range []struct{ before, after, want string }{
		{star + "Content-Signal: search=yes, ai-train=no", star + "content-signal: ai-train=no,search=yes", ""},
		{"Host: a\n" + star, star + "Host: a", ""},
		{"Host: a", "Host: b", "[] -1 +1"},
		{star + "Content-Signal: ai-train=no", star + "Content-Signal: ai-train=yes", "[*] -1 +1"},
		{star + "Content-Usage: /a train-ai=n", star + "Content-Usage: /b train-ai=n", "[*] -1 +1"},
		{star + "Request-rate: 1/5", star + "Request-rate: 1/5\nAllow: /\nUser-agent: a\nAllow: /", "[a] -1 +0"},
		{split, split + "Content-Signal: ai-train=no", "[a b] -0 +1"},
		{split, split + "Content-Signal: ai-train=yes", "[b] -0 +1"},
	} {
		report, got := Diff([]byte(test.before), []byte(test.after)), ""
		for _, c := range report.Records {
			got += fmt.Sprintf("%v -%d +%d", c.Agents, len(c.Removed), len(c.Added))
		}
		if got != test.want || report.Same() != (got == "") {
			t.Errorf("%q to %q: got %q, want %q", test.before, test.after, got, test.want)
		}
	}
}
