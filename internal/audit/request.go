package audit

import (
	"net/url"

	"github.com/robots/robots/internal/fetch"
)

// originOf returns a key for u's scheme, host and port, or "" if it has none.
func originOf(u *url.URL) string {
	home, err := fetch.Locate(u)
	if err != nil {
		return ""
	}
	return home.String()
}
