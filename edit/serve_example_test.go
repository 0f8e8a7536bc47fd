package edit_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/edit"
	"github.com/robots/robots/lint"
)

func buildRobotsTxt() ([]byte, error) {
	file, err := edit.Block(nil, edit.Who{All: true}, "/cart/")
	if err != nil {
		return nil, err
	}
	if file, err = edit.Block(file, edit.Who{Purposes: crawlers.Training}); err != nil {
		return nil, err
	}
	return edit.AddSitemap(file, "https://example.com/sitemap.xml")
}

// A service builds its robots.txt, serves it, and tests what it serves.
func Example_serve() {
	file, err := buildRobotsTxt()
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /robots.txt", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Write(file)
	})

	response := httptest.NewRecorder()
	mux.ServeHTTP(response, httptest.NewRequest("GET", "/robots.txt", nil))
	fmt.Println("mistakes:", len(lint.Errors(response.Body.Bytes())))

	served := robots.ParseBytes(response.Body.Bytes())
	for _, name := range []string{"Googlebot-Image", "GPTBot", "AdsBot-Google"} {
		crawler, _ := crawlers.Lookup(name)
		group := crawler.Group(served)
		fmt.Println(name, group.Allowed("/hats/"), group.Allowed("/cart/"))
	}
	// Output:
	// mistakes: 0
	// Googlebot-Image true false
	// GPTBot false false
	// AdsBot-Google true true
}
