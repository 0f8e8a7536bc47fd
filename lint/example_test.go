package lint_test

import (
	"fmt"

	"github.com/robots/robots/lint"
)

func ExampleCheck() {
	for _, f := range lint.Check([]byte("User-agent: *\nDisallow: admin/\n")) {
		fmt.Println(f.Line, f.Severity, f.Code, "->", f.Fix)
	}
	// Output: 2 error no-leading-slash -> Disallow: /admin/
}

func ExamplePatch_Apply() {
	src := []byte("User-agent: *\nDisallow: /cart/\n\nUser-agent: Bingbot\nCrawl-delay: 5\n")
	if findings := lint.Check(src); len(findings) > 0 {
		about, _ := lint.Explain(findings[0].Code)
		fmt.Printf("%s\n%s", about.Advice, findings[0].Patch.Apply(src))
	}
	// Output:
	// If those pages should be closed to this crawler too, repeat the `*` rules in its group. Keep open the scripts, images and sitemaps that it needs.
	// User-agent: *
	// Disallow: /cart/
	//
	// User-agent: Bingbot
	// Crawl-delay: 5
	// Disallow: /cart/
}

func ExampleDiff() {
	before := []byte("User-agent: *\nDisallow: /shop/cart\n")
	after := []byte("User-agent: *\nDisallow: /shop\n")
	for _, access := range lint.Diff(before, after).Access {
		for _, change := range access.Changes {
			fmt.Println(access.Agents, change.URL, "allowed:", change.Allowed, "by", change.New.Rule)
		}
	}
	// Output: [*] /shop allowed: false by Disallow: /shop
}
