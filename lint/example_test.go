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
