package fetch

// User info is hidden whole, because a user name is often a token.

import (
	"errors"
	"net/url"
	"strings"

	"github.com/robots/robots/internal/urlpath"
)

// ErrMalformedURL stands in for net/url's errors, which quote the URL, password and all.
var ErrMalformedURL = errors.New("malformed URL")

// WithoutUser returns a copy of u that is fit to show. That is the empty URL if
// u has no valid origin: "me:secret@example.com" parses as the scheme "me" and
// the password in plain view.
func WithoutUser(u *url.URL) *url.URL {
	if _, err := Locate(u); err != nil {
		return new(url.URL)
	}
	shown := *u
	shown.User, shown.Opaque = nil, ""
	return &shown
}

// HideUser is [WithoutUser] for text that need not parse, and changes nothing
// else in it. Where the end of the user info is a guess, as when a password has
// a slash in it, all that comes before the last @ gives way to "...".
func HideUser(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	lastAt := strings.LastIndexByte(text, '@')
	scheme, rest := urlpath.CutScheme(strings.TrimSpace(text))
	if !strings.HasPrefix(rest, "//") {
		isPath := scheme == "" && strings.IndexAny(rest, "/?#") == 0
		if isPath || !strings.Contains(text[:lastAt], ":") {
			return text
		}
		return "..." + text[lastAt:]
	}
	start := strings.Index(text, "//") + len("//")
	end := start + strings.IndexAny(text[start:]+"/", "/?#")
	host := start + strings.LastIndexByte(text[start:end], '@') + 1
	if lastAt > end && !isHost(text[host:end], text[end]) {
		return text[:start] + "..." + text[lastAt:]
	}
	return text[:start] + text[host:]
}

// isHost reports whether hostPort, which next follows, is a host and not the
// start of some user info. An empty port counts only before a path.
func isHost(hostPort string, next byte) bool {
	_, err := url.Parse("http://" + hostPort)
	return err == nil && hostPort != "" && (next == '/' || !strings.HasSuffix(hostPort, ":"))
}
