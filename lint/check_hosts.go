package lint

import (
	"net/netip"
	"net/url"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
)

// Absolute URLs and their hosts.

func isWebURL(text string) bool {
	if !ascii.HasPrefixFold(text, "http://") && !ascii.HasPrefixFold(text, "https://") {
		return false
	}
	origin, _, _ := strings.Cut(text, " ")
	_, err := robots.Locate(origin)
	return err == nil
}

// hostOf returns the host name of a URL that passes isWebURL, as DNS spells it.
func hostOf(address string) string {
	address, _, _ = strings.Cut(address, " ")
	home, _ := robots.Locate(address)
	u, err := url.Parse(home)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

func isLocalhost(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && (address.IsLoopback() || address.IsUnspecified()) || strings.HasSuffix("."+host, ".localhost")
}
