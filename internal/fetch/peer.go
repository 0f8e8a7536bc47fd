package fetch

// A peer is the other end of a request's connection. Any Base that is built on
// net/http shows it to httptrace just before the request is written, which is
// the last moment at which the guard can refuse.

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"runtime"
	"strings"
	"sync"
	"weak"
)

// A peerKind is what a connection showed of a site's address.
type peerKind uint8

const (
	unknownPeer peerKind = iota // There was no connection, or it led to a proxy.
	publicPeer
	inwardPeer
)

// A peerWatch follows the connections of one request.
type peerWatch struct {
	host   string
	guard  Guard
	cancel context.CancelCauseFunc

	mu       sync.Mutex
	indirect bool // The connection that is being sought is to a proxy, or to a host that Base chose.
	peer     peerKind
	refusal  error
}

func (w *peerWatch) trace() *httptrace.ClientTrace {
	return &httptrace.ClientTrace{GetConn: w.getConn, GotConn: w.gotConn}
}

func (w *peerWatch) getConn(hostPort string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	host, _, _ := net.SplitHostPort(hostPort)
	w.indirect = w.indirect || !strings.EqualFold(host, w.host)
}

func (w *peerWatch) gotConn(info httptrace.GotConnInfo) {
	w.mu.Lock()
	defer w.mu.Unlock()
	secure, _ := info.Conn.(*tls.Conn)
	shared := secure != nil && secure.ConnectionState().NegotiatedProtocol == "h2"
	if shared && w.indirect {
		noteTunnel(secure)
	}
	w.peer = unknownPeer
	if !w.indirect && !(shared && isTunnel(secure)) {
		w.peer = kindOf(info.Conn.RemoteAddr())
	}
	w.indirect = false
	if err := w.guard.checkPeer(w.host, w.peer); err != nil {
		w.refusal = err
		w.cancel(err)
		// HTTP/1 may write before it looks at the context, so its connection must go.
		// HTTP/2 looks first, and other requests use its connection.
		if !shared {
			info.Conn.Close()
		}
	}
}

// result returns the site's peer, and the guard's refusal if there is one. An
// inward peer earns a site trust only if we dialled it: the dialer of another
// Base may lead every site through a local tunnel.
func (w *peerWatch) result(answered, dialledByUs bool) (peerKind, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.refusal == nil && answered { // Base may have shown no connection at all.
		w.refusal = w.guard.checkPeer(w.host, w.peer)
	}
	if w.peer == inwardPeer && !dialledByUs {
		return unknownPeer, w.refusal
	}
	return w.peer, w.refusal
}

func kindOf(remote net.Addr) peerKind {
	if remote == nil {
		return unknownPeer
	}
	switch peer, err := netip.ParseAddrPort(remote.String()); {
	case err != nil:
		return unknownPeer
	case isInwardAddr(peer.Addr()):
		return inwardPeer
	}
	return publicPeer
}

// tunnels holds a weak pointer to each HTTP/2 connection that goes through a
// proxy. net/http names the proxy only to the request that opens one.
var tunnels sync.Map

func noteTunnel(conn *tls.Conn) {
	key := weak.Make(conn)
	if _, known := tunnels.LoadOrStore(key, true); !known {
		runtime.AddCleanup(conn, func(key weak.Pointer[tls.Conn]) { tunnels.Delete(key) }, key)
	}
}

func isTunnel(conn *tls.Conn) bool {
	_, known := tunnels.Load(weak.Make(conn))
	return known
}

type peerKey struct{}

// A peerMark travels in the context of a response's Request, to the next hop.
type peerMark struct {
	resp *http.Response
	peer peerKind
}

func withPeer(ctx context.Context, resp *http.Response, peer peerKind) context.Context {
	return context.WithValue(ctx, peerKey{}, peerMark{resp, peer})
}

// peerOf trusts an inward mark only on the response that earned it, because a
// caller may reuse a marked context for a request to another site.
func peerOf(resp *http.Response) peerKind {
	mark, _ := resp.Request.Context().Value(peerKey{}).(peerMark)
	if mark.peer == inwardPeer && mark.resp != resp {
		return unknownPeer
	}
	return mark.peer
}
