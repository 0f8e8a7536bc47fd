package lint

// These checks are about the value of an Allow or a Disallow.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/outline"
	"github.com/robots/robots/internal/urlpath"
)

var pathChecks = []check{
	{
		code: NoLeadingSlash, topic: AboutPaths, severity: Error, run: eachFault(NoLeadingSlash, missingSlash),
		mistake: "Every path starts with `/`, so a rule such as `Disallow: admin/` matches nothing, and crawlers fetch the pages anyway.",
		advice:  "Write `/admin/`, or `/*admin/` for that folder at any depth.",
	},
	{
		code: FullURL, topic: AboutPaths, severity: Error, run: eachFault(FullURL, urlForPath),
		mistake: "A rule is a path, so `Disallow: https://example.com/a` matches nothing, and crawlers fetch the page anyway.",
		advice:  "Write the path alone, such as `/a`, in that host's own robots.txt. Beware that `/` is the whole site.",
	},
	{
		code: SpaceInPath, topic: AboutPaths, severity: Error, run: eachFault(SpaceInPath, spaceInPath),
		mistake: "Several paths share a line, as in `/a /b` or `/a,/b`. Crawlers read that as one path, so it matches none of them. One path with a space in it is a warning, since Google does not match it.",
		advice:  "Give each path a line of its own, and write a space as `%20`.",
	},
	{
		code: Fragment, topic: AboutPaths, severity: Warning, run: eachLine(fragment),
		mistake: "`#` starts a comment, so crawlers read `/faq#prices` as all of `/faq`. It is an error if only `/` is left, which is the whole site.",
		advice:  "If it is a comment, put a space before it. If it is a part of a page, empty the rule's value: crawlers never request those.",
	},
	{
		code: NotARegexp, topic: AboutPaths, severity: Error, run: eachFault(NotARegexp, regexpInPath),
		mistake: "A rule is no regular expression. `\\`, `^`, `[0-9]` and `(a|b)` match only those very characters, so the rule misses the pages that you meant. A `$` in the middle is a warning, and Shopify's stock `-remote` rules are notes.",
		advice:  "Use `*` for any text and a final `$` for the end of the URL, with a rule for each alternative.",
	},
	{
		code: SensitivePath, topic: AboutPaths, severity: Warning, run: eachLine(sensitivePath),
		mistake: "Anyone can read robots.txt, so a rule for `/backup-2019/` or `.env` tells attackers where to look, and stops none of them.",
		advice:  "Require a login for the path, or take it off the server. Then remove the rule.",
	},
}

var (
	// Without a scheme, only "www." or a common top-level domain distinguishes a host from a file
	// name such as login.php.
	fullURL = regexp.MustCompile(`(?i)^(?:https?://([^/?]*)|(www\.[\w.-]+|[\w.-]+\.(?:com|org|net|edu|gov)(?:\.[a-z]{2})?)(?::\d+)?)([/?*$].*|$)`)
	// Brackets around a word are not a character class: filter[data-format] is a parameter.
	regexpSyntax = regexp.MustCompile(`^\^|\\|\[\^[^\]]+\]|\[[_.-]*(0-9|1-9|a-z|A-Z|a-f|A-F)+[_.-]*\]|\[\w+\][+{]|\([\w.-]+(\|[\w.-]+)+\)`)
	// A $ that starts a word, as in ?$filter=, or that is in a query is really part of the site's
	// URLs.
	literalDollar = regexp.MustCompile(`\?.*\$\w|[/*,=&]\$[\w({]`)
	// A space next to these characters is seldom part of the path, as in "/a // private" or "/ a".
	straySpace = regexp.MustCompile(`/\s|\s([/;]|--|<!)`)
)

// pathFaultOf returns the first reason why a rule does not match what it seems to, or "".
func pathFaultOf(d robots.Directive) Code {
	path := d.Value
	if !outline.IsRule(d) || path == "" || isMarkup(d) {
		return ""
	}
	switch rooted := urlpath.CanMatch(path); {
	case severalPaths(path) != nil:
		return SpaceInPath
	case !rooted && fullURL.MatchString(path):
		return FullURL
	case strings.ContainsAny(path, `^\[(`) && regexpSyntax.MatchString(path):
		return NotARegexp
	case !rooted:
		return NoLeadingSlash
	case strings.Contains(path[:len(path)-1], "$") && !literalDollar.MatchString(path):
		return NotARegexp
	case strings.ContainsAny(path, " \t"):
		return SpaceInPath
	}
	return ""
}

func missingSlash(_ *pass, d robots.Directive) Finding {
	return withGuess(findingAt(d, "the rule never matches, as every path starts with /"), d, strings.Trim(d.Value, `"'“”‘’`))
}

func urlForPath(p *pass, d robots.Directive) Finding {
	f := findingAt(d, "a rule is a path, so one with a host never matches; each host has its own robots.txt")
	parts := fullURL.FindStringSubmatch(d.Value)
	host, _, _ := strings.Cut(ascii.ToLower(parts[1]+parts[2]), ":")
	// If the file's host is not known, assume that it is the main site and not a subdomain.
	isOther := strings.Count(host, ".") > 1 && !strings.HasPrefix(host, "www.")
	if p.host != "" && !isLocalhost(p.host) {
		isOther = strings.TrimPrefix(host, "www.") != strings.TrimPrefix(p.host, "www.")
	}
	if isOther {
		return f.withoutFix("the host may be another site's, and its path would block the wrong pages here")
	}
	return withGuess(f, d, parts[3])
}

func spaceInPath(_ *pass, d robots.Directive) Finding {
	if paths := severalPaths(d.Value); paths != nil {
		return withGuess(findingAt(d, "a rule holds one path, so this matches none of them; give each its own line"), d, paths...)
	} else if straySpace.MatchString(d.Value) {
		return findingAt(d, "the space and all after it are part of the path; start a comment with #, and write a space as %%20").as(Warning)
	}
	return findingAt(d, "a URL has %%20 for a space, and Google does not match one with the other").as(Warning).
		fixedBy(withValues(d, strings.NewReplacer(" ", "%20", "\t", "%09").Replace(d.Value)))
}

func regexpInPath(_ *pass, d robots.Directive) Finding {
	if strings.HasSuffix(d.Value, "[a-f0-9]-remote") {
		return findingAt(d, "this stock Shopify rule blocks nothing, as brackets are matched as they stand").as(Note)
	} else if syntax := regexpSyntax.FindString(d.Value); syntax != "" {
		return findingAt(d, "%s is matched as it stands: a rule has only * for any text and a final $ for the end", quote(syntax))
	}
	return findingAt(d, "$ means the end of the URL only as the last character; here it matches a dollar sign").as(Warning)
}

// pathSeparator matches the separator in "/a,/b" or "/a;/b". It does not match "/map/48.85,2.35" or
// "/*,/".
var pathSeparator = regexp.MustCompile(`([\w/$]\*?[,;])(/\*?[\w.])`)

// htmlEntity matches an entity, whose semicolon is not a separator, as in /caf&eacute;/menu.
var htmlEntity = regexp.MustCompile(`&#?\w+;`)

// severalPaths splits a value such as "/a /b", "/a, /b" or "/a,/b".
func severalPaths(value string) []string {
	if strings.ContainsAny(value, ",;") && !strings.Contains(value, "=") && !htmlEntity.MatchString(value) {
		value = pathSeparator.ReplaceAllString(value, "$1 $2")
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

// notPaths are words that stand for the whole site or none of it.
var notPaths = []string{"all", "everything", "none", "nothing"}

// withGuess returns f with a fix that has one rule for each of paths, as the owner probably meant
// it. It withholds the fix if a path may mean the whole site, where a wrong guess would do harm, or
// if the new rule would pass the check and still match nothing.
func withGuess(f Finding, d robots.Directive, paths ...string) Finding {
	var patterns []string
	for _, path := range paths {
		if strings.Trim(path, "./*$") == "" || strings.HasPrefix(path, "../") || slices.Contains(notPaths, ascii.ToLower(path)) {
			return f.withoutFix("it is not clear which pages are meant, and it may be the whole site")
		}
		patterns = append(patterns, withSlash(path))
	}
	return f.fixedBy(withValues(d, patterns...))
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

func hasFragment(d robots.Directive) bool {
	content, comment := cutComment(d.Text)
	fragment := strings.TrimSpace(comment)
	return outline.IsRule(d) && d.Value != "" && fragment != "" && strings.HasSuffix(content, d.Value) && !strings.ContainsAny(fragment, " \t")
}

func fragment(_ *pass, d robots.Directive) Finding {
	if !hasFragment(d) {
		return Finding{}
	}
	f := findingAt(d, "# starts a comment, so the rule is for all of %s; crawlers never request a fragment", quote(d.Value))
	if d.Value == "/" || d.Value == "/*" {
		f.Severity = Error
	}
	return f
}

var (
	secretNames = []string{".env", ".htpasswd", ".ssh", ".aws", "id_rsa", "secret", "secrets"}
	secretTypes = []string{".sql", ".sql.gz", ".bak", ".pem", ".env"}
	// Pages about backups, such as /products/backup-software, are not backups.
	backupName = regexp.MustCompile(`^[_.]?((db|sql|site|www|old|database)[-_]?)?backups?([-_.]?\d.*|[-_](db|old|files))?(\.(zip|tar|tgz|tar\.gz))?$`)
)

func sensitivePath(_ *pass, d robots.Directive) Finding {
	// A rule with a wildcard does not say where anything is.
	path, _, _ := strings.Cut(strings.TrimRight(d.Value, "*$"), "?")
	if d.Kind != robots.KindDisallow || strings.Contains(path, "*") {
		return Finding{}
	}
	for segment := range strings.SplitSeq(path, "/") {
		if isSensitive(ascii.ToLower(segment)) {
			return findingAt(d, "anyone can read this file, so the rule advertises %s and does not protect it; require a login, or take it off the server", quote(segment))
		}
	}
	return Finding{}
}

func isSensitive(name string) bool {
	return slices.Contains(secretNames, name) || strings.HasPrefix(name, ".env.") ||
		slices.ContainsFunc(secretTypes, func(ending string) bool { return strings.HasSuffix(name, ending) }) ||
		strings.Contains(name, "backup") && backupName.MatchString(name)
}
