package web

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/robots/robots"
	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/phrase"
	"github.com/robots/robots/lint"
)

// numbered repeats a format that takes one number.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func (a gridAnswer) rowOf(agent string) row {
	return a.Rows[slices.IndexFunc(a.Rows, func(r row) bool { return slices.Contains(r.Agents, agent) })]
}

func TestFindingsAndFix(t *testing.T) {
	c, file := newClient(t, Example), draft{"User-agent: *\nDisallow: /a\nDisallow: /a\nDisallow: b\n"}
	got := ask[findingsAnswer](c, "/findings", file)
	if want := lint.Check([]byte(file.File)); !cmp.Equal(got.Findings, want) || got.Totals[lint.Error] != 1 {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	if fixed := ask[draft](c, "/fix", fixQuestion{file, got.Findings[0].Patch}); !strings.HasSuffix(fixed.File, "/a\nDisallow: /b\n") {
		t.Errorf("the fix gave %q", fixed.File)
	}

	got = ask[findingsAnswer](c, "/findings", draft{"User-agent: *\n" + numbered("line %d of prose\n", 2*mostFindings) + "Disallow: b"})
	if len(got.Findings) != mostFindings || got.Findings[0].Code != lint.NoLeadingSlash || got.Totals[lint.Warning] != 2*mostFindings {
		t.Errorf("got %d findings of %v, the first %+v", len(got.Findings), got.Totals, got.Findings[0])
	}
}

const twoGroups = `User-agent: Googlebot
Disallow: /a
# A remark.

User-agent: *
Disallow: /

User-agent: Googlebot
User-agent: MyBot
Allow: /a/b
Content-Signal: ai-train=no
Sitemap: https://example.com/s.xml`

func TestGrid(t *testing.T) {
	got := ask[gridAnswer](newClient(t, Example), "/grid", gridQuestion{
		draft:  draft{twoGroups},
		URLs:   "https://me:secret@example.com/a?x\nshop\n/a/b\n/a/b\n",
		Agents: []string{"Mozilla/5.0 (compatible; MyBot/2.0)"},
	})
	wantColumns := []column{{"https://example.com/a?x", "/a?x"}, {"/a/b", "/a/b"}}
	if !slices.Equal(got.Columns, wantColumns) || len(got.Refusals) != 1 || !strings.HasPrefix(got.Refusals[0], `"shop" is not judged: the URL must start`) {
		t.Errorf("got columns %v and refusals %q", got.Columns, got.Refusals)
	}
	if want := []string{"line 11: Content-Signal: ai-train=no (for group Googlebot, MyBot)"}; !slices.Equal(got.Preferences, want) {
		t.Errorf("got preferences %q", got.Preferences)
	}
	noMatch, opened := cell{"allowed", "no rule matches the URL", 0}, cell{"allowed", "line 10: Allow: /a/b", 10}
	for agent, want := range map[string]row{
		"Mozilla/5.0 (compatible; MyBot/2.0)": {Purpose: "yours", Name: "MyBot", Group: "own group", Spans: [][2]int{{8, 11}}, Cells: []cell{noMatch, opened}},
		"Applebot":                            {Purpose: "search", Group: "group Googlebot", Spans: [][2]int{{1, 2}, {8, 11}}, Blocked: 1, Cells: []cell{{"blocked", "line 2: Disallow: /a", 2}, opened}},
		"AdsBot-Google":                       {Purpose: "ads", Group: "no group applies", Cells: []cell{noMatch, noMatch}},
	} {
		r := got.rowOf(agent)
		if r.Agents, r.Habits, r.CanBlock = nil, nil, false; !cmp.Equal(r, want) {
			t.Errorf("%s: %s", agent, cmp.Diff(want, r))
		}
	}
}

func TestGridOfTheWholeSite(t *testing.T) {
	got := ask[gridAnswer](newClient(t, Example), "/grid", draft{twoGroups})
	for agent, want := range map[string]cell{
		"Googlebot": {"partly open", "line 2: Disallow: /a and 1 more", 2},
		"*":         {"blocked", "line 6: Disallow: /", 6},
		"MyBot":     {"open", "no rule matches", 0},
	} {
		if cells := got.rowOf(agent).Cells; !slices.Equal(cells, []cell{want}) {
			t.Errorf("%s: got %v, want %v", agent, cells, want)
		}
	}
}

func TestGridPages(t *testing.T) {
	c := newClient(t, Example)
	for _, test := range []struct {
		q              gridQuestion
		matching, page int
		first          string
	}{
		{gridQuestion{Page: 1}, 100, 1, "/p20"},
		{gridQuestion{Page: 99}, 100, 4, "/p80"},
		{gridQuestion{Page: -1}, 100, 0, "/p0"},
		{gridQuestion{Find: "P9"}, 11, 0, "/p9"},
		{gridQuestion{Find: "%70%39%39", Page: 3}, 1, 0, "/p99"},
	} {
		test.q.File, test.q.URLs = "User-agent: *\nDisallow: /p7", numbered("/p%d\n", 100)
		got := ask[gridAnswer](c, "/grid", test.q)
		if got.Total != 100 || got.rowOf("*").Blocked != 11 || got.Matching != test.matching || got.Page != test.page || got.Columns[0].URL != test.first {
			t.Errorf("%+v: got %d matching, page %d and %v", test, got.Matching, got.Page, got.Columns)
		}
	}
}

func TestListOfBlockedURLs(t *testing.T) {
	got := ask[gridAnswer](newClient(t, Example), "/grid", gridQuestion{
		draft: draft{"User-agent: *\nDisallow: /c"}, URLs: "/a/café\n/caf%C3%A9/\n/cart\n/c/CAFÉ", BlockedFor: "Bingbot", Find: "café",
	})
	if want := []blockedURL{{"/caf%C3%A9/", "line 2: Disallow: /c"}, {"/c/CAFÉ", "line 2: Disallow: /c"}}; !slices.Equal(got.Blocked, want) {
		t.Errorf("got %q, want %q", got.Blocked, want)
	}
}

func TestLabelsShowWhatDiffers(t *testing.T) {
	const middle = "/products/summer-collection/hats/red-"
	urls := []string{"https://example.com/en" + middle + "17", "/en" + middle + "18?a", "/de" + middle + "17", "/de" + middle + "18?a", "https://example.com", "/products/"}
	var got []string
	for _, c := range newColumns(urls, []int{0, 1, 2, 3, 4, 5}, true) {
		got = append(got, c.Label)
	}
	if want := []string{"/en/product…hats/red-17", "/en/product…hats/red-18?a", "/de/product…hats/red-17", "/de/product…hats/red-18?a", "https://example.com", "/products/"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestProposals(t *testing.T) {
	c, file := newClient(t, Example), draft{"\uFEFFUser-agent: *\r\nDisallow: /a\r\n"}
	got := ask[proposal](c, "/edit", editQuestion{draft: file, Agents: []string{"Mozilla/5.0 (compatible; MyBot/1)"}, URL: "https://example.com/é*$?a b#c"})
	if want := "User-agent: *\nDisallow: /a\n\nUser-agent: MyBot\nDisallow: /a\nDisallow: /%C3%A9%2A%24?a%20b$\n"; got.Text != want || len(got.Effects) != 2 || got.Effects[0] != "MyBot loses some pages" {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := ask[proposal](c, "/edit", editQuestion{draft: file, Purpose: "training"}); !strings.Contains(fmt.Sprint(got.Effects), "Gemini") {
		t.Errorf("got %q", got.Effects)
	}
	wantRefusal(t, send(c, "/edit", editQuestion{draft: file, Agents: []string{"*"}, URL: "/robots.txt"}), http.StatusBadRequest, "would not change")
	if got := ask[proposal](c, "/fix-all", draft{"User-agent: *\nDisallow: a\nDisalow: /b\n"}); got.Text != "User-agent: *\nDisallow: /a\nDisallow: /b\n" {
		t.Errorf("got %q", got)
	}
}

func TestFixKeepsStrayBytes(t *testing.T) {
	c := newClient(t, Source{Body: []byte("User-agent: *\nDisallow: a # caf\xE9\nDisallow: /\xE9\n")})
	file := draft{c.served.Text}
	findings := ask[findingsAnswer](c, "/findings", file).Findings
	if len(findings) != 2 || findings[1].Code != lint.NotUTF8 {
		t.Fatalf("got %+v", findings)
	}
	if got := ask[draft](c, "/fix", fixQuestion{file, findings[0].Patch}).File; got != "User-agent: *\nDisallow: /a # caf\uF7E9\nDisallow: /\uF7E9\n" {
		t.Errorf("got %+q", got)
	}
}

func TestGridNotes(t *testing.T) {
	c := newClient(t, Source{Response: &lint.Response{URL: "https://a.example/robots.txt", Status: 404}})
	got := ask[gridAnswer](c, "/grid", gridQuestion{draft: draft{numbered("User-agent: bot%d\nDisallow: /\n", mostOtherNames+7)}, URLs: "https://b.example/x", Agents: []string{"GTPBot"}})
	if len(got.Notes) != 3 || !strings.Contains(got.Notes[0], "mean GPTBot?") || !strings.Contains(got.Notes[1], "does not govern 1") || !strings.Contains(got.Notes[2], "leaves out 7 ") || got.Columns[0].Label != "https://b.example/x" {
		t.Errorf("got %q and %v", got.Notes, got.Columns)
	}
	if got.rowOf("*").Blocked != 0 || got.rowOf("bot49").Blocked != 1 {
		t.Errorf("got %+v", got.Rows)
	}
}

// FuzzGrid holds every cell to the matcher's verdict for every crawler of its row.
func FuzzGrid(f *testing.F) {
	f.Add(twoGroups, "/a/b\n/a\n/", "MyBot")
	f.Add("User-agent: *, AdsBot-Google\nDisallow: /\nUser-agent: foo\nAllow: /*b$", "URL,Date\n/b,2027-01-02", "Foo/1.0 (Bar)")
	f.Fuzz(func(t *testing.T, text, urls, own string) {
		got, err := Example.grid(gridQuestion{draft: draft{text}, URLs: urls, Agents: []string{own}})
		if err != nil || strings.Contains(urls, "@") {
			t.Skip("it is refused, or a column hides a part of its URL")
		}
		file := robots.ParseBytes(withoutStandIns(text))
		for _, r := range got.Rows {
			for _, name := range r.Agents {
				c := audit.NewCrawler(name)
				if r.Purpose == audit.UnknownPurpose {
					c = audit.LiteralCrawler(name)
				}
				for i, column := range got.Columns {
					if d := c.Group(file).Explain(column.URL); d.Allowed != (r.Cells[i].Verdict == "allowed") || d.Rule.Line != r.Cells[i].Line {
						t.Fatalf("%q, %q: got %v, want %v", name, column.URL, r.Cells[i], d)
					}
				}
			}
		}
	})
}

func TestAddAgents(t *testing.T) {
	c := newClient(t, Example)
	for typed, want := range map[string][]string{
		" A, b,":                   {"B", "A"},
		"GPTBot claudebot":         {"B", "GPTBot", "ClaudeBot"},
		"Foo/1.0 (KHTML, like it)": {"B", "Foo/1.0 (KHTML, like it)"},
	} {
		if got := ask[[]string](c, "/agents", agentsQuestion{[]string{"B"}, typed}); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
	for typed, reason := range map[string]string{
		" ":                                 "names no crawler",
		"GPTBot\u200B":                      "an invisible character",
		"User-agent: A":                     "without quotes or a key",
		"Mozilla/5.0 (X11) Firefox/1":       "a browser's header",
		numbered("bot%d,", maxOwnAgents+1):  "50 crawlers at most",
		strings.Repeat("a", maxAgentSize+1): "1024 bytes at most",
	} {
		wantRefusal(t, send(c, "/agents", agentsQuestion{Typed: typed}), http.StatusBadRequest, reason)
	}
}

func TestChanges(t *testing.T) {
	c := newClient(t, Example)
	changesTo := func(file, urls string, own ...string) changesAnswer {
		return ask[changesAnswer](c, "/changes", changesQuestion{draft{file}, "User-agent: GPTBot\nDisallow: /a\n", urls, own})
	}
	if got := changesTo("# Tidied.\nUser-agent: gptbot\nDisallow: /a*", ""); got.Passages != nil {
		t.Errorf("got %+v for the same rules", got)
	}
	if got := changesTo("User-agent: *\nDisallow: /", "", "MyBot/1.0"); !strings.HasPrefix(got.Passages[0].Headline, "MyBot, Googlebot and ") {
		t.Errorf("got %+v", got.Passages)
	}
	got := changesTo("User-agent: GPTBot\nDisallow: /a\nDisallow: /b", numbered("/b%d\n", 100)+"half-typed\n")
	want := []phrase.Item{{Now: "blocked", Text: "/b", Grounds: []string{"old: no rule matches", "new: Disallow: /b (line 3)"}}}
	if len(got.Passages) != 1 || got.Passages[0].Headline != "GPTBot loses some pages" || !cmp.Equal(got.Passages[0].Items, want) {
		t.Errorf("got %+v", got.Passages)
	}
	if len(got.Shifts) != 1 || got.Shifts[0].Rules[0].Count != 100 || len(got.Shifts[0].Rules[0].URLs) != mostExamples {
		t.Errorf("got %+v", got)
	}
	got = changesTo("User-agent: GPTBot\nDisallow: /a\n"+numbered("Disallow: /b%d/\n", 100), "")
	if got.Passages[0].More != 100-mostItems {
		t.Errorf("got %+v", got)
	}
	got = changesTo(numbered("User-agent: b%d\nDisallow: /%[1]d/\n", 100), numbered("/%d/\n", 100))
	if got.More != 101-mostPassages || got.MoreShifts != 100-mostPassages {
		t.Errorf("%d passages and %d shifts are left out", got.More, got.MoreShifts)
	}
}

// BenchmarkAnswers times the three questions that follow a keystroke.
func BenchmarkAnswers(b *testing.B) {
	for _, size := range []struct {
		name, file string
		urls       int
	}{
		{"ordinary", numbered("Disallow: /p/%d/\n", 100), 20},
		{"rules", numbered("Disallow: /p/%d/\n", 26_000), 10_000},
		{"groups", numbered("Disallow: /p/%d/\nUser-agent: bot%[1]d\n", 13_000), 10_000},
	} {
		c := newClient(b, Source{Body: []byte("User-agent: *\n" + size.file)})
		q := changesQuestion{draft: draft{"User-agent: *\nDisallow: /new\n" + size.file}, Start: "User-agent: *\n" + size.file, URLs: numbered("https://example.com/p/%d/a\n", size.urls)}
		for _, path := range []string{"/findings", "/grid", "/changes"} {
			b.Run(size.name+path, func(b *testing.B) {
				for b.Loop() {
					if w := send(c, path, q); w.Code != http.StatusOK {
						b.Fatal(w.Body)
					}
				}
			})
		}
	}
}
