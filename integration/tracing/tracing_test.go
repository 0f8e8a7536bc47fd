// Package tracing_test checks that the address guard holds under otelhttp.
package tracing_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"golang.org/x/net/dns/dnsmessage"

	"github.com/robots/robots/polite"
)

// resolveToLoopback makes every name lead to 127.0.0.1, by way of a DNS server on loopback.
func resolveToLoopback(t *testing.T) {
	server, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		for packet := make([]byte, 1500); ; {
			n, client, err := server.ReadFrom(packet)
			var m dnsmessage.Message
			if err != nil || m.Unpack(packet[:n]) != nil {
				return
			}
			if m.Response, m.Authoritative = true, true; m.Questions[0].Type == dnsmessage.TypeA {
				header := dnsmessage.ResourceHeader{Name: m.Questions[0].Name, Class: dnsmessage.ClassINET}
				m.Answers = []dnsmessage.Resource{{Header: header, Body: &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}}}}
			}
			answer, _ := m.Pack()
			server.WriteTo(answer, client)
		}
	}()
	saved := net.DefaultResolver
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("udp", server.LocalAddr().String())
	}}
	t.Cleanup(func() {
		net.DefaultResolver = saved
		server.Close()
	})
}

func TestTheGuardHoldsUnderTracing(t *testing.T) {
	resolveToLoopback(t)
	spans := tracetest.NewSpanRecorder()
	otel.SetTracerProvider(trace.NewTracerProvider(trace.WithSpanProcessor(spans)))
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	server.Start()
	defer server.Close()
	page := strings.Replace(server.URL, "127.0.0.1", "intranet.example", 1)
	t.Setenv("NO_PROXY", "*")

	transport := &polite.Transport{
		Agent:      "ExampleBot",
		PublicOnly: true,
		Timeout:    10 * time.Second,
		Base:       otelhttp.NewTransport(polite.NewBase()),
	}
	client := &http.Client{Transport: transport}
	_, open := client.Get(page)
	if !errors.Is(open, polite.ErrPrivateAddress) || connections.Load() != 0 || len(spans.Ended()) != 1 {
		t.Errorf("got %v, with %d connections and %d spans", open, connections.Load(), len(spans.Ended()))
	}

	unguarded := &http.Client{Transport: &polite.Transport{Agent: "ExampleBot", Base: otelhttp.NewTransport(polite.NewBase())}}
	if resp, err := unguarded.Get(page); err != nil {
		t.Errorf("without PublicOnly: %v", err)
	} else {
		resp.Body.Close()
	}

	server.Close()
	if _, closed := client.Get(page); closed == nil || closed.Error() != open.Error() {
		t.Errorf("an open port gives %v, and a closed one %v", open, closed)
	}
}
