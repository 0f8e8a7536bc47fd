package robots_test

import (
	"encoding/json"
	"fmt"
	"log"
	"strings"

	"github.com/robots/robots"
)

func Example() {
	body := strings.NewReader("User-agent: *\nDisallow: /admin\nAllow: /admin/help\n")
	file, err := robots.Parse(body)
	if err != nil {
		log.Fatal(err) // only reading can fail
	}
	group := file.Group("ExampleBot") // keep one for each site

	fmt.Println(group.Allowed("https://example.com/admin/users")) // false
	fmt.Println(group.Allowed("https://example.com/admin/help"))  // true
	fmt.Println(group.Explain("/admin/users").Rule)               // Disallow: /admin
	// Output:
	// false
	// true
	// Disallow: /admin
}

func ExampleFile_Group() {
	file := robots.ParseBytes([]byte("User-agent: googlebot\nCrawl-delay: 1.5\nDisallow: /drafts/\n"))
	group := file.Group("Googlebot-Image", "Googlebot")
	delay, _ := group.CrawlDelay()
	fmt.Println(group.Agent(), delay)
	// Output: Googlebot 1.5s
}

// To obey the rules for two names, get a Group for each.
func ExampleFile_Group_both() {
	file := robots.ParseBytes([]byte("User-agent: CCBot\nDisallow: /a\n\nUser-agent: GPTBot\nDisallow: /b\n"))

	allowed := true
	for _, name := range []string{"CCBot", "GPTBot"} {
		allowed = allowed && file.Group(name).Allowed("/b")
	}
	fmt.Println("both:", allowed)
	fmt.Println("the first that is named:", file.Group("CCBot", "GPTBot").Allowed("/b"))
	// Output:
	// both: false
	// the first that is named: true
}

// This keeps the URLs that two crawlers may both fetch, by files that were stored earlier.
func Example_filter() {
	stored := map[string][]byte{
		"https://example.com/robots.txt": []byte("User-agent: CCBot\nDisallow: /cart/\n\nUser-agent: GPTBot\nDisallow: /shop/\n"),
	}
	urls := []string{"https://example.com/blog/", "https://example.com/shop/", "https://other.example/"}

	groups := map[string][]*robots.Group{}
	for location, body := range stored {
		file := robots.ParseBytes(body)
		groups[location] = []*robots.Group{file.Group("CCBot"), file.Group("GPTBot")}
	}

	for _, url := range urls {
		location, err := robots.Locate(url)
		keep := err == nil && groups[location] != nil
		for _, group := range groups[location] {
			keep = keep && group.Allowed(url)
		}
		fmt.Println(keep, url)
	}
	// Output:
	// true https://example.com/blog/
	// false https://example.com/shop/
	// false https://other.example/
}

func ExampleGroup_Explain() {
	decision := new(robots.Group).Explain("example.com/a")
	fmt.Println(decision)
	// Output: refused: the URL must start with a scheme and host (https://example.com) or with /
}

func ExampleFile_MarshalJSON() {
	stored, _ := json.Marshal(robots.ParseBytes([]byte("User-agent: *\nDisallow: /admin\n")))

	var file robots.File
	if err := json.Unmarshal(stored, &file); err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Group("ExampleBot").Explain("/admin/users"))
	// Output: disallowed by line 2, "Disallow: /admin"
}

func ExampleLocate() {
	fmt.Println(robots.Locate("https://user@Bücher.example:443/a?b"))
	// Output: https://xn--bcher-kva.example/robots.txt <nil>
}

func ExampleDirectives() {
	for d := range robots.Directives([]byte("User-agent: *\n\nDisalow /tmp\n")) {
		fmt.Printf("line %d: %v, spelt %q\n", d.Line, d.Kind, d.Key)
	}
	// Output:
	// line 1: User-agent, spelt "User-agent"
	// line 3: Disallow, spelt "Disalow"
}
