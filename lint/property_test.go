package lint

// Diff and Check are held against brute force: every short URL over a tiny
// alphabet, put to the matcher.

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/outline"
)

// A world is the parts that random rules and all URLs are made of.
type world struct {
	name      string
	rule, url []string
	depth     int
	exact     bool // no rule has an inner wildcard or a dot segment
}

var worlds = []world{
	{"plain", []string{"a", "b", "/"}, []string{"a", "b", "/", "c"}, 4, true},
	{"plain query", []string{"?", "/", "%2F", "a"}, []string{"?", "/", "%2F", "a", "c"}, 4, true},
	{"wildcards", []string{"a", "b", "/", "*"}, []string{"a", "b", "/", "c"}, 5, false},
	{"wildcard query", []string{"?", "/", "%2F", "*"}, []string{"?", "/", "%2F", "c"}, 5, false},
	{"dots", []string{"a", ".", "/", "*"}, []string{"a", ".", "/"}, 6, false},
	{"escapes", []string{"%", "%36", "1", "%2A", "*", "$"}, []string{"%", "%36", "1", "*", "$"}, 4, false},
}

func (w world) urls() []string {
	all := []string{"https://example.com/"}
	for from, depth := 0, 0; depth < w.depth; depth++ {
		shorter := all[from:]
		from = len(all)
		for _, url := range shorter {
			for _, part := range w.url {
				all = append(all, url+part)
			}
		}
	}
	return all
}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func (w world) randomRule(r *rand.Rand) string {
	rule := pick(r, "Allow: ", "Disallow: ")
	if w.exact || r.IntN(6) > 0 {
		rule += "/"
	} else {
		rule += "*"
	}
	for range r.IntN(4) {
		rule += pick(r, w.rule...)
	}
	return rule + pick(r, "", "", "", "$", "*", "**")
}

// randomEdit returns a file's lines and those of a small edit of it.
func (w world) randomEdit(r *rand.Rand) (before, after []string) {
	for range 1 + r.IntN(6) {
		before = append(before, w.randomRule(r))
	}
	after = slices.Clone(before)
	for range r.IntN(3) {
		after = append(after, w.randomRule(r))
	}
	r.Shuffle(len(after), func(i, j int) { after[i], after[j] = after[j], after[i] })
	after = after[r.IntN(2):]
	return slices.Insert(before, 0, "User-agent: *"), slices.Insert(after, 0, "User-agent: *")
}

func join(lines []string) []byte { return []byte(strings.Join(lines, "\n")) }

func TestDiffAgainstBruteForce(t *testing.T) {
	skipUnderRace(t)
	for _, w := range worlds {
		t.Run(w.name, func(t *testing.T) {
			r, urls := rand.New(rand.NewPCG(1, 2)), w.urls()
			var same, shown, doubted int
			for range propertyRuns() {
				oldLines, newLines := w.randomEdit(r)
				before, after := join(oldLines), join(newLines)
				report := Diff(before, after)
				if err := confirm(before, after, report); err != nil {
					t.Fatalf("%v\n%s\n\n%s", err, before, after)
				}
				listed := map[[2]int]bool{}
				for _, access := range report.Access {
					for _, c := range access.Changes {
						listed[[2]int{slices.Max(append(c.Old.Lines, 0)), slices.Max(append(c.New.Lines, 0))}] = true
					}
					if w.exact && access.Unproven != nil {
						t.Fatalf("unproven: %v\n%s\n\n%s", access.Unproven, before, after)
					}
				}
				oldGroup, newGroup := robots.ParseBytes(before).Group(), robots.ParseBytes(after).Group()
				for _, url := range urls {
					was, is := oldGroup.Explain(url), newGroup.Explain(url)
					if was.Allowed != is.Allowed && (report.Same() || w.exact && !listed[[2]int{was.Rule.Line, is.Rule.Line}]) {
						t.Fatalf("missed %s: %+v\n%s\n\n%s", url, report, before, after)
					}
				}
				switch {
				case report.Same():
					same++
				case len(listed) > 0:
					shown++
				default:
					doubted++
				}
			}
			// Doubt is always honest, so only this keeps it rare.
			if doubted > propertyRuns()/20 || min(same, shown) < propertyRuns()/10 {
				t.Errorf("%d the same, %d with examples, %d in doubt", same, shown, doubted)
			}
			t.Log(same, shown, doubted)
		})
	}
}

// propertyRuns returns the number of random cases for a property test.
func propertyRuns() int {
	if testing.Short() {
		return 60
	}
	return 600
}

// confirm puts each example of a report to the matcher, for each of its agents.
func confirm(before, after []byte, report *Report) error {
	oldFile, newFile := robots.ParseBytes(before), robots.ParseBytes(after)
	cites := func(c Citation, d robots.Decision) bool {
		return d.Reason == robots.NoMatch && c.Rule == "" || c.Rule == d.Rule.String() && slices.Contains(c.Lines, d.Rule.Line)
	}
	for _, access := range report.Access {
		for _, name := range access.Agents {
			oldGroup, newGroup := oldFile.Group(name), newFile.Group(name)
			if c := outline.Known(name); c.Operator != "" {
				oldGroup, newGroup = c.Group(oldFile), c.Group(newFile)
			}
			for _, c := range access.Changes {
				was, is := oldGroup.Explain(c.URL), newGroup.Explain(c.URL)
				if was.Allowed == c.Allowed || is.Allowed != c.Allowed || !cites(c.Old, was) || !cites(c.New, is) {
					return fmt.Errorf("for %q, %+v is really %+v, then %+v", name, c, was, is)
				}
			}
		}
	}
	return nil
}

func TestDiffAgentsAgainstBruteForce(t *testing.T) {
	skipUnderRace(t)
	r, w := rand.New(rand.NewPCG(3, 4)), worlds[0]
	urls := world{url: w.url, depth: 3}.urls()
	line := func() string {
		switch r.IntN(5) {
		case 0, 1:
			return "User-agent: " + pick(r, "*", "a", "A/1", "b", "a b", "a c", "a.b", "ab", "b*", "",
				"a, b", "b,a c", "*, a", "* , b", "c, *", "a,,b,", "a\u2011b", "c, a-b", "a,\u00a0b",
				"Mozilla/5.0 (compatible; b/1)", "c (Compatible;a\u2013b; a)", "c; a", "c/1, b")
		case 2:
			return "Crawl-delay: " + pick(r, "0", "1", "2", "x")
		}
		return w.randomRule(r)
	}
	for range 5 * propertyRuns() {
		var lines []string
		for range 10 {
			lines = append(lines, line())
		}
		before := join(lines)
		lines[r.IntN(len(lines))] = line()
		after := join(lines)
		report := Diff(before, after)
		if err := errors.Join(confirm(before, after, report), confirmFindings(after, Check(after))); err != nil {
			t.Fatalf("%v\n%s\n\n%s", err, before, after)
		}
		for _, name := range []string{"other", "a", "b", "a b", "a c", "a d", "a.b", "ab", "b*", "c", "a-b", "Mozilla"} {
			was, is := robots.ParseBytes(before).Group(name), robots.ParseBytes(after).Group(name)
			turned := slices.ContainsFunc(urls, func(url string) bool { return was.Allowed(url) != is.Allowed(url) })
			var oldDelay, newDelay Delay
			oldDelay.Wait, oldDelay.Set = was.CrawlDelay()
			newDelay.Wait, newDelay.Set = is.CrawlDelay()
			// The name may be listed as itself, as one that implies it, or as one that obeys the same lines.
			lists := func(agents []string) bool {
				return slices.ContainsFunc(agents, func(agent string) bool {
					return faresAlike(before, agent, name) && faresAlike(after, agent, name) ||
						strings.EqualFold(agent[:1], name[:1]) || name == "Mozilla" && strings.EqualFold(agent, "b")
				})
			}
			if turned && !slices.ContainsFunc(report.Access, func(a Access) bool { return lists(a.Agents) }) ||
				oldDelay != newDelay && !slices.ContainsFunc(report.Delays, func(d DelayChange) bool {
					return d.Old == oldDelay && d.New == newDelay && lists(d.Agents)
				}) {
				t.Fatalf("missed %q: %+v\n%s\n\n%s", name, report, before, after)
			}
		}
	}
}

func faresAlike(src []byte, a, b string) bool {
	file := robots.ParseBytes(src)
	return slices.Equal(file.AgentLines(a), file.AgentLines(b))
}

func TestNoEffectAgainstBruteForce(t *testing.T) {
	skipUnderRace(t)
	for _, w := range worlds {
		r, urls, found := rand.New(rand.NewPCG(5, 6)), w.urls(), 0
		for range propertyRuns() / 2 {
			lines, _ := w.randomEdit(r)
			src := join(lines)
			idle := map[int]bool{}
			for _, f := range Check(src) {
				if f.Code == NoEffect || f.Code == Overridden {
					idle[f.Line] = true
					found++
				}
			}
			group := robots.ParseBytes(src).Group()
			for _, url := range urls {
				if line := group.Explain(url).Rule.Line; idle[line] {
					t.Fatalf("line %d decides %s\n%s", line, url, src)
				}
			}
		}
		if found == 0 {
			t.Errorf("%s: no rule was found idle", w.name)
		}
	}
}
