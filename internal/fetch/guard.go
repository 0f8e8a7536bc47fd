package fetch

// The guard has one rule: where a public site chose the host, the host must be
// public too. Names are judged here, without a look-up; the addresses behind
// them are judged in network.go, as they are dialled.

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/robots/robots"
)

// ErrInward reports a redirect that the guard refused.
var ErrInward = errors.New("a public site may not redirect to a local or private address")

// Locate returns the URL of the robots.txt that governs u, which must be an
// http or https URL.
func Locate(u *url.URL) (*url.URL, error) {
	if u == nil || !strings.EqualFold(u.Scheme, "http") && !strings.EqualFold(u.Scheme, "https") {
		return nil, errors.New("the URL does not start with http:// or https://")
	}
	location, err := robots.Locate((&url.URL{Scheme: u.Scheme, Host: u.Host, Path: "/"}).String())
	if err != nil {
		return nil, err
	}
	return url.Parse(location)
}

type steeredKey struct{}

// WithSteered marks the requests made under the returned context as going to a
// host that a public site chose: those for the robots.txt of a redirect's target.
func WithSteered(ctx context.Context) context.Context {
	return context.WithValue(ctx, steeredKey{}, true)
}

// Inspect reports whether a public site chose req's host, by following
// req.Response back through the redirects that led to it. If so, and the host
// is plainly not public, the error matches [ErrInward].
func Inspect(req *http.Request) (steered bool, err error) {
	host, err := hostOf(req)
	if err != nil {
		return false, err
	}
	steered = isSteered(req, host)
	if steered && (isInwardHost(host) || isOddNumber(host)) {
		return true, fmt.Errorf("%w: %s", ErrInward, host)
	}
	return steered, nil
}

func hostOf(req *http.Request) (string, error) {
	location, err := Locate(req.URL)
	if err != nil {
		return "", err
	}
	return location.Hostname(), nil
}

// isSteered looks past hops on the same host to whoever chose that host. So a
// site cannot shed the guard by redirecting to itself while its name moves inward.
func isSteered(req *http.Request, host string) bool {
	for ; req.Response != nil; req = req.Response.Request {
		if req.Response.Request == nil {
			return true
		}
		from, err := hostOf(req.Response.Request)
		if err != nil {
			return true
		}
		if from != host {
			return !isInwardHost(from) && !cameFromInward(req.Response)
		}
	}
	return req.Context().Value(steeredKey{}) != nil
}

func isInwardHost(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return isInwardAddr(addr)
	}
	return lastLabel(host) == "localhost"
}

// isOddNumber reports whether host is no plain address, yet some resolver reads
// it as one: 127.1, 2130706433, 0x7f.0.0.1. No real name ends in a number.
func isOddNumber(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return false
	}
	label, digits := lastLabel(host), "0123456789"
	if hex, ok := strings.CutPrefix(label, "0x"); ok {
		label, digits = hex, "0123456789abcdef"
	}
	return strings.Trim(label, digits) == ""
}

func lastLabel(host string) string {
	host = strings.TrimRight(host, ".")
	return host[strings.LastIndexByte(host, '.')+1:]
}

var (
	// inwardRanges are those for which netip has no predicate.
	inwardRanges = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),      // this network
		netip.MustParsePrefix("100.64.0.0/10"),  // carrier-grade NAT
		netip.MustParsePrefix("::/96"),          // unspecified and IPv4-compatible
		netip.MustParsePrefix("64:ff9b:1::/48"), // local NAT64
		netip.MustParsePrefix("fec0::/10"),      // site-local
	}
	// nat64 addresses stand for the IPv4 address in their last four bytes.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
)

func isInwardAddr(addr netip.Addr) bool {
	addr = addr.WithZone("").Unmap()
	if nat64.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	return addr.IsLoopback() || addr.IsPrivate() || addr.IsLinkLocalUnicast() || addr.IsLinkLocalMulticast() ||
		slices.ContainsFunc(inwardRanges, func(p netip.Prefix) bool { return p.Contains(addr) })
}
