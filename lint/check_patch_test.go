package lint

// Each fix and each piece of advice is applied, and Diff must show that access
// changes only as the finding says.

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
)

func TestApply(t *testing.T) {
	patch := Patch{removal(1), insertionAfter(2, "x", "y"), {3, 1, []string{"z"}}, insertionAfter(4, "end")}
	for src, want := range map[string]string{
		"a\nb\nc\nd\n":           "b\nx\ny\nz\nd\nend\n",
		"\ufeffa\r\nb\r\nc\r\nd": "b\r\nx\r\ny\r\nz\r\nd\r\nend\r\n",
		"a\r\xe9\rc\r\r":         "\xe9\rx\ry\rz\r\rend\r",
		"\xff\xfea\x00\n\x00b\x00\n\x00c\x00\n\x00d\x00": "b\nx\ny\nz\nd\nend\n",
	} {
		if got := string(patch.Apply([]byte(src))); got != want {
			t.Errorf("%q: got %q, want %q", src, got, want)
		}
	}
}

func TestNoFixCrossesTheSizeLimit(t *testing.T) {
	const end = "\nUser-agent: Bingbot\nRequest-rate: 1/5"
	src := closed + strings.Repeat("#", robots.MaxSize-len(closed+end)) + end
	if got := Check([]byte(src)); brief(got) != "4 warning reopens" || got[0].Patch != nil {
		t.Errorf("got %+v, want no patch", got)
	}
}

// advice returns the edit that a finding's Advice describes, where it has no Patch.
// The codes that it leaves out advise on the server, or on text that only the owner knows.
func advice(f Finding, d robots.Directive) Patch {
	replace := func(line string) Patch { return Patch{{f.Line, 1, []string{line}}} }
	switch f.Code {
	case BlocksEverything:
		return replace("Disallow: /private/")
	case BlocksAssets:
		return Patch{insertionAfter(f.Line, "Allow: "+f.URL+strings.Repeat("*", len(d.Value)))}
	case Overridden, NoEffect:
		value, anchored := strings.CutSuffix(d.Value, "$")
		if anchored {
			return nil
		}
		return replace(d.Kind.String() + ": " + value + strings.Repeat("*", 100))
	case Fragment:
		return replace(d.Kind.String() + ":")
	case LongDelay:
		if f.Severity == Warning {
			return replace("Crawl-delay: 5")
		}
	case EmptyGroup:
		return Patch{insertionAfter(1<<20, "Disallow: /")}
	}
	return nil
}

// confirmFixes applies the first few fixes of each code, one at a time.
func confirmFixes(src []byte, findings []Finding) error {
	c, tried := newPass(src, nil), map[Code]int{}
	if bytes.IndexByte(src, 0) >= 0 || c.File.Truncated() {
		return nil
	}
	for _, f := range findings {
		if about, _ := Explain(f.Code); about.Topic == AboutFile {
			continue
		}
		d, patch := c.At(f.Line), f.Patch
		if patch == nil {
			patch = advice(f, d)
		}
		if patch == nil || tried[f.Code] == 3 {
			continue
		}
		tried[f.Code]++
		after := patch.Apply(src)
		if err := (fix{c, f, d, patch, after}).confirm(); err != nil {
			return fmt.Errorf("%w\nafter %+v for %+v", err, patch, f)
		}
	}
	return nil
}

type fix struct {
	*pass
	Finding
	d     robots.Directive
	patch Patch
	after []byte
}

func (x fix) confirm() error {
	report, newFile := Diff(x.src, x.after), robots.ParseBytes(x.after)
	for _, access := range report.Access {
		for _, name := range access.Agents {
			for _, change := range access.Changes {
				if !x.mayChange(name, change, newFile) {
					return fmt.Errorf("%s: %+v", name, change)
				}
			}
		}
	}
	for _, delay := range report.Delays {
		if x.Code != LongDelay && x.Code != OutsideGroup && x.Code != MergedGroups && !x.rewritesRecords() && !x.namesAnew(delay.Agents[0], newFile) {
			return fmt.Errorf("%+v", delay)
		}
	}
	if report.RemovedSitemaps != nil && x.d.Kind != robots.KindSitemap {
		return fmt.Errorf("lost %q", report.RemovedSitemaps)
	}
	for _, engine := range enginesAndEveryone {
		if x.Patch != nil && x.File.Group(engine).Allowed("/") && !newFile.Group(engine).Allowed("/") {
			return fmt.Errorf("%s is shut out", engine)
		}
	}
	errorsIn := func(src []byte, code Code) int {
		return len(slices.DeleteFunc(Check(src), func(f Finding) bool { return f.Code != code || f.Severity != Error }))
	}
	for _, f := range Check(x.after) {
		if x.Patch != nil && f.Severity == Error && errorsIn(x.after, f.Code) > errorsIn(x.src, f.Code) {
			return fmt.Errorf("it leads to %+v", f)
		}
	}
	count := func(src []byte) int {
		return len(slices.DeleteFunc(Check(src, BlankLine, NoEffect), func(f Finding) bool { return f.Code != x.Code || f.Source != x.Source }))
	}
	// A group is noted once, however many blank lines it has.
	if x.Patch != nil && x.Code != BlankLine && count(x.after) >= count(x.src) {
		return errors.New("the finding is still there")
	}
	return nil
}

// rewritesRecords reports whether the fix makes a line into records that it was not read as.
func (x fix) rewritesRecords() bool {
	switch x.Code {
	case JoinedLines, InvisibleCharacter, AgentName, UnknownAgent:
		return true
	}
	return (x.Code == Misspelt || x.Code == MissingColon) && !isStandard(x.d)
}

// namesAnew reports whether the fix moves a preference into the file's first "*" group.
func (x fix) namesAnew(name string, newFile *robots.File) bool {
	return x.Code == MisplacedPreference && x.Everyone().Line == 0 && newFile.Group(name).Agent() == "*"
}

// mayChange reports whether the finding has announced a change.
func (x fix) mayChange(name string, change Change, newFile *robots.File) bool {
	agents := []string{name}
	if known, ok := crawlers.Lookup(name); ok {
		agents = append(agents, known.Fallbacks...)
	}
	obeysGroup := x.For(crawlers.Crawler{Token: name}).Policy.Has(x.d.Group) || x.For(crawlers.Crawler{Token: name, Fallbacks: agents[1:]}).Policy.Has(x.d.Group)
	isInserted := func(c Citation) bool {
		return slices.ContainsFunc(x.patch, func(s Splice) bool {
			return slices.ContainsFunc(slices.Collect(robots.Directives(join(s.Insert))), func(d robots.Directive) bool { return d.Kind.String()+": "+d.Value == c.Rule })
		})
	}
	byThisLine := obeysGroup && (slices.Contains(change.Old.Lines, x.Line) || isInserted(change.New))
	likeEveryone := change.Allowed == newFile.Group().Allowed(change.URL)
	switch x.Code {
	case Reopens:
		return !change.Allowed && likeEveryone && x.For(crawlers.Crawler{Token: name, Fallbacks: agents[1:]}).Policy == x.Lookup(x.Agent).Policy
	case MergedGroups:
		// It obeys "*" now, or only the rules that it has elsewhere.
		return obeysGroup && (likeEveryone || x.For(crawlers.Crawler{Token: name}).Policy.HasRuleOutside(x.d.Group))
	case BlockedSitemap:
		return change.Allowed && change.URL == x.URL
	case OutsideGroup:
		above := x.Above.Lines
		return len(change.New.Lines) == 1 && change.New.Lines[0] <= above[len(above)-1].Line+1 && change.URL != "/" &&
			x.For(crawlers.Crawler{Token: name}) == x.Everyone()
	case RetiredAgent:
		return !change.Allowed && name == x.Agent
	case EmptyGroup:
		return obeysGroup && !change.Allowed
	case BlocksEverything, BlocksAssets, Fragment, NoLeadingSlash, FullURL:
		return byThisLine && (change.URL != "/" || change.Allowed || x.d.Kind == robots.KindAllow)
	case SpaceInPath:
		return byThisLine && x.Severity == Error && change.URL != "/"
	case Overridden, NoEffect:
		return x.Patch == nil && byThisLine && change.Allowed == (x.d.Kind == robots.KindAllow)
	}
	// A new record may start or end a group, so it touches that group's agents and its own.
	return x.rewritesRecords() && (obeysGroup || slices.ContainsFunc(newFile.AgentLines(agents...), func(line int) bool {
		return line >= x.Line && line < x.Line+len(x.patch[0].Insert)
	}) || x.followsInNewGroup(name))
}

// followsInNewGroup reports whether a mended User-agent line, which was not read as
// one, now stands directly above the group that name obeys.
func (x fix) followsInNewGroup(name string) bool {
	after := newPass(x.after, nil)
	return after.Lookup(name).Policy.Has(after.At(x.Line).Group)
}

func TestFixesOnSeededFiles(t *testing.T) {
	skipUnderRace(t)
	agents := []string{
		"User-agent: *", "User-agent: *", "User-agent: Googlebot", "User-agent: bingbot", "User-agent: GPTBot", "User-agent: a",
		"User-agent: b", "User-agent: a, Bingbot", "User-agent: GTPBot", "User-agent: Claude\u2011User", "User-agnet: a", `User-agent: "b"`,
	}
	others := []string{
		"Disallow: /", "Disallow: /a", "Disallow: /a", "Disallow: /a/b", "Disallow:", "Allow: /", "Allow: /a", "Allow: /$", "Disallow: /*.xml$",
		"Crawl-delay: 5", "Crawl-delay: 5", "Crawl-delay: 9999", "", "", "# note", "Be nice", "Colour: blue", "Content-Signal: ai-train=no",
		"Content-Usage: ai-train=n", "Sitemap: https://example.com/a/s.xml", "Video Sitemap: https://example.com/v.xml", "Disallow: b",
		"Disallow: /b,/c", "Disallow: /b c", "Disalow: /b", "Disalloww: /b", "Disallow=/c", "Disallow: /c#d", "Disallow: /css/", "DisallowAITraining: /",
		`Disallow: /b\nAllow: /b/c`, "Disallow: User-agent: b", "Disallow: https://example.com/c", "Disallow: /\u200bb",
	}
	r, patched := rand.New(rand.NewPCG(9, 10)), map[Code]int{}
	files := 1500
	if testing.Short() {
		files = 30
	}
	for range files {
		var lines []string
		for range 2 + r.IntN(9) {
			if n := len(lines); n > 1 && r.IntN(6) == 0 { // A repeat may be all that ends a group.
				lines = append(lines, lines[n-2:]...)
			} else if r.IntN(3) == 0 {
				lines = append(lines, pick(r, agents...))
			} else {
				lines = append(lines, pick(r, others...))
			}
		}
		src := join(lines)
		findings := Check(src, BlankLine, NoEffect)
		if err := errors.Join(confirmFindings(src, findings), confirmFixes(src, findings)); err != nil {
			t.Fatalf("%v\n%s", err, src)
		}
		for _, f := range findings {
			patched[f.Code] += len(f.Patch)
		}
	}
	if testing.Short() {
		return // So few files do not reach every kind of fix.
	}
	for _, code := range []Code{Reopens, MergedGroups, OutsideGroup, NoEffect, MisplacedPreference, BlockedSitemap, UnknownAgent, JoinedLines, ReadAsRule} {
		if patched[code] == 0 {
			t.Errorf("no fix for %s was tried", code)
		}
	}
}
