package fetch

// A peer is the other end of a request's connection. Any Base that is built on
// net/http shows it to httptrace just before the request is written, which is
// the last moment at which the guard can refuse.

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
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
	privatePeer
)

// A peerWatch follows the connections of one request.
type peerWatch struct {
	host   string
	guard  Guard
	cancel context.CancelCauseFunc

	mu            sync.Mutex
	indirect      bool // The connection that is being sought is to a proxy, or to a host that Base chose.
	triedPrivate  bool // One of the addresses that were dialled for it is private.
	peer          peerKind
	isGuardedConn bool // The connection is a guardedConn.
	refusal       error
}

type watchKey struct{}

// attach returns ctx with the hooks through which w sees connections.
func (w *peerWatch) attach(ctx context.Context) context.Context {
	trace := &httptrace.ClientTrace{GetConn: w.getConn, ConnectStart: w.connectStart, GotConn: w.gotConn}
	return httptrace.WithClientTrace(context.WithValue(ctx, watchKey{}, w), trace)
}

func (w *peerWatch) isSite(hostPort string) bool {
	host, _, _ := net.SplitHostPort(hostPort)
	return strings.EqualFold(host, w.host)
}

func (w *peerWatch) getConn(hostPort string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.indirect = w.indirect || !w.isSite(hostPort)
}

func (w *peerWatch) connectStart(_, address string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.triedPrivate = w.triedPrivate || kindOf(address) == privatePeer
}

func (w *peerWatch) gotConn(info httptrace.GotConnInfo) {
	w.mu.Lock()
	defer w.mu.Unlock()
	conn := info.Conn
	secure, _ := conn.(*tls.Conn)
	if secure != nil {
		conn = secure.NetConn()
	}
	shared := secure != nil && secure.ConnectionState().NegotiatedProtocol == "h2"
	if shared && w.indirect {
		noteTunnel(secure)
	}
	w.peer = unknownPeer
	if remote := conn.RemoteAddr(); remote != nil && !w.indirect && !(shared && isTunnel(secure)) {
		w.peer = kindOf(remote.String())
	}
	guarded, isGuardedConn := conn.(guardedConn)
	w.indirect, w.triedPrivate, w.isGuardedConn = false, false, isGuardedConn
	if isGuardedConn && shared && !info.Reused {
		guarded.pool.noteHTTP2()
	}
	guard := w.guard
	if isGuardedConn && guard == GuardName {
		guard = GuardPeer // The connection may have been dialled for an unguarded request.
	}
	if err := guard.checkPeer(w.host, w.peer); err != nil {
		w.refusal = err
		w.cancel(err)
		// HTTP/1 may write the request before it checks the context, so its connection must be
		// closed. HTTP/2 checks first, and other requests share its connection.
		if !shared {
			info.Conn.Close()
		}
	}
}

// answered returns the site's peer after a response, and the guard's refusal if there is
// one. A site counts as private only if the guarded transport dialled it, because another
// dialer may send every site through a local tunnel.
func (w *peerWatch) answered() (peerKind, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	refusal := cmp.Or(w.refusal, w.guard.checkPeer(w.host, w.peer)) // Base may have shown no connection at all.
	if w.peer == privatePeer && !w.isGuardedConn {
		return unknownPeer, refusal
	}
	return w.peer, refusal
}

// failed returns the guard's refusal to report instead of Base's error, or nil. Errors
// such as "connection refused" would let a user map the ports of a private network.
func (w *peerWatch) failed(err error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" && op.Addr != nil {
		w.triedPrivate = w.triedPrivate || kindOf(op.Addr.String()) == privatePeer
	}
	switch {
	case w.refusal != nil:
		return w.refusal
	case errors.Is(err, errNoContext):
		return errNoContext
	case w.indirect && errors.Is(err, ErrPrivateAddress):
		return w.guard.checkPeer(w.host, unknownPeer)
	case errors.Is(err, ErrPrivateAddress):
		return w.guard.refuse(w.host) // The dialer's error would reveal the address.
	case w.triedPrivate && !w.indirect && w.peer == unknownPeer:
		return w.guard.checkPeer(w.host, privatePeer)
	}
	return nil
}

func kindOf(addrPort string) peerKind {
	switch peer, err := netip.ParseAddrPort(addrPort); {
	case err != nil:
		return unknownPeer
	case isPrivateAddr(peer.Addr()):
		return privatePeer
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

// A peerMark records a response's peer. It is kept in the context of the response's
// Request, where the next hop finds it.
type peerMark struct {
	resp *http.Response
	peer peerKind
}

func withPeer(ctx context.Context, resp *http.Response, peer peerKind) context.Context {
	return context.WithValue(ctx, peerKey{}, peerMark{resp, peer})
}

// peerOf returns the peer that resp came from. A private mark counts only for the response
// that it was made for, because a caller may reuse the context for a request to another
// site.
func peerOf(resp *http.Response) peerKind {
	mark, _ := resp.Request.Context().Value(peerKey{}).(peerMark)
	if mark.peer == privatePeer && mark.resp != resp {
		return unknownPeer
	}
	return mark.peer
}
