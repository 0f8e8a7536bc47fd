package page_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"

	"github.com/robots/robots/ext"
	"github.com/robots/robots/page"
	"github.com/robots/robots/polite"
)

// newEssaySite serves the site that docs/page-directives.md describes, on loopback.
func newEssaySite() *httptest.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("/robots.txt", func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, "User-agent: *\nContent-Signal: ai-train=no\n")
	})
	mux.HandleFunc("/essay", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		io.WriteString(w, `<meta name="robots" content="nofollow">`)
	})
	return httptest.NewServer(mux)
}

// A crawler fetches a page, and asks what it may do with it.
func Example_afterFetching() {
	server := newEssaySite()
	defer server.Close()
	ctx, pageURL := context.Background(), server.URL+"/essay"

	transport := &polite.Transport{Agent: "ExampleBot"}
	client := &http.Client{Transport: transport}

	resp, err := client.Get(pageURL)
	if err != nil {
		log.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, page.MaxSize+1)) // One more byte shows that the page is cut.
	if err != nil {
		log.Fatal(err)
	}

	uses, err := transport.Uses(ctx, resp, body)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("index:", uses.Index.Allowed, uses.Index.Reasons)
	fmt.Println("follow:", uses.Follow.Allowed, uses.Follow.Reasons)
	fmt.Println("train:", uses.Train.Allowed, uses.Train.Reasons)
	// Output:
	// index: true []
	// follow: false [page line 1: "<meta name=\"robots\" content=\"nofollow\">"]
	// train: false [robots.txt line 2: "Content-Signal: ai-train=no"]
}

// A crawler that collects training data skips the pages that robots.txt refuses for training.
func Example_beforeFetching() {
	server := newEssaySite()
	defer server.Close()
	ctx := context.Background()
	transport := &polite.Transport{Agent: "ExampleBot"}
	u, err := url.Parse(server.URL + "/essay")
	if err != nil {
		log.Fatal(err)
	}

	site, err := transport.Site(ctx, u) // This fetches only robots.txt, and caches it.
	if err != nil {
		log.Fatal(err)
	}
	prefs := ext.NewPreferences(site.File, transport.Agent)

	verdict, err := prefs.Ask(ext.Training, u.String(), nil) // There is no response header yet.
	if err != nil {
		log.Fatal(err)
	}
	if verdict.Answer == ext.No {
		fmt.Println("skip", u.Path, "because of", verdict.Statements[0].Text)
	}
	// Output: skip /essay because of Content-Signal: ai-train=no
}
