package web

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/robots/robots"
	"github.com/robots/robots/lint"
)

var savedFiles = []struct {
	body, text, newline string
	hasNotice           bool
}{
	{"User-agent: *\nDisallow: /é", "User-agent: *\nDisallow: /é", "\n", false},
	{"\xEF\xBB\xBFUser-agent: *\r\nDisallow: /\r\n\n", "User-agent: *\nDisallow: /\n\n", "\r\n", false},
	{"User-agent: *\rDisallow: /\r", "User-agent: *\nDisallow: /\n", "\n", false},
	{"\xFF\xFEa\x00:\x00\xE9\x00\r\x00\n\x00", "a:é\n", "\r\n", true},
	{"User-agent: *\nDisallow: /caf\xE9\n", "User-agent: *\nDisallow: /caf\uF7E9\n", "\n", true},
	{"\xEF\xBBUser-agent: *\nDisallow: /", "\uF7EF\uF7BBUser-agent: *\nDisallow: /", "\n", true},
	{"\uFEFF\uFEFFUser-agent: *\nDisallow: /", "\uFEFFUser-agent: *\nDisallow: /", "\n", false},
	{"# \uF7E9\uFFFD", "# \uF7EF\uF79F\uF7A9\uFFFD", "\n", false},
	{"\xFF\xFE\x21\xFF", "\uFF21", "\n", true},
	{"", "", "\n", false},
}

func TestOpening(t *testing.T) {
	for _, want := range savedFiles {
		c := newClient(t, Source{Body: []byte(want.body)})
		got := c.served
		if opened := ask[editable](c, "/file", openQuestion{[]byte(want.body)}); opened.Text != got.Text {
			t.Errorf("%q: opened in the page it is %q, and served %q", want.body, opened.Text, got.Text)
		}
		if got.Text != want.text || got.Newline != want.newline || (got.Notices != nil) != want.hasNotice {
			t.Errorf("%q: got %q, %q and %q", want.body, got.Text, got.Newline, got.Notices)
		}
	}
}

func TestOpeningSaysHowTheFileIsServed(t *testing.T) {
	c := newClient(t, Source{Response: &lint.Response{URL: "https://example.com/robots.txt", Status: 403}})
	if notices := c.served.Notices; len(notices) != 1 || !strings.Contains(notices[0], "status 403 does not keep crawlers out") {
		t.Errorf("got %q", notices)
	}
	if got := ask[findingsAnswer](c, "/findings", draft{"User-agent: *\nDisallow: a"}).Findings; len(got) != 1 || got[0].Code != lint.NoLeadingSlash {
		t.Errorf("the draft has %+v", got)
	}
}

func TestServedFileIsReadAgain(t *testing.T) {
	body, err := "# 1", error(nil)
	c := newClient(t, Source{Body: []byte(body), Reread: func() ([]byte, error) { return []byte(body), err }})
	known := servedQuestion{c.served.Version}
	if got := ask[*editable](c, "/served", known); got != nil {
		t.Errorf("the same file was sent again: %+v", got)
	}
	body = "# 2"
	if got := ask[editable](c, "/served", known); got.Text != body || got.Version == known.Version {
		t.Errorf("got %+v", got)
	}
	err = os.ErrNotExist
	wantRefusal(t, send(c, "/served", known), http.StatusBadRequest, "does not exist")
	if got := ask[editable](c, "/served", servedQuestion{}); got.Text != "# 1" {
		t.Errorf("a new page got %+v", got)
	}
}

// checkSameLines holds the draft, as the page sends it back, to the file that it came from.
func checkSameLines(t *testing.T, body []byte) {
	o := newEditable(body)
	if !utf8.ValidString(o.Text) || strings.Contains(o.Text, "\r") {
		t.Fatalf("an editor cannot hold %.200q", o.Text)
	}
	sent := withoutStandIns(o.Mark + strings.ReplaceAll(o.Text, "\n", o.Newline))
	if !slices.Equal(slices.Collect(robots.Directives(body)), slices.Collect(robots.Directives(sent))) {
		t.Fatalf("the lines of %.200q became %.200q", body, sent)
	}
}

func FuzzOpening(f *testing.F) {
	for _, file := range savedFiles {
		f.Add([]byte(file.body))
	}
	f.Fuzz(checkSameLines)
}

func TestRealFilesOpenUnchanged(t *testing.T) {
	shared := os.Getenv("ROBOTS_SHARED")
	if shared == "" {
		t.Skip("ROBOTS_SHARED is not set")
	}
	names, err := filepath.Glob(filepath.Join(shared, "corpus", "files", "*"))
	if err != nil || len(names) == 0 {
		t.Fatal("no files", err)
	}
	for _, name := range names {
		body, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		checkSameLines(t, body)
	}
}
