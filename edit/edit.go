// Package edit changes a robots.txt to have a stated result, and proves that nothing else changes.
//
//	file, err := edit.Block(nil, edit.Who{All: true}, "/cart/")
//
// Each function takes a file's bytes, which may be empty, and returns the new ones. It keeps the
// comments, order, line ends and bytes of the lines that it need not touch, but UTF-16 becomes
// UTF-8. If the file already has the result, no line changes. If the result cannot be proved, or
// the file would be larger than [robots.MaxSize], the error says why.
package edit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/internal/outline"
	"github.com/robots/robots/internal/urlpath"
	"github.com/robots/robots/lint"
)

// maxLineSize keeps a line well within what every crawler reads.
const maxLineSize = 2000

var errTooLarge = fmt.Errorf("the file would have more than %d KiB, and crawlers read no further; shorten it first", robots.MaxSize>>10)

// Block returns a file in which the crawlers may not fetch any URL that the patterns match. A
// pattern is written as in a rule, such as "/cart/" or "/*.pdf$". With no patterns, Block closes
// the whole site.
//
// No other verdict, delay or preference changes for any crawler. To keep that promise, a crawler
// that gets a new group also gets a copy of the rules that it obeyed before. The exception is a
// well-known crawler that falls back to an edited crawler's group. For example, Applebot falls back
// to Googlebot's group, so an edit for Googlebot can change Applebot's verdicts too.
//
// The protocol's own exceptions still apply: /robots.txt is always allowed, a URL with dot segments
// is judged with and without them, and Content-Usage says nothing about a URL that may not be
// crawled.
func Block(src []byte, who Who, patterns ...string) ([]byte, error) {
	return change(src, who, false, patterns)
}

// Allow is like [Block], but returns a file in which the crawlers may fetch the URLs.
func Allow(src []byte, who Who, patterns ...string) ([]byte, error) {
	return change(src, who, true, patterns)
}

func change(src []byte, who Who, allow bool, patterns []string) ([]byte, error) {
	if len(src) > robots.MaxSize {
		return nil, errTooLarge
	}
	g := &goal{allow: allow}
	if err := g.setRules(patterns); err != nil {
		return nil, err
	}
	var firstErr error
	// Splitting a shared group reads better, but adding to it is safe in more layouts.
	for _, maySplit := range []bool{true, false} {
		budget := outline.NewBudget()
		before := outline.New(src, budget)
		if err := g.setTargets(who, before); err != nil {
			return nil, err
		}
		edited, err := apply(src, plan(before, src, g, maySplit))
		if err != nil {
			return nil, err
		}
		if err = cmp.Or(g.prove(before, edited, budget), checkLint(src, edited)); err == nil {
			return edited, nil
		}
		firstErr = cmp.Or(firstErr, err)
		if budget.Exhausted() {
			break
		}
	}
	return nil, firstErr
}

// Param returns the patterns that match URLs with the named query parameter, wherever it is in the
// query. If paths are given, the patterns match only URLs under those paths.
func Param(name string, paths ...string) (patterns []string, err error) {
	name = strings.TrimSuffix(name, "=")
	if name == "" || strings.ContainsAny(name, "?&=") {
		return nil, fmt.Errorf("%q is not the name of a parameter; for ?color=red, it is color", name)
	}
	if len(paths) == 0 {
		paths = []string{"/"}
	}
	for _, path := range paths {
		if strings.Contains(path, "?") || strings.HasSuffix(path, "$") {
			return nil, fmt.Errorf("%q cannot be followed by a parameter, since it has a ? or ends in $", path)
		}
		path = strings.TrimRight(path, "*")
		patterns = append(patterns, path+"*?"+name+"=", path+"*&"+name+"=")
	}
	return patterns, nil
}

// AddSitemap returns a file that lists a sitemap, which must be an absolute http or https URL.
func AddSitemap(src []byte, address string) ([]byte, error) {
	u, err := url.Parse(address)
	if err == nil && u.User == nil && !strings.Contains(address, "#") {
		u, err = fetch.Resolve(new(url.URL), address)
	} else {
		err = fetch.ErrMalformedURL
	}
	if err != nil || len(u.String()) > maxLineSize {
		return nil, errors.New("a sitemap is an absolute URL with no login or #, such as https://example.com/sitemap.xml")
	}
	location, _ := fetch.Locate(u)
	u.Host = location.Host // Locate converts an international host name to ASCII.
	file, splice := robots.ParseBytes(src), spliceAtEnd(src, robots.KindSitemap.String()+": "+u.String())
	if slices.Contains(file.Sitemaps(), u.String()) || slices.Contains(file.Sitemaps(), address) {
		return apply(src, nil)
	}
	for d := range file.Directives() {
		if d.Kind == robots.KindSitemap {
			splice = lint.Splice{Line: d.Line + 1, Insert: splice.Insert[len(splice.Insert)-1:]}
		}
	}
	edited, err := apply(src, lint.Patch{splice})
	if err = cmp.Or(err, checkLint(src, edited)); err != nil {
		return nil, err
	}
	return edited, nil
}

// spliceAtEnd returns the splice that adds lines at the end of src, after a blank line.
func spliceAtEnd(src []byte, lines ...string) lint.Splice {
	text := strings.ReplaceAll(string(lint.Patch{}.Apply(src)), "\r\n", "\n")
	if text != "" && !strings.HasSuffix(text, "\n\n") && !strings.HasSuffix(text, "\r\r") {
		lines = slices.Insert(lines, 0, "")
	}
	return lint.Splice{Line: math.MaxInt32, Insert: lines}
}

func apply(src []byte, patch lint.Patch) ([]byte, error) {
	edited := patch.ApplyKeepingMark(src)
	if max(len(src), len(edited)) > robots.MaxSize {
		return nil, errTooLarge
	}
	return edited, nil
}

// A goal is the result that an edit must have: one verdict, for some crawlers, on all the URLs that
// some rules match. Those crawlers are called the targets.
type goal struct {
	allow   bool
	rules   [][]*outline.Entry // the entries of each rule
	names   []string           // the targets' names, in order
	targets map[string]bool    // the targets' names, case-folded
}

func (g *goal) setRules(patterns []string) error {
	if len(patterns) == 0 {
		patterns = []string{"/"}
	}
	for _, pattern := range patterns {
		rule := robots.Rule{Allow: g.allow, Pattern: formatPattern(pattern)}
		switch {
		case !urlpath.CanMatch(pattern):
			return fmt.Errorf("%.200q is no path; a path starts with /, as in /cart/, and has no host", fetch.HideUser(pattern))
		case strings.ContainsFunc(pattern, unicode.IsControl):
			return fmt.Errorf("the path %.200q has a line end or another control character", pattern)
		case len(rule.Pattern) > maxLineSize:
			return fmt.Errorf("the path %.200q has more than %d bytes", pattern, maxLineSize)
		}
		g.rules = append(g.rules, outline.EntriesOf(rule))
	}
	return nil
}

// formatPattern returns a pattern as it should be written in the file. Google's parser treats [ and
// %5B as different, so ASCII punctuation that the caller typed is not escaped.
func formatPattern(pattern string) string {
	text := robots.Rule{Pattern: pattern}.Canonical()
	for _, c := range pattern {
		if strings.ContainsRune("[]{}|^`<>\"", c) {
			text = strings.ReplaceAll(text, fmt.Sprintf("%%%02X", c), string(c))
		}
	}
	return text
}

// covers reports whether one of the goal's rules matches every URL that e matches.
func (g *goal) covers(e *outline.Entry) bool {
	return slices.ContainsFunc(g.rules, func(entries []*outline.Entry) bool {
		return slices.ContainsFunc(entries, func(own *outline.Entry) bool { return own.Covers(e) })
	})
}

// isMet reports whether policy is known to give the verdict on all of the goal's URLs.
func (g *goal) isMet(policy *outline.Policy) bool {
	for _, e := range slices.Concat(g.rules...) {
		for range policy.Conflicts(e) {
			return false
		}
	}
	return true
}
