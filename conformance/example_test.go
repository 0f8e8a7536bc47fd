package conformance_test

import (
	"fmt"

	"github.com/robots/robots"
	"github.com/robots/robots/conformance"
)

func ExampleRun() {
	failures := conformance.Run(func(robotsTxt []byte, agent, url string) bool {
		return robots.ParseBytes(robotsTxt).Group(agent).Allowed(url)
	})
	for _, failure := range failures {
		fmt.Println(failure)
	}
	fmt.Println(len(failures), "failures")
	// Output: 0 failures
}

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
