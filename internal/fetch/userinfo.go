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

// WithoutUser returns a copy of u that is safe to show. If u has no valid origin, it
// returns the empty URL, because a password may be in another field:
// "me:secret@example.com" parses as the scheme "me" and an opaque part.
func WithoutUser(u *url.URL) *url.URL {
	if _, err := Locate(u); err != nil {
		return new(url.URL)
	}
	shown := *u
	shown.User, shown.Opaque = nil, ""
	return &shown
}

// HideUser is like [WithoutUser] for text that may not be a valid URL. It changes nothing
// but the user info. If it is unclear where that ends, as when a password has a slash in
// it, everything up to the last @ is replaced by "...".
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
