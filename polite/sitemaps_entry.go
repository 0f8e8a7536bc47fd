package polite

// From an entry as a site wrote it to a URL that can be requested.

import (
	"net/url"
	"strings"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/fetch"
)

// resolveEntry returns the http or https URL that text stands for in the document at base.
func resolveEntry(base *url.URL, text string) (*url.URL, bool) {
	if startsWithHost(text, base.Host) {
		text = "//" + text
	}
	u, err := url.Parse(fetch.Escape(text))
	if err != nil {
		return nil, false
	}
	if !u.IsAbs() {
		u = fetch.WithoutUser(base).ResolveReference(u)
	}
	_, err = fetch.Locate(u)
	return u, err == nil
}

// startsWithHost reports whether text is a URL on host, with or without "www.",
// that lacks its scheme. Package url would take it for a relative path.
func startsWithHost(text, host string) bool {
	first, _, _ := strings.Cut(text, "/")
	return ascii.EqualFold(strings.TrimPrefix(first, "www."), strings.TrimPrefix(host, "www."))
}
