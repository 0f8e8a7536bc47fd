package conformance_test

import (
	"fmt"

	"github.com/robots/robots/conformance"
)

// A parser that allows everything fails the first case, among many.
func ExampleFailure() {
	failures := conformance.Run(func(robotsTxt []byte, agent, url string) bool { return true })
	fmt.Println(failures[0])
	// Output:
	// line-end/lf (required, RFC 9309 section 2.2)
	//   LF ends a line.
	//   file:  "User-agent: *\nDisallow: /x\n"
	//   agent: "ExampleBot"
	//   url:   "https://example.com/x"
	//   want:  disallowed
	//   got:   allowed
}
