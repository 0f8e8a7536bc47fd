package fetch

// The guard has one rule: if a public site chose the host, the host must be public too.
// This file checks host names, without a DNS look-up. Their addresses are checked in
// base.go if the guarded transport dials them, and in peer.go if another Base does.

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
)

// ErrPrivateAddress is matched by every refusal of the guard.
var ErrPrivateAddress = errors.New("a local or private address")

// A Guard says how strictly a request's host is checked. Each level includes the checks of
// the one before.
type Guard uint8

const (
	// Unguarded is for a host that the caller or a private site chose.
	Unguarded Guard = iota
	// GuardName is for a host chosen by a site that may be public. The host's name must not be
	// visibly private, and a guarded transport dials only public addresses.
	GuardName
	// GuardPeer is for a host chosen by a site that answered from a public address. With any
	// Base, the request is refused if its connection leads to a private address.
	GuardPeer
	// GuardAll also refuses a host whose address cannot be seen.
	GuardAll
)

// checkName refuses a host whose name alone shows that it is not public.
func (g Guard) checkName(host string) error {
	if g >= GuardName && (isPrivateHost(host) || isOddNumber(host)) {
		return g.refuse(host)
	}
	return nil
}

// checkPeer refuses a peer that g forbids. The host has passed checkName, so if it
// is an address it is a public one.
func (g Guard) checkPeer(host string, peer peerKind) error {
	switch {
	case g >= GuardPeer && peer == privatePeer:
		return g.refuse(host)
	case g == GuardAll && peer == unknownPeer:
		if _, err := netip.ParseAddr(host); err != nil {
			return fmt.Errorf("PublicOnly cannot see past a proxy or this Base, so %s may be %w", host, ErrPrivateAddress)
		}
	}
	return nil
}

func (g Guard) refuse(host string) error {
	if g == GuardAll {
		return fmt.Errorf("PublicOnly forbids %w: %s", ErrPrivateAddress, host)
	}
	return fmt.Errorf("a public site may not lead to %w: %s", ErrPrivateAddress, host)
}

type guardKey struct{}

// WithGuard returns a context whose requests are checked under g, until they are
// redirected to another host. It is for URLs that a site chose by other means than a
// redirect, and for the robots.txt of a redirect's target.
func WithGuard(ctx context.Context, g Guard) context.Context {
	return context.WithValue(ctx, guardKey{}, g)
}

// GuardFor returns the guard for a URL that resp names, in its Location or its body.
func GuardFor(resp *http.Response, u *url.URL) Guard {
	guard, _ := Client{}.Inspect(&http.Request{URL: u, Response: resp}) // Any error is reported when u is requested.
	return guard
}

// Inspect returns the guard that applies to req. If the host's name alone breaks that
// guard, the error matches [ErrPrivateAddress].
func (c Client) Inspect(req *http.Request) (Guard, error) {
	_, guard, err := c.inspect(req)
	return guard, err
}

func (c Client) inspect(req *http.Request) (host string, guard Guard, err error) {
	if host, err = hostOf(req); err != nil {
		return "", Unguarded, err
	}
	guard = GuardAll
	if !c.PublicOnly {
		guard = guardOf(req, host)
	}
	return host, guard, guard.checkName(host)
}

func hostOf(req *http.Request) (string, error) {
	if req == nil { // A response that we did not make may have no Request.
		return "", errNotHTTP
	}
	location, err := Locate(req.URL)
	if err != nil {
		return "", err
	}
	return location.Hostname(), nil
}

// guardOf returns the guard for a request to host. It skips earlier hops on the same host,
// to find who chose that host. Otherwise a site could escape the guard by redirecting to
// itself while it points its name at a private address.
func guardOf(req *http.Request, host string) Guard {
	for ; req.Response != nil; req = req.Response.Request {
		if from, err := hostOf(req.Response.Request); err != nil || from != host {
			return guardAfter(req.Response)
		}
	}
	guard, _ := req.Context().Value(guardKey{}).(Guard)
	return guard
}

// guardAfter returns the guard for the hosts that resp names. A site that answered
// from a private address is not public, whatever its name, so one intranet host
// may redirect to another.
func guardAfter(resp *http.Response) Guard {
	from, err := hostOf(resp.Request)
	if err != nil {
		return GuardName
	}
	switch peer := peerOf(resp); {
	case isPrivateHost(from) || peer == privatePeer:
		return Unguarded
	case peer == publicPeer:
		return GuardPeer
	}
	return GuardName
}
