package polite_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"

	"github.com/robots/robots/polite"
)

func ExampleQueue() {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	u, _ := url.Parse(server.URL + "/page")
	ctx, transport := context.Background(), &polite.Transport{Agent: "ExampleBot"}

	queue := &polite.Queue{Transport: transport, Workers: 64}
	queue.Add(u)
	err := queue.Run(ctx, func(u *url.URL, resp *http.Response, err error) {
		if err != nil {
			fmt.Println(u.Path, "failed:", err)
			return
		}
		fmt.Println(u.Path, resp.Status) // Read resp.Body here, and Add the page's links.
	})
	if err != nil {
		fmt.Println("stopped with", len(queue.Pending()), "URLs left")
	}
	// Output: /page 404 Not Found
}
