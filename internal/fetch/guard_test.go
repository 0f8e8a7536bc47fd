package fetch

// Nothing here is dialled or looked up: the web is a map, and the network is pipes.

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
)

func follow(t *testing.T, chain ...string) error {
	web := redirects{}
	for i, to := range chain[1:] {
		web[chain[i]] = to
	}
	_, err := Client{Base: web}.Robots(t.Context(), chain[0])
	return err
}

func TestPrivateHostsAreRefused(t *testing.T) {
	for host := range strings.FieldsSeq(`
		localhost LOCALHOST:8080 localhost. app.localhost a.b.LocalHost. ｌｏｃａｌｈｏｓｔ
		127.0.0.1 127.9.9.9:81 １２７。０。０。１ 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1
		169.254.1.1 0.0.0.0 0.1.2.3 100.64.0.0 100.127.255.255
		[::1] [::] [0:0:0:0:0:0:0:1] [fc00::1] [FD12::1] [fe80::1] [fe80::1%25eth0] [fec0::1] [ff02::1]
		[::ffff:127.0.0.1] [::ffff:6440:1] [::10.0.0.1] [64:ff9b::10.0.0.1] [64:ff9b:1::1]
		192.0.0.1 192.0.0.170 192.0.2.1 198.51.100.1 203.0.113.255 198.18.0.1 198.19.255.255 240.0.0.1 255.255.255.255 224.0.1.1
		192.88.99.2 [100::1] [100:0:0:1::1] [2001::1] [2001:1::4] [2001:2::1] [2001:10::1] [2001:db8::1] [3fff:fff::1] [5f00::1]
		[2002:a00:1::1] [2002:7f00:1::] [2002:c000:201::1] [64:ff9b::198.18.0.1]
		127.1 2130706433 0x7f000001 0X7F.1 0177.0.0.1 127.0.0.01 127.0.0.1. 0 1.0x 8.8.2056`) {
		if err := follow(t, "http://a.example/", "http://"+host+"/"); !errors.Is(err, ErrPrivateAddress) {
			t.Errorf("redirect to %s: got %v, want ErrPrivateAddress", host, err)
		}
	}
}

func TestPublicHostsPass(t *testing.T) {
	for host := range strings.FieldsSeq(`
		b.example b.example. intranet localhost.example notlocalhost 127.0.0.1.example 3com.example a.cafe bücher.example
		192.0.0.9 192.0.0.10 192.0.1.1 198.17.255.255 198.20.0.0 [2001:1::1] [2001:1::3] [2001:3::1] [2001:4:112::1]
		[2001:20::1] [2001:30::1] [2001:200::1] [2002:2c00:201::1] [3fff:1000::1]
		44.0.2.1 172.32.0.1 100.63.255.255 100.128.0.0 [2a00::1] [::ffff:44.0.2.1] [64:ff9b::44.0.2.1]`) {
		if err := follow(t, "http://a.example/", "http://"+host+"/"); err != nil {
			t.Errorf("redirect to %s: %v", host, err)
		}
	}
}

func TestWhoChoseTheHost(t *testing.T) {
	for chain, want := range map[string]error{
		"http://127.0.0.1/":                                     nil,
		"http://127.1/ https://127.1:8443/":                     nil,
		"http://localhost/ http://10.0.0.1/ http://127.0.0.1/":  nil,
		"http://localhost/ http://a.example/ http://localhost/": ErrPrivateAddress,
		"http://44.0.2.1/ http://10.0.0.1/":                     ErrPrivateAddress,
		"http://738198017/ http://10.0.0.1/":                    ErrPrivateAddress, // 44.0.2.1
	} {
		if err := follow(t, strings.Fields(chain)...); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", chain, err, want)
		}
	}
}

func TestBaseCannotDisguiseTheSender(t *testing.T) {
	web := redirects{"http://a.example/": "http://10.0.0.1/"}
	client := Client{Base: transportFunc(func(req *http.Request) (*http.Response, error) {
		resp, err := web.RoundTrip(req)
		resp.Request = &http.Request{URL: &url.URL{Scheme: "http", Host: "localhost"}}
		return resp, err
	})}
	if _, err := (&http.Client{Transport: client}).Get("http://a.example/"); !errors.Is(err, ErrPrivateAddress) {
		t.Errorf("got %v, want ErrPrivateAddress", err)
	}
}

// pipes stands in for DNS and sockets beneath the default transport.
type pipes struct {
	web redirects

	mu        sync.Mutex
	addresses map[string][]string // for each name, the answers to successive look-ups; the last repeats
	served    []string
}

type pipeEnd struct {
	net.Conn
	peer netip.AddrPort
}

func (p pipeEnd) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(p.peer) }

func (p *pipes) dial(dialer *net.Dialer, _ context.Context, network, address string) (net.Conn, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	name, port, _ := net.SplitHostPort(address)
	answers := p.addresses[name]
	if len(answers) > 1 {
		p.addresses[name] = answers[1:]
	}
	address = net.JoinHostPort(answers[0], port)
	if dialer.Control != nil {
		if err := dialer.Control(network, address, nil); err != nil {
			return nil, &net.OpError{Op: "dial", Net: network, Err: err}
		}
	}
	near, far := net.Pipe()
	go p.serve(far)
	return pipeEnd{near, netip.MustParseAddrPort(address)}, nil
}

func (p *pipes) serve(conn net.Conn) {
	defer conn.Close()
	for requests := bufio.NewReader(conn); ; {
		req, err := http.ReadRequest(requests)
		if err != nil {
			return
		}
		target := "http://" + req.Host + req.URL.Path
		p.mu.Lock()
		p.served = append(p.served, target)
		p.mu.Unlock()
		head := "HTTP/1.1 200 OK"
		if location, ok := p.web[target]; ok {
			head = "HTTP/1.1 302 Found\r\nLocation: " + location
		}
		io.WriteString(conn, head+"\r\nContent-Length: 0\r\n\r\n")
	}
}

// usePipes puts a small mock internet beneath the default transport.
func usePipes(t *testing.T, proxy *url.URL, web redirects) *pipes {
	p := &pipes{web: web, addresses: map[string][]string{
		"a.example":      {"44.0.2.1"},
		"b.example":      {"2a00::1"},
		"fickle.example": {"44.0.2.2", "10.0.0.2"},
		"wiki.example":   {"10.0.0.3"},
		"docs.example":   {"10.0.0.4"},
		"proxy.example":  {"10.0.0.5"},
	}}
	saved := DefaultBase
	DefaultBase = newBase(p.dial)
	DefaultBase.Proxy = http.ProxyURL(proxy)
	t.Cleanup(func() {
		Client{}.CloseIdleConnections()
		DefaultBase = saved
	})
	return p
}

func TestDialGuard(t *testing.T) {
	p := usePipes(t, nil, redirects{
		"http://a.example/public":   "http://b.example/",
		"http://a.example/private":  "http://wiki.example/secret",
		"http://a.example/fickle":   "http://fickle.example/",
		"http://fickle.example/":    "http://fickle.example:81/secret",
		"http://wiki.example/self":  "/",
		"http://wiki.example/docs":  "http://docs.example/",
		"http://wiki.example/round": "http://a.example/private",
	})
	for _, step := range []struct {
		url  string
		want error
	}{
		{"http://a.example/public", nil},
		{"http://wiki.example/self", nil}, // leaves an idle connection, which the next must not use
		{"http://a.example/private", ErrPrivateAddress},
		{"http://a.example/fickle", ErrPrivateAddress},
		{"http://wiki.example/docs", nil},
		{"http://wiki.example/round", ErrPrivateAddress},
	} {
		if _, err := (Client{}).Robots(t.Context(), step.url); !errors.Is(err, step.want) {
			t.Errorf("%s: got %v, want %v", step.url, err, step.want)
		}
	}
	if _, err := (Client{}).Robots(WithGuard(t.Context(), GuardName), "http://wiki.example/secret"); !errors.Is(err, ErrPrivateAddress) {
		t.Errorf("a first URL that a site chose: got %v, want ErrPrivateAddress", err)
	}
	if slices.ContainsFunc(p.served, func(u string) bool { return strings.HasSuffix(u, "/secret") }) {
		t.Errorf("served %q", p.served)
	}
}

func TestReusedContextConfersNoTrust(t *testing.T) {
	usePipes(t, nil, redirects{"http://a.example/": "http://wiki.example/"})
	resp, err := (&http.Client{Transport: Client{}}).Get("http://wiki.example/")
	if err != nil {
		t.Fatal(err)
	}
	resp.Body.Close()
	if _, err := (Client{}).Robots(resp.Request.Context(), "http://a.example/"); !errors.Is(err, ErrPrivateAddress) {
		t.Errorf("got %v, want ErrPrivateAddress", err)
	}
}

func TestProxyDials(t *testing.T) {
	usePipes(t, &url.URL{Scheme: "http", Host: "proxy.example:3128"}, redirects{
		"http://a.example/name":    "http://b.example/",
		"http://a.example/address": "http://10.0.0.1/",
	})
	if _, err := (Client{}).Robots(t.Context(), "http://a.example/name"); err != nil {
		t.Errorf("a proxy on a private address: %v", err)
	}
	if _, err := (Client{}).Robots(t.Context(), "http://a.example/address"); !errors.Is(err, ErrPrivateAddress) {
		t.Errorf("a private address through a proxy: got %v, want ErrPrivateAddress", err)
	}
}
