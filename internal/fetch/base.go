package fetch

// The guarded transport checks each address after the DNS look-up and before connecting,
// so that nothing reaches a forbidden address. The dialer gets the guard from the
// request's context, which passes through any wrapper.

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"syscall"
	"time"
)

const maxIdleConns = 100

var errNoContext = fmt.Errorf("without the context of a polite.Transport's request, NewBase refuses %w", ErrPrivateAddress)

// DefaultBase is what a Client without a Base sends through.
var DefaultBase = NewBase()

// NewBase returns a guarded transport. It is modelled on http.DefaultTransport, which
// cannot be cloned because a program may have replaced it.
func NewBase() *http.Transport { return newBase((*net.Dialer).DialContext) }

type dialFunc func(dialer *net.Dialer, ctx context.Context, network, address string) (net.Conn, error)

func newBase(dial dialFunc) *http.Transport {
	transport := &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		ForceAttemptHTTP2:      true,
		MaxIdleConns:           maxIdleConns,
		MaxIdleConnsPerHost:    4, // as many as package polite has in flight
		MaxResponseHeaderBytes: MaxHeaderSize,
		IdleConnTimeout:        90 * time.Second,
		TLSHandshakeTimeout:    10 * time.Second,
		ExpectContinueTimeout:  time.Second,
	}
	pool := &pool{transport: transport}
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		dialer := &net.Dialer{Timeout: 30 * time.Second, KeepAlive: 30 * time.Second}
		if err := guardDialer(ctx, dialer, address); err != nil {
			return nil, err
		}
		conn, err := dial(dialer, ctx, network, address)
		if err != nil {
			return nil, err
		}
		return guardedConn{conn, pool}, nil
	}
	return transport
}

// guardDialer makes dialer refuse the addresses that the guard in ctx forbids.
func guardDialer(ctx context.Context, dialer *net.Dialer, address string) error {
	watch, ok := ctx.Value(watchKey{}).(*peerWatch)
	switch {
	case ok && !watch.isSite(address): // A proxy's own address says nothing of the site's.
		return watch.guard.checkPeer(watch.host, unknownPeer)
	case ok && watch.guard == Unguarded:
		return nil
	}
	dialer.Control = func(_, address string, _ syscall.RawConn) error {
		if kindOf(address) == publicPeer {
			return nil
		} else if !ok { // A wrapper that drops the context must not turn the guard off.
			return errNoContext
		}
		return ErrPrivateAddress
	}
	return nil
}

// A guardedConn was dialled by a guarded transport, so its remote address is known not to
// be a hidden tunnel.
type guardedConn struct {
	net.Conn
	pool *pool
}

// A pool bounds a transport's idle HTTP/2 connections. MaxIdleConns does not count
// them, so a broad crawl would keep one for each origin.
type pool struct {
	transport   *http.Transport
	http2Opened atomic.Uint32
}

func (p *pool) noteHTTP2() {
	if p.http2Opened.Add(1)%maxIdleConns == 0 {
		p.transport.CloseIdleConnections()
	}
}
