package tracing_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"

	"github.com/robots/robots/polite"
)

// fetchPage returns up to 1 MiB of the page at a URL that a user supplied.
func fetchPage(ctx context.Context, client *http.Client, logger *slog.Logger, rawURL string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, rawURL, nil)
	if err != nil {
		return nil, err
	}
	resp, err := client.Do(req)
	if refusal, ok := errors.AsType[*polite.Error](err); ok {
		logger.InfoContext(ctx, "refused", "why", refusal)
	}
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("status %d", resp.StatusCode)
	}
	return io.ReadAll(io.LimitReader(resp.Body, 1<<20))
}

// A service fetches its users' URLs, and one of them names a server on loopback.
func Example_service() {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	var logs strings.Builder
	logger := slog.New(slog.NewTextHandler(&logs, nil))

	client := &http.Client{Transport: &polite.Transport{
		Agent:      "ExampleBot",
		PublicOnly: true,
		MaxWait:    2 * time.Second,
		Timeout:    10 * time.Second,
		Base:       otelhttp.NewTransport(polite.NewBase()),
	}}
	fetchPage(context.Background(), client, logger, server.URL+"/admin")

	// The time and the server's port differ in each run.
	_, line, _ := strings.Cut(logs.String(), " ")
	fmt.Print(strings.ReplaceAll(line, server.URL, "http://127.0.0.1:8080"))
	// Output:
	// level=INFO msg=refused why.code=private_address why.url=http://127.0.0.1:8080/admin why.cause="PublicOnly forbids a local or private address: 127.0.0.1"
}
