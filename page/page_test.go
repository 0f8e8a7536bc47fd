package page

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
)

func TestAgentsAddUp(t *testing.T) {
	header := http.Header{"X-Robots-Tag": {"FooBot-News: noindex", "noarchive"}}
	const body = `<meta name="foobot" content="nofollow"><meta name="foo crawler" content="noai">`
	for _, test := range []struct {
		agents []string
		want   Directives
	}{
		{nil, Directives{NoArchive: true}},
		{[]string{""}, Directives{NoArchive: true}},
		{[]string{"FooBot-News", "FooBot"}, Directives{NoArchive: true, NoIndex: true, NoFollow: true}},
		{[]string{"Mozilla/5.0 (compatible; FooBot/1.2; +https://example.com)"}, Directives{NoArchive: true, NoFollow: true}},
		{[]string{"FooBot Pro"}, Directives{NoArchive: true, NoFollow: true}},
		{[]string{"Foo Crawler/2"}, Directives{NoArchive: true, NoAI: true}},
	} {
		if got, err := Read(header, strings.NewReader(body), test.agents...); got != test.want || err != nil {
			t.Errorf("%q: got %+v, %v; want %+v", test.agents, got, err, test.want)
		}
	}
}

func TestBrowserAgentIsAnError(t *testing.T) {
	got, err := Read(nil, strings.NewReader(noindexTag), "Mozilla/5.0 (X11) Firefox/140.0")
	if got != noindex || err == nil || !strings.Contains(err.Error(), "product token") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestReadErrorKeepsWhatWasFound(t *testing.T) {
	for _, size := range []int{0, MaxSize - len(noindexTag)} {
		body := io.MultiReader(strings.NewReader(noindexTag+strings.Repeat(" ", size)), iotest.ErrReader(io.ErrUnexpectedEOF))
		got, err := Read(http.Header{"X-Robots-Tag": {"nofollow"}}, body)
		if got != none || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("after %d bytes: got %+v, %v", size, got, err)
		}
	}
}

func TestMaxSize(t *testing.T) {
	full := strings.Repeat(" ", MaxSize-len(noindexTag)) + noindexTag
	for _, test := range []struct {
		name, body string
		want       Directives
	}{
		{"exactly full", full, noindex},
		{"goes on", full + meta("nofollow"), Directives{NoIndex: true, Truncated: true}},
		{"cuts the tag", " " + full, Directives{Truncated: true}},
	} {
		body := strings.NewReader(test.body)
		if got, err := Read(nil, body); got != test.want || err != nil {
			t.Errorf("%s: got %+v, %v", test.name, got, err)
		}
		if read := len(test.body) - body.Len(); read > MaxSize+1 {
			t.Errorf("%s: read %d bytes", test.name, read)
		}
	}
}

func TestExplain(t *testing.T) {
	header := http.Header{"X-Robots-Tag": {"BadBot: none", "nofollow"}}
	const split, unclosed = "<META name=robots\ncontent='noai'>", `<meta name=robots content="none>`
	body := meta("all") + "\r\n" + split + "\n<noscript>\n" + noindexTag + "\n</noscript>" + unclosed + "text"
	_, got, err := Explain(header, strings.NewReader(body), "FooBot")
	want := []Source{
		{0, "X-Robots-Tag: nofollow", nofollow},
		{2, split, Directives{NoAI: true}},
		{5, noindexTag, noindex},
		{6, unclosed, none},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("error %v, sources (-want +got):\n%s", err, diff)
	}
}

// A field that add forgot, or that no rule sets, would lose what a page asks.
func TestEveryFieldHasARule(t *testing.T) {
	var all Directives
	for _, d := range lists {
		all.add(d)
	}
	for field, value := range reflect.ValueOf(all).Fields() {
		if value.IsZero() && field.Name != "Truncated" {
			t.Errorf("nothing sets %s", field.Name)
		}
	}
}

func TestValuesPrintAsWritten(t *testing.T) {
	got := fmt.Sprintf("%q", []fmt.Stringer{PreviewUnset, PreviewStandard, Preview(9), NotStated, DisallowExtended})
	if want := `["" "standard" "" "" "disallowextended"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
