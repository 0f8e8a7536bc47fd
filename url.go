package robots

// From a URL to what rules are matched against: its path and query.

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// cutScheme splits url at the colon after its scheme. The scheme is empty if
// url does not start with one.
func cutScheme(url string) (scheme, rest string) {
	for i := range len(url) {
		switch c := url[i]; {
		case ascii.IsLetter(c):
		case i > 0 && (ascii.IsDigit(c) || c == '+' || c == '-' || c == '.'):
		case i > 0 && c == ':':
			return url[:i], url[i+1:]
		default:
			return "", url
		}
	}
	return "", url
}

// endsAuthority marks the bytes that end a URL's authority, and those for which
// the URL is refused, so that they are left in the path to be found there.
var endsAuthority = func() (table [256]bool) {
	for c := range table {
		table[c] = isControl(byte(c)) || strings.IndexByte(`/?#\`, byte(c)) >= 0
	}
	return table
}()

func isControl(c byte) bool { return c < ' ' || c == 0x7F }

func hasControl(text []byte) bool {
	for ; len(text) >= 8; text = text[8:] {
		if w := wordAt(text, 0); w.below(' ')|w.equal(0x7F) != 0 {
			return true
		}
	}
	return slices.ContainsFunc(text, isControl)
}

// cutAuthority splits what follows a URL's "//" where its path starts.
func cutAuthority(url string) (authority, rest string) {
	for i := range len(url) {
		if endsAuthority[url[i]] {
			return url[:i], url[i:]
		}
	}
	return url, ""
}

// cutOrigin returns what follows url's scheme and host, or a refusal.
func cutOrigin(url string) (rest string, refusal Reason) {
	if len(url) > MaxURLSize {
		return "", URLTooLong
	}
	scheme, rest := cutScheme(strings.TrimSpace(url))
	switch {
	case strings.HasPrefix(rest, "//"):
		// With no host, as in "https:///a/b", a browser takes a for one.
		var authority string
		if authority, rest = cutAuthority(rest[len("//"):]); authority == "" {
			return "", NotURL
		}
	case scheme != "" || rest != "" && rest[0] != '/' && rest[0] != '?' && rest[0] != '#':
		return "", NotURL
	}
	return rest, NoMatch
}

// guessPath is cutOrigin for an ordinary URL. If the result is plain, then the
// guess is right: white space at the end, for one, would not be plain.
func guessPath(url string) string {
	switch {
	case len(url) > MaxURLSize:
		return ""
	case strings.HasPrefix(url, "https://"):
		url = url[len("https://"):]
	case strings.HasPrefix(url, "http://"):
		url = url[len("http://"):]
	case strings.HasPrefix(url, "//"):
		return ""
	default:
		return url
	}
	if authority, rest := cutAuthority(url); authority != "" {
		return rest
	}
	return ""
}

// plainTraits returns the traits of path, and whether it is a target as it
// stands, as most are: it has a leading slash, nothing to respell, drop or
// refuse, and no "/." that could start a dot segment.
func plainTraits(path []byte) (has traits, plain bool) {
	var slashDots word
	if last := len(path) - 9; last < 0 {
		if has = traitsOf(path); has&hasDot != 0 && indexPiece(path, "/.") >= 0 {
			return 0, false
		}
	} else {
		// This is traitsOf, with the search for "/." in the same pass.
		has = hasSlash | traitsOfStart(path) | traitsOfEight(path[last+1:])
		slashDots = slashDotsIn(path[last:])
		for i := 0; i < last; i += 8 {
			b := path[i : i+9]
			slashDots |= slashDotsIn(b)
			has |= traitsOfEight(b[1:])
		}
	}
	return has, len(path) > 0 && path[0] == '/' && slashDots == 0 && has&hasOperator == 0 && isRespeltAlready(path, has)
}

// slashDotsIn marks each "/." in the first nine bytes of b.
func slashDotsIn(b []byte) word {
	w := wordAt(b, 0)
	return w.pairs('/', w>>8|word(b[8])<<56, '.')
}

// splitQuery drops the fragment of what follows a URL's host, and splits the
// rest around its '?'.
func splitQuery(rest string) (path, mark, query string) {
	rest, _, _ = strings.Cut(rest, "#")
	if i := strings.IndexByte(rest, '?'); i >= 0 {
		return rest[:i], "?", rest[i+1:]
	}
	return rest, "", ""
}
