// Quickstart parses a bundled robots.txt and prints some verdicts.
package main

import (
	_ "embed"
	"fmt"

	"github.com/robots/robots"
)

//go:embed robots.txt
var robotsTxt []byte

func main() {
	file := robots.ParseBytes(robotsTxt)
	group := file.Group("ExampleBot")

	for _, url := range []string{
		"https://example.com/",
		"https://example.com/reports/q3.html",
		"https://example.com/reports/public/q3.html",
		"https://example.com/manual.pdf",
	} {
		decision := group.Explain(url)
		why := decision.Reason.String()
		if decision.Reason == robots.Matched {
			why = fmt.Sprintf("line %d, %v", decision.Rule.Line, decision.Rule)
		}
		fmt.Printf("allowed=%-5t %s (%s)\n", decision.Allowed, url, why)
	}
	if delay, ok := group.CrawlDelay(); ok {
		fmt.Println("crawl delay:", delay)
	}
	fmt.Println("sitemaps:", file.Sitemaps())
}
