package edit_test

import (
	"fmt"
	"log"

	"github.com/robots/robots/edit"
)

func Example() {
	file, err := edit.Block(nil, edit.Who{All: true}, "/cart/")
	if err == nil {
		file, err = edit.Block(file, edit.Who{Names: []string{"GPTBot"}}, "/essays/")
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(file))
	// Output:
	// User-agent: *
	// Disallow: /cart/
	//
	// User-agent: GPTBot
	// Disallow: /cart/
	// Disallow: /essays/
}
