package agent

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const chrome = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36"

func TestAppendNames(t *testing.T) {
	for agent, want := range map[string][]string{
		"":                                     nil,
		" FooBot ":                             {"FooBot"},
		"Chrome":                               {"Chrome"},
		"Chrome/1":                             nil,
		"Foo Pro/1.0 (Compatible; Bar)":        {"Foo Pro", "Foo", "Bar"},
		"FooBot/1.0 (compatible; MSIE 9.0)":    {"FooBot"},
		"Mozilla/5.0 (compatible; FooBot/1.0)": {"FooBot"},
		chrome + " FooBot/1.0":                 nil,
	} {
		if got := AppendNames(nil, agent); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", agent, got, want)
		}
	}
}

func TestCheck(t *testing.T) {
	for want, agents := range map[error][]string{
		nil:        {"FooBot", "*", "Foo's Bot", "Foo Inc.", "Mail.RU_Bot", "FooBot/1.0 (search, news; a@example.com)", chrome + " FooBot", "Mozilla/5.0 FooBot/1.0"},
		ErrBrowser: {chrome, "Mozilla/5.0 (like) FooBot/1", "Mozilla/5.0", chrome + " (+https://example.com/bot)"},
		ErrNoName:  {"", " ", "/1.0", "Mozilla/5.0 (compatible;)", "Safari/605"},
		ErrStray:   {"FooBot.", "FooBot\u200B", "\uFEFFFooBot/1.0", "Foo\u00ADBot"},
		ErrNotBare: {"FooBot,Other", "FooBot, Other", `"FooBot"`, "'FooBot'", "“FooBot”", `"` + chrome + `"`, "User-agent: FooBot"},
	} {
		for _, agent := range agents {
			if got := Check(agent); got != want {
				t.Errorf("%q: got %v, want %v", agent, got, want)
			}
		}
	}
}

func TestValuesThatName(t *testing.T) {
	naming := []string{"foo-bot", "Foo-Bot/1.2", "foo-bot*", "Foo\u2011Bot Pro", "Bar,\tFoo-Bot", "Mozilla/5.0 (COMPATIBLE; Foo-Bot/1.2)"}
	others := []string{"", "Foo", "Foo-Bot\u2013News", "Foo-Bot2", "Bar Foo-Bot", "Bar; Foo-Bot", "Bar,Foo-Bot_"}
	values := slices.Concat(naming, others)
	for _, text := range []string{"Foo-Bot", "foo\u2212bot"} {
		name := NewName(text)
		for i, value := range values {
			if name.In(value) != (i < len(naming)) {
				t.Errorf("%q in %q: got %t", text, value, name.In(value))
			}
		}
		if got := NewIndex(values).Naming(name); !slices.Equal(got, []int{0, 1, 2, 3, 4, 5}) {
			t.Errorf("the index has %q at %v", text, got)
		}
	}
}

func TestFind(t *testing.T) {
	values := []string{"*", "5.0", "Safari", "Compatible", "icon", "BarBot", "FooBot/2", "Icon Fetcher", "Big\u2011Bot"}
	for header, want := range map[string]string{
		chrome:                                   "",
		"Mozilla/5.0 (compatible; MyBot/1)":      "",
		chrome + " foobot barbot":                "barbot",
		"FooBot/1 (Icon Fetcher)":                "Icon Fetcher",
		"X/1 (Big\u2013Bot)":                     "Big-Bot",
		"X/1 (icons; FooBot2; Big-Bot)":          "Big-Bot",
		"X/1 (like FooBot; http://a/BarBot)":     "",
		"X/1 (BarBot@example.com) Icon\nFetcher": "Icon",
	} {
		for _, padding := range []string{"", strings.Repeat(" x", shortHeader)} {
			if got := Find(header+padding, values); got != want {
				t.Errorf("%q: got %q, want %q", header, got, want)
			}
		}
	}
}

// Each side is made of the other's words, so no search can stop early. The time
// must follow the size, and not its square.
func BenchmarkLongHeader(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		var values []string
		for i := range n {
			values = append(values, strings.Repeat("a ", 1+i%20)+fmt.Sprint("a", i))
		}
		header, list := "X/1 "+strings.Repeat("a ", 10*n), strings.Repeat("a,", 10*n)
		b.Run(fmt.Sprint(n, "/lines"), func(b *testing.B) {
			for b.Loop() {
				Find(header, values)
			}
		})
		b.Run(fmt.Sprint(n, "/commas"), func(b *testing.B) {
			for b.Loop() {
				name := NewName(list[:5*n] + "b")
				name.In(list)
			}
		})
	}
}
