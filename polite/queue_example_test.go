package polite_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"time"

	"github.com/robots/robots/polite"
)

// fakeWeb answers for every host without using the network. Each robots.txt disallows /admin/.
type fakeWeb struct{}

func (fakeWeb) RoundTrip(req *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	if req.URL.Path == "/robots.txt" {
		io.WriteString(w, "User-agent: *\nDisallow: /admin/\n")
	}
	return w.Result(), nil
}

func ExampleQueue() {
	ctx := context.Background()
	seeds := []*url.URL{
		{Scheme: "https", Host: "books.example", Path: "/"},
		{Scheme: "https", Host: "books.example", Path: "/admin/"},
		{Scheme: "https", Host: "comics.example", Path: "/"},
	}

	transport := &polite.Transport{
		Agent:    "ExampleBot",
		MinDelay: time.Second,
		Timeout:  30 * time.Second,
		Base:     fakeWeb{}, // Leave this out to use the network.
	}
	queue := &polite.Queue{Transport: transport, Workers: 64}
	for _, u := range seeds {
		queue.Add(u)
	}
	err := queue.Run(ctx, func(u *url.URL, resp *http.Response, err error) {
		if err != nil {
			fmt.Println(u, "failed")
			return
		}
		fmt.Println(u, resp.Status) // Read resp.Body here, and Add the page's links.
	})
	if err != nil {
		fmt.Println("stopped with", len(queue.Pending()), "URLs left")
	}
	// Unordered output:
	// https://books.example/ 200 OK
	// https://comics.example/ 200 OK
	// https://books.example/admin/ failed
}
