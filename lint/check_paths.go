package lint

// Faults in the value of an Allow or a Disallow.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/urlpath"
)

var (
	// A host is told from a file name, such as login.php, by www or its ending.
	fullURL = regexp.MustCompile(`(?i)^(?:https?://([^/?]*)|(www\.[\w.-]+|[\w.-]+\.(?:com|org|net|edu|gov)(?:\.[a-z]{2})?)(?::\d+)?)([/?*$].*|$)`)
	// Brackets around a word are no class: filter[data-format] is a parameter.
	regexpSyntax = regexp.MustCompile(`^\^|\\|\[\^[^\]]+\]|\[[_.-]*(0-9|1-9|a-z|A-Z|a-f|A-F)+[_.-]*\]|\[\w+\][+{]|\([\w.-]+(\|[\w.-]+)+\)`)
	// A $ that starts a word, as in ?$filter=, or stands in a query is the site's own.
	literalDollar = regexp.MustCompile(`\?.*\$\w|[/*,=&]\$[\w({]`)
	// A blank beside these is seldom part of a name: "/a // private", "/ a".
	strayBlank = regexp.MustCompile(`/\s|\s([/;]|--|<!)`)
)

// checkPath reports the first reason why a rule does not match what it seems to.
func (c *checker) checkPath(d robots.Directive) {
	path := d.Value
	if path == "" || isMarkup(d) { // checkFile reports markup
		return
	}
	rooted, hasBlank := urlpath.CanMatch(path), strings.ContainsAny(path, " \t")
	paths := severalPaths(path)
	switch {
	case paths != nil:
		c.report(d, Error, SpaceInPath, "a rule holds one path, so this matches none of them; give each its own line").
			Fix = guessRules(d, paths...)
	case !rooted && fullURL.MatchString(path):
		c.report(d, Error, FullURL, "a rule is a path, so one with a host never matches; each host has its own robots.txt").
			Fix = guessRules(d, c.pathOnThisSite(path))
	case strings.HasSuffix(path, "[a-f0-9]-remote"):
		c.report(d, Note, NotARegexp, "this stock Shopify rule blocks nothing, as brackets are matched as they stand")
	case strings.ContainsAny(path, `^\[(`) && regexpSyntax.MatchString(path):
		c.report(d, Error, NotARegexp, "%s is matched as it stands: a rule has only * for any text and a final $ for the end",
			quote(regexpSyntax.FindString(path)))
	case !rooted:
		c.report(d, Error, NoLeadingSlash, "the rule never matches, as every path starts with /").
			Fix = guessRules(d, strings.Trim(path, `"'“”‘’`))
	case strings.Contains(path[:len(path)-1], "$") && !literalDollar.MatchString(path):
		c.report(d, Warning, NotARegexp, "$ means the end of the URL only as the last character; here it matches a dollar sign")
	case hasBlank && strayBlank.MatchString(path):
		c.report(d, Warning, SpaceInPath, "the space and all after it are part of the path; start a comment with #, and write a space as %%20")
	case hasBlank:
		c.report(d, Warning, SpaceInPath, "a URL has %%20 for a space, and Google does not match one with the other").
			Fix = withValues(d, strings.NewReplacer(" ", "%20", "\t", "%09").Replace(path))
	}
}

// markBeforePath finds where "/a,/b" or "/a;/b" parts, and leaves "/map/48.85,2.35" and "/*,/" alone.
var markBeforePath = regexp.MustCompile(`([\w/$]\*?[,;])(/\*?[\w.])`)

// severalPaths splits a value such as "/a /b", "/a, /b" or "/a,/b".
func severalPaths(value string) []string {
	if strings.ContainsAny(value, ",;") && !strings.Contains(value, "=") {
		value = markBeforePath.ReplaceAllString(value, "$1 $2")
	}
	if !strings.ContainsAny(value, " \t") {
		return nil
	}
	paths := strings.Fields(value)
	for i, path := range paths {
		if !strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "*.") {
			return nil
		}
		paths[i] = strings.TrimRight(path, ",;")
	}
	return paths
}

// pathOnThisSite returns the path of a full URL, or "" if its host is another's: moved
// into this file, that host's rule would block the wrong pages. A local file is taken
// to be the main site's, and no subdomain's.
func (c *checker) pathOnThisSite(url string) string {
	parts := fullURL.FindStringSubmatch(url)
	host, _, _ := strings.Cut(ascii.ToLower(parts[1]+parts[2]), ":")
	isOther := strings.Count(host, ".") > 1 && !strings.HasPrefix(host, "www.")
	if c.host != "" && !isLocalhost(c.host) {
		isOther = strings.TrimPrefix(host, "www.") != strings.TrimPrefix(c.host, "www.")
	}
	if isOther {
		return ""
	}
	return parts[3]
}

// notPaths are words that stand for the whole site or none of it.
var notPaths = []string{"all", "everything", "none", "nothing"}

// guessRules returns d's line once for each pattern that paths were meant to be.
// It never guesses at a rule for the whole site, which would do harm if it were
// wrong, nor offers one that would pass the check and still match nothing.
func guessRules(d robots.Directive, paths ...string) string {
	var patterns []string
	for _, path := range paths {
		if strings.Trim(path, "./*$") == "" || strings.HasPrefix(path, "../") || slices.Contains(notPaths, ascii.ToLower(path)) {
			return ""
		}
		patterns = append(patterns, withSlash(path))
	}
	return withValues(d, patterns...)
}

// withSlash guesses the pattern that a path without its slash was meant to be.
func withSlash(path string) string {
	switch {
	case strings.IndexAny(path, "/*") == 0:
		return path
	case strings.HasPrefix(path, "./"):
		return path[1:]
	case strings.IndexAny(path, "?&") == 0 || strings.HasPrefix(path, ".") && !strings.Contains(path, "/"):
		return "/*" + path
	case strings.Contains(path, "=") && !strings.ContainsAny(path, "/?"): // a parameter
		return "/*" + path
	}
	return "/" + path
}

func (c *checker) checkFragment(d robots.Directive) {
	content, comment := cutComment(d.Text)
	fragment := strings.TrimSpace(comment)
	if d.Value == "" || fragment == "" || !strings.HasSuffix(content, d.Value) || strings.ContainsAny(fragment, " \t") {
		return
	}
	severity := Warning
	if d.Value == "/" || d.Value == "/*" {
		severity = Error
	}
	c.report(d, severity, Fragment, "# starts a comment, so the rule is for all of %s; crawlers never request a fragment", quote(d.Value))
}
