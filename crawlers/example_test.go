package crawlers_test

import (
	"fmt"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
)

func Example() {
	file := robots.ParseBytes([]byte("User-agent: *\nDisallow: /\n\nUser-agent: Googlebot\nAllow: /\n"))
	for _, name := range []string{"Googlebot-Image/1.0", "AdsBot-Google", "GPTBot"} {
		crawler, _ := crawlers.Lookup(name)
		fmt.Println(crawler.Token, crawler.Purposes, crawler.Group(file).Allowed("/"))
	}
	// Output:
	// Googlebot-Image search true
	// AdsBot-Google ads true
	// GPTBot training false
}
