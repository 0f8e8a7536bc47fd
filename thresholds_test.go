package robots

// The benchmarks behind the thresholds. The figures for users are in bench.

import (
	"fmt"
	"testing"
)

func numberedFile(head, format string, n int) *File {
	text := []byte(head)
	for i := range n {
		text = fmt.Appendf(text, format, 'a'+i%26, 'a'+i%7, i)
	}
	return ParseBytes(text)
}

func BenchmarkRules(b *testing.B) {
	path := []byte("/ca2/index.html")
	t := &target{path, path, traitsOf(path).lacked()}
	for _, n := range []int{manyRules / 4, manyRules, manyRules * 4, manyRules * 64} {
		g := numberedFile("User-agent: *\n", "Disallow: /%c%c%d/\n", n).Group()
		g.compile()
		for name, ix := range map[string]*index{"scan": nil, "index": g.buildIndex()} {
			b.Run(fmt.Sprint(n, "/", name), func(b *testing.B) {
				for b.Loop() {
					g.search(t, progress{}, ix)
				}
			})
		}
		b.Run(fmt.Sprint(n, "/build"), func(b *testing.B) {
			for b.Loop() {
				g.buildIndex()
			}
		})
	}
}

func BenchmarkGroup(b *testing.B) {
	for _, n := range []int{manyRecords, 10000} {
		f := numberedFile("", "User-agent: %c%cBot%d\nDisallow: /\n", n)
		index := f.indexAgents()
		b.Run(fmt.Sprint(n, "/scan"), func(b *testing.B) {
			for b.Loop() {
				f.byName.misses.Store(0)
				f.appendNaming(nil, "ccbot2")
			}
		})
		b.Run(fmt.Sprint(n, "/index"), func(b *testing.B) {
			for b.Loop() {
				index.appendNaming(nil, "ccbot2")
			}
		})
		b.Run(fmt.Sprint(n, "/build"), func(b *testing.B) {
			for b.Loop() {
				f.indexAgents()
			}
		})
	}
}
