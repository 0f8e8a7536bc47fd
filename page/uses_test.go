package page

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/robots/robots"
)

// summary lists the uses that are not silently allowed, each with its reasons.
func summary(u Uses) string {
	var parts []string
	for i, use := range []Use{u.Fetch, u.Index, u.Follow, u.Train, u.AIInput} {
		name := []string{"fetch", "index", "follow", "train", "input"}[i]
		switch {
		case use.Stated && use.Allowed:
			name += "=yes"
		case use.Stated:
			name += "=no"
		case use.Allowed:
			continue
		default:
			name += "=?"
		}
		for _, reason := range use.Reasons {
			name += fmt.Sprint(" ", reason.Place[:1], reason.Line)
		}
		parts = append(parts, name)
	}
	return strings.Join(parts, ", ")
}

func TestUses(t *testing.T) {
	const unknown = "fetch=?, index=?, follow=?, train=?, input=?"
	for _, test := range []struct {
		name, rules, url, header, body, want string
		fails                                bool
	}{
		{name: "silence"},
		{name: "all three places", rules: "Content-Usage: train-ai=n", header: "TDM-Reservation: 1", body: meta("noai"), want: "train=no r2 h0 p1, input=no p1"},
		{name: "any no wins", rules: "Allow: /\nContent-Signal: search=yes, ai-train=yes, ai-input=yes", body: meta("none, ai-training:disallow"), want: "fetch=yes r2, index=no p1, follow=no p1, train=no p1, input=yes r3"},
		{name: "no in the file wins", rules: "Content-Usage: search=n, ai-use=n, ai-input=n", body: meta("index, ai-grounding:allow"), want: "index=no r2, input=no r2"},
		{name: "yes on the page", body: meta("ai-training:allow, ai-grounding:allow"), want: "train=yes p1, input=yes p1"},
		{name: "grounding by others", header: "X-Robots-Tag: FooBot: ai-grounding:disallowextended", want: "input=no h0"},
		{name: "TDM tag", body: `<meta name="tdm-reservation" content="1">`, want: "train=no p1"},
		{name: "expired", body: meta("unavailable_after: 25 Jun 2010 15:00 CEST"), want: "index=no p1"},
		{name: "not yet expired", body: meta("unavailable_after: 2999-01-01"), want: "index=yes p1"},
		{name: "expired past MaxSources", body: strings.Repeat(meta("unavailable_after: 2999-01-01"), MaxSources) + meta("unavailable_after: 2001-01-01"), want: "index=no"},
		{name: "disallowed", rules: "Disallow: /\nContent-Usage: train-ai=n", want: "fetch=no r2, index=no r2, follow=no r2, train=no r2, input=no r2"},
		{name: "not HTML", header: "Content-Type: application/pdf", body: noindexTag},
		{name: "XHTML", header: "Content-Type: application/XHTML+xml", body: noindexTag, want: "index=no p1"},
		{name: "coding undone", header: "Content-Encoding: gzip", body: noindexTag, want: "index=no p1"},
		{name: "coding left", header: "Content-Encoding: gzip", body: "\x1f\x8b\x08\x00", want: unknown, fails: true},
		{name: "coding on a second line", header: "Content-Encoding: identity\nContent-Encoding: br", body: "\x1b\x00", want: unknown, fails: true},
		{name: "coding left and not declared", header: "Content-Type: text/html", body: "\x1f\x8b\x08\x00", want: unknown, fails: true},
		{name: "an archive without a type", body: "\x1f\x8b\x08\x00"},
		{name: "any type", header: "Content-Type: */*", body: noindexTag, want: "index=no p1"},
		{name: "unknown type", header: "Content-Type: application/unknown", body: noindexTag, want: "index=no p1"},
		{name: "only a charset", header: "Content-Type: ; charset=utf-8", body: noindexTag, want: "index=no p1"},
		{name: "UTF-16 on a second line", header: "Content-Type: text/html\nContent-Type: text/html; charset=utf-16", body: strings.Join(strings.Split(noindexTag, ""), "\x00") + "\x00", want: "index=no p1"},
		{name: "expired on a day in UTC", body: meta("unavailable_after: 2010-06-25Z"), want: "index=no p1"},
		{name: "refused URL", url: "example.com/a", want: unknown, fails: true},
		{name: "long header", header: "Content-Usage: " + strings.Repeat("a", MaxHeaderSize+1), want: unknown, fails: true},
	} {
		header := http.Header{}
		for line := range strings.Lines(test.header) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
			header.Add(name, value)
		}
		policy := NewPolicy(robots.ParseBytes([]byte("User-agent: *\n"+test.rules)), "FooBot")
		uses, err := policy.Uses(cmp.Or(test.url, "https://example.com/a"), header, strings.NewReader(test.body))
		if got := summary(uses); got != test.want || (err != nil) != test.fails {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, err, test.want)
		}
	}
}

func TestUsesAfterAFailedRead(t *testing.T) {
	body := io.MultiReader(strings.NewReader(meta("nofollow, ai-training:allow")), iotest.ErrReader(io.ErrUnexpectedEOF))
	uses, err := new(Policy).Uses("/", nil, body)
	if got, want := summary(uses), "fetch=?, index=?, follow=no p1, train=?, input=?"; got != want || err == nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func BenchmarkUses(b *testing.B) {
	policy := NewPolicy(robots.ParseBytes([]byte("User-agent: *\nContent-Signal: search=yes, ai-train=no\nAllow: /")), "ExampleBot")
	header := http.Header{"Content-Type": {"text/html"}}
	for _, sections := range []int{4, 240} {
		body := article(sections)
		b.Run(fmt.Sprintf("%dKB", len(body)/1000), func(b *testing.B) {
			for b.Loop() {
				if _, err := policy.Uses("https://example.com/tides", header, strings.NewReader(body)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
