package fetch

import (
	"context"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"sync/atomic"
	"syscall"
	"time"
)

// A network is what a Client without a Base sends through. It has two pools of
// connections, or a steered request could reuse one that was dialled unchecked.
type network struct {
	proxy   func(*http.Request) (*url.URL, error)
	open    http.RoundTripper
	guarded http.RoundTripper // dials public addresses only
}

var defaultNetwork = newNetwork(http.ProxyFromEnvironment, (*net.Dialer).DialContext)

type dialFunc func(dialer *net.Dialer, ctx context.Context, network, address string) (net.Conn, error)

func newNetwork(proxy func(*http.Request) (*url.URL, error), dial dialFunc) *network {
	open := newTransport(dial, nil)
	open.Proxy = proxy
	return &network{proxy: proxy, open: open, guarded: newTransport(dial, refuseInward)}
}

// newTransport has the settings of http.DefaultTransport, which cannot be
// cloned because a program may have replaced it.
func newTransport(dial dialFunc, control func(network, address string, c syscall.RawConn) error) *http.Transport {
	dialer := &net.Dialer{Timeout: 30 * time.Second, KeepAlive: 30 * time.Second, Control: control}
	return &http.Transport{
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			return dial(dialer, ctx, network, address)
		},
		ForceAttemptHTTP2:     true,
		MaxIdleConns:          100,
		IdleConnTimeout:       90 * time.Second,
		TLSHandshakeTimeout:   10 * time.Second,
		ExpectContinueTimeout: time.Second,
	}
}

// refuseInward runs between the look-up and the connection, so a name cannot
// change its address after the check.
func refuseInward(_, address string, _ syscall.RawConn) error {
	if peer, err := netip.ParseAddrPort(address); err != nil || isInwardAddr(peer.Addr()) {
		return ErrInward
	}
	return nil
}

func (n *network) send(req *http.Request, steered bool) (*http.Response, error) {
	// A proxy's own address says nothing of the site's. The transport reports the error.
	if proxy, err := n.proxy(req); proxy != nil || err != nil {
		return n.open.RoundTrip(req)
	}
	if steered {
		return n.guarded.RoundTrip(req)
	}
	return n.sendNotingPeer(req)
}

type fromInwardKey struct{}

// sendNotingPeer marks a response that came from an inward address. Its site is
// not public, whatever its name, so one intranet host may redirect to another.
func (n *network) sendNotingPeer(req *http.Request) (*http.Response, error) {
	var inward atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		peer, ok := info.Conn.RemoteAddr().(*net.TCPAddr)
		inward.Store(ok && isInwardAddr(peer.AddrPort().Addr()))
	}}
	resp, err := n.open.RoundTrip(req.WithContext(httptrace.WithClientTrace(req.Context(), trace)))
	if err != nil {
		return nil, err
	}
	resp.Request = req
	if inward.Load() {
		resp.Request = req.WithContext(context.WithValue(req.Context(), fromInwardKey{}, resp))
	}
	return resp, nil
}

// cameFromInward compares the mark with resp itself, because a caller may reuse
// a marked context for a request to another site.
func cameFromInward(resp *http.Response) bool {
	return resp.Request.Context().Value(fromInwardKey{}) == resp
}

func (n *network) closeIdleConnections() {
	closeIdleConnections(n.open)
	closeIdleConnections(n.guarded)
}
