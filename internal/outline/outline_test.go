package outline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
)

// checkOutline holds an outline against package robots, for every stretch of
// every User-agent value that could be a name.
func checkOutline(src []byte) error {
	o := New(src, NewBudget())
	groupOf := map[int]int{}
	for d := range robots.Directives(src) {
		groupOf[d.Line] = d.Group
	}
	for _, value := range o.File.Agents() {
		chars := strings.Split(strings.ToValidUTF8(value, ","), "")
		for start := range chars {
			for end := start + 1; end <= len(chars); end++ {
				name := strings.TrimSpace(strings.Join(chars[start:end], ""))
				if name == "" || name[0] == '*' || strings.ContainsAny(name, "/();,") {
					continue
				}
				var got, want []int
				for _, line := range o.File.AgentLines(name) {
					want = appendNew(want, groupOf[line])
				}
				c := o.For(crawlers.Crawler{Token: name})
				for _, g := range c.Policy.Groups {
					got = append(got, g.Line)
				}
				delay, ok := o.File.Group(name).CrawlDelay()
				if !slices.Equal(got, want) || c.Delay != delay || c.HasDelay != ok || !slices.Contains(o.Crawlers, c) {
					return fmt.Errorf("%q: got %+v with groups %v, want a listed crawler with groups %v", name, c, got, want)
				}
			}
		}
		for _, name := range Names(value) {
			if n := agent.NewName(name); !n.In(value) || o.Named(name).Within != "" {
				return fmt.Errorf("%q was not written for %q", value, name)
			}
		}
	}
	return nil
}

func TestOutlineAgreesWithGroup(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	parts := []string{"a", "B", "a", "b", " ", ",", ", ", "-", "\u2011", ".", "*", "/1", "(", ";", "compatible;", "\u00a0", "Mozilla/5 (compatible; "}
	files := 1500
	if testing.Short() {
		files = 200
	}
	for range files {
		var src strings.Builder
		for range 4 {
			src.WriteString("User-agent: ")
			for range r.IntN(6) {
				src.WriteString(parts[r.IntN(len(parts))])
			}
			src.WriteString([]string{"\n", "\nDisallow: /\n", "\nCrawl-delay: 1\n", "\nCrawl-delay: 2\nAllow:\n"}[r.IntN(4)])
		}
		if err := checkOutline([]byte(src.String())); err != nil {
			t.Fatalf("%v\n%s", err, &src)
		}
	}
}

func FuzzOutline(f *testing.F) {
	f.Add([]byte("User-agent: a b, c\u2013d\nCrawl-delay: 1\nUser-agent: Mozilla/5 (compatible; a)\nDisallow: /"))
	f.Add([]byte("User-agent: a\x93b"))
	f.Fuzz(func(t *testing.T, src []byte) {
		if err := checkOutline(src[:min(len(src), 150)]); err != nil {
			t.Error(err)
		}
	})
}
