package fetch

// Every connection here goes to a loopback server that the test starts. The
// addresses that the guard sees are only labels on those connections.

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A stage is one server that plays every host. The path /to/HOST redirects to HOST's /secret.
type stage struct {
	*httptest.Server
	scheme         string
	secrets, dials atomic.Int32
	open           atomic.Int32 // connections, as the client counts them
	proxyAddress   string
}

// onEachProtocol runs test over HTTP/1, with and without TLS, and HTTP/2.
func onEachProtocol(t *testing.T, test func(*testing.T, *stage)) {
	for _, protocol := range []string{"http", "https", "h2"} {
		t.Run(protocol, func(t *testing.T) { test(t, newStage(t, protocol)) })
	}
}

func newStage(t *testing.T, protocol string) *stage {
	s := &stage{scheme: "https://"}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if host, ok := strings.CutPrefix(r.URL.Path, "/to/"); ok {
			http.Redirect(w, r, s.url(host, "/secret"), http.StatusFound)
		} else if r.URL.Path == "/secret" {
			s.secrets.Add(1)
		} else if r.URL.Path == "/robots.txt" {
			http.Error(w, strings.Repeat("not found ", 2000), http.StatusNotFound)
		}
	}))
	s.Config.ErrorLog = quiet
	if s.EnableHTTP2 = protocol == "h2"; protocol == "http" {
		s.scheme = "http://"
		s.Start()
	} else {
		s.StartTLS()
	}
	t.Cleanup(s.Close)
	return s
}

// url uses names that httptest's certificate is good for.
func (s *stage) url(host, path string) string { return s.scheme + host + ".example.com" + path }

type labelledConn struct {
	pipeEnd
	closed func()
}

func (c labelledConn) Close() error {
	c.closed()
	return c.Conn.Close()
}

// dial labels the hosts whose names start with "private" so, and all others as public.
func (s *stage) dial(ctx context.Context, _, address string) (net.Conn, error) {
	peer, server := "44.0.2.1:443", s.Listener.Addr().String()
	if strings.HasPrefix(address, "private") {
		peer = "10.0.0.1:443"
	}
	if strings.Contains(address, "proxy") && s.proxyAddress != "" {
		server = s.proxyAddress
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", server)
	if err != nil {
		return nil, err
	}
	s.dials.Add(1)
	s.open.Add(1)
	return labelledConn{pipeEnd{conn, netip.MustParseAddrPort(peer)}, sync.OnceFunc(func() { s.open.Add(-1) })}, nil
}

// base returns a transport that is hidden in a wrapper, as one for tracing would
// be. It reaches the hosts that proxied names by way of proxy.
func (s *stage) base(t *testing.T, proxy string, proxied ...string) http.RoundTripper {
	transport := s.Client().Transport.(*http.Transport).Clone()
	transport.DialContext = s.dial
	transport.Proxy = func(req *http.Request) (*url.URL, error) {
		for _, host := range proxied {
			if strings.HasPrefix(req.URL.Host, host+".") {
				return &url.URL{Scheme: "http", Host: proxy + ".example.com:3128"}, nil
			}
		}
		return nil, nil
	}
	if proxy != "" && s.TLS != nil {
		s.startTunnels(t)
	}
	t.Cleanup(transport.CloseIdleConnections)
	return transportFunc(transport.RoundTrip)
}

// startTunnels starts a proxy that answers every CONNECT with a tunnel to s.
func (s *stage) startTunnels(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		near, _, _ := http.NewResponseController(w).Hijack()
		defer near.Close()
		far, err := net.Dial("tcp", s.Listener.Addr().String())
		if err != nil {
			return
		}
		defer far.Close()
		io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go io.Copy(near, far)
		io.Copy(far, near)
	}))
	t.Cleanup(proxy.Close)
	s.proxyAddress = proxy.Listener.Addr().String()
}

// beDefault puts s beneath the default transport.
func (s *stage) beDefault(t *testing.T) {
	saved := DefaultBase
	DefaultBase = newBase(func(_ *net.Dialer, ctx context.Context, network, address string) (net.Conn, error) {
		return s.dial(ctx, network, address)
	})
	DefaultBase.Proxy, DefaultBase.TLSClientConfig = nil, s.Client().Transport.(*http.Transport).TLSClientConfig.Clone()
	t.Cleanup(func() {
		DefaultBase.CloseIdleConnections()
		DefaultBase = saved
	})
}

// wantEach requests url several times, since a reused connection takes another way through net/http.
func wantEach(t *testing.T, c Client, url string, want error) {
	t.Helper()
	for i := range 10 {
		if _, err := c.Robots(t.Context(), url); !errors.Is(err, want) {
			t.Fatalf("%s, try %d: got %v, want %v", url, i, err, want)
		}
	}
}

func TestAnotherBaseIsGuardedByItsPeers(t *testing.T) {
	onEachProtocol(t, func(t *testing.T, s *stage) {
		client := Client{Base: s.base(t, "")}
		wantEach(t, client, s.url("private", "/"), nil)
		wantEach(t, client, s.url("a", "/to/private"), ErrPrivateAddress)
		if n := s.secrets.Load(); n != 0 {
			t.Errorf("%d requests got out", n)
		}
		if dials := s.dials.Load(); s.EnableHTTP2 && dials != 2 {
			t.Errorf("%d dials: a shared connection was closed", dials)
		}
		wantEach(t, client, s.url("a", "/to/b"), nil)
		wantEach(t, client, s.url("private", "/to/private2"), nil)
	})
}

func TestAProxysAddressIsNotTheSites(t *testing.T) {
	onEachProtocol(t, func(t *testing.T, s *stage) {
		wantEach(t, Client{Base: s.base(t, "private-proxy", "b")}, s.url("a", "/to/b"), nil)
		wantEach(t, Client{Base: s.base(t, "proxy", "private")}, s.url("private", "/to/private2"), nil)
	})
}

func TestPublicOnly(t *testing.T) {
	onEachProtocol(t, func(t *testing.T, s *stage) {
		client := Client{Base: s.base(t, "proxy", "b"), PublicOnly: true}
		wantEach(t, client, s.url("a", "/"), nil)
		wantEach(t, client, s.url("private", "/secret"), ErrPrivateAddress)
		wantEach(t, client, s.url("b", "/secret"), ErrPrivateAddress) // The proxy is public, but b may not be.
		if n := s.secrets.Load(); n != 0 {
			t.Errorf("%d requests got out", n)
		}
	})
}

func TestPublicOnlyWithNoConnectionToSee(t *testing.T) {
	client := Client{Base: redirects{}, PublicOnly: true}
	wantEach(t, client, "http://a.example/", ErrPrivateAddress)
	wantEach(t, client, "http://127.1/", ErrPrivateAddress)
	wantEach(t, client, "http://44.0.2.1/", nil)
}

func TestPublicOnlyWithTheDefaultBase(t *testing.T) {
	client := Client{PublicOnly: true}
	direct := usePipes(t, nil, nil)
	wantEach(t, client, "http://wiki.example/", ErrPrivateAddress)
	proxied := usePipes(t, &url.URL{Scheme: "http", Host: "proxy.example:3128"}, nil)
	wantEach(t, client, "http://a.example/", ErrPrivateAddress)
	if len(direct.served)+len(proxied.served) != 0 {
		t.Errorf("served %q and %q", direct.served, proxied.served)
	}
	usePipes(t, nil, nil)
	wantEach(t, client, "http://a.example/", nil)
}

func TestUnreadBodiesCostNoConnection(t *testing.T) {
	s := newStage(t, "http")
	s.beDefault(t)
	wantEach(t, Client{}, s.url("private", "/robots.txt"), nil)
	wantEach(t, Client{}, s.url("private", "/to/private"), nil)
	if dials := s.dials.Load(); dials != 1 {
		t.Errorf("%d dials", dials)
	}
}

func TestIdleHTTP2ConnectionsAreBounded(t *testing.T) {
	s := newStage(t, "h2")
	s.beDefault(t)
	var workers sync.WaitGroup
	for worker := range 8 {
		workers.Go(func() {
			for i := range 30 {
				if _, err := (Client{}).Robots(t.Context(), s.url(string(rune('a'+worker))+strings.Repeat("x", i), "/")); err != nil {
					t.Error(err)
				}
			}
		})
	}
	workers.Wait()
	if open := s.open.Load(); open > maxIdleConns {
		t.Errorf("%d of %d connections are open", open, s.dials.Load())
	}
}

func TestTimeoutOnARealConnection(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	defer server.Close()
	resp, err := (&http.Client{Transport: Client{Timeout: 50 * time.Millisecond}}).Get(server.URL)
	if err == nil {
		defer resp.Body.Close()
		_, err = io.ReadAll(resp.Body)
	}
	if !errors.Is(err, timeoutError(50*time.Millisecond)) {
		t.Errorf("got %v", err)
	}
}

func TestAFailureAtAPrivateAddressSaysNoMore(t *testing.T) {
	plain, closed := newStage(t, "http"), newStage(t, "http")
	closed.Close()
	for name, s := range map[string]*stage{"a closed port": closed, "a failed handshake": plain} {
		direct := &http.Transport{DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, s.Listener.Addr().String())
		}}
		_, err := Client{Base: direct, PublicOnly: true}.Robots(t.Context(), "https://a.example/")
		if want := GuardAll.refuse("a.example"); !errors.Is(err, ErrPrivateAddress) || err.Error() != want.Error() {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
		proxied := &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "https", Host: s.Listener.Addr().String()})}
		for _, client := range []Client{{Base: direct}, {Base: proxied, PublicOnly: true}} {
			if _, err := client.Robots(t.Context(), "https://a.example/"); err == nil || errors.Is(err, ErrPrivateAddress) {
				t.Errorf("%s, unguarded or at a proxy: got %v, want the network's error", name, err)
			}
		}
	}
}

func TestAGuardedTransportWithoutItsContextDialsNothingPrivate(t *testing.T) {
	p := usePipes(t, nil, nil)
	forgetful := transportFunc(func(req *http.Request) (*http.Response, error) {
		return DefaultBase.RoundTrip(req.WithContext(context.Background()))
	})
	if wantEach(t, Client{Base: forgetful, PublicOnly: true}, "http://wiki.example/", ErrPrivateAddress); len(p.served) > 0 {
		t.Errorf("served %q", p.served)
	}
}
