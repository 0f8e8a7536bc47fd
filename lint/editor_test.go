package lint

// An editor calls Check and Diff after each keystroke, on a draft that differs
// from the loaded file by a line or so.

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// catalogue returns a file that lists pages, and has a wildcard in every so many rules.
func catalogue(size, wildcardEvery int) []byte {
	return []byte(fill(size, star, func(i int) string {
		if i%wildcardEvery == wildcardEvery-1 {
			return fmt.Sprintf("Disallow: /*/reports/archive-%d*.pdf$\n", i)
		}
		return fmt.Sprintf("Disallow: /shop/aisle-%d/item-%d\n", i*7%100, i)
	}))
}

const noWildcards = room

// withLine returns src with one more line, halfway down.
func withLine(src []byte, line string) []byte {
	at := bytes.LastIndexByte(src[:len(src)/2], '\n') + 1
	return slices.Concat(src[:at], []byte(line+"\n"), src[at:])
}

func TestOneLineFitsTheBudget(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 500 KiB files")
	}
	skipUnderRace(t)
	plain, mixed := catalogue(room, noWildcards), catalogue(room, 10)
	for _, test := range []struct {
		src  []byte
		line string
		same bool
	}{
		{plain, "Disallow: /new", false},
		{plain, "Disallow: /", false},
		{plain, "Allow: /*/a-rule-that-is-longer-than-the-rest", false},
		{plain, "User-agent: GPTBot", false},
		{mixed, "Disallow: /*.php$", false},
		{mixed, "Allow: /", true},
	} {
		if report := Diff(test.src, withLine(test.src, test.line)); report.Unfinished != nil || report.Same() != test.same {
			t.Errorf("%s: the same: %t; unfinished: %q", test.line, report.Same(), report.Unfinished)
		}
	}
}

func TestConcurrentCalls(t *testing.T) {
	src := catalogue(2<<10, 10)
	draft := withLine(src, "Disalow: /a\nUser-agent: Googlebot\nContent-Signal: ai-train=no\nAllow: /*.pdf$")
	var findings [4][]Finding
	var reports [4]*Report
	var calls sync.WaitGroup
	for i := range findings {
		calls.Go(func() { findings[i], reports[i] = Check(draft), Diff(src, draft) })
	}
	calls.Wait()
	for i := range findings {
		if findings[i] == nil || reports[i].Same() || !cmp.Equal(findings[i], findings[0]) || !cmp.Equal(reports[i], reports[0]) {
			t.Errorf("call %d: got %+v and %+v", i, findings[i], reports[i])
		}
	}
}

func BenchmarkKeystroke(b *testing.B) {
	for _, size := range []int{2 << 10, room} {
		src := catalogue(size, noWildcards)
		draft := withLine(src, "Disallow: /new")
		b.Run(fmt.Sprint("Check/", size), func(b *testing.B) {
			for b.Loop() {
				Check(draft)
			}
		})
		b.Run(fmt.Sprint("Diff/", size), func(b *testing.B) {
			for b.Loop() {
				Diff(src, draft)
			}
		})
	}
}
