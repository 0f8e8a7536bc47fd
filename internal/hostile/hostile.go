// Package hostile writes files and URLs that are meant to stall a matcher, for
// tests and benchmarks.
package hostile

import (
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/robots/robots"
)

// A Shape is a way to write rules, and paths that keep them busy.
type Shape struct {
	Name  string
	rules int                              // at most; 0 fills the file
	rule  func(r *rand.Rand, i int) string // the value of rule i
	path  func(r *rand.Rand, size int) string
}

// File returns the rules in one "*" group, within robots.MaxSize.
func (s Shape) File() []byte {
	r := rand.New(rand.NewPCG(1, 1))
	file := []byte("User-agent: *\n")
	for i := 0; s.rules == 0 || i < s.rules; i++ {
		line := "Allow:" + s.rule(r, i) + "\n"
		if len(file)+len(line) > robots.MaxSize {
			break
		}
		file = append(file, line...)
	}
	return file
}

// Path returns a path of the given size.
func (s Shape) Path(size int) string {
	return ("/" + s.path(rand.New(rand.NewPCG(2, 2)), size))[:size]
}

const (
	two     = "ab"
	seventy = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_~!'(),"
	high    = "\x81\x82\x83\x84"
)

func word(r *rand.Rand, letters string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = letters[r.IntN(len(letters))]
	}
	return string(b)
}

func as(n int) string { return strings.Repeat("a", n) }

// pieces writes rules of count random pieces, then one that no path has,
// although each has its letters.
func pieces(letters string, count, size int) func(*rand.Rand, int) string {
	return func(r *rand.Rand, _ int) string {
		var rule strings.Builder
		for range count {
			rule.WriteString("*" + word(r, letters, size))
		}
		return rule.String() + "*//"
	}
}

func random(letters string) func(*rand.Rand, int) string {
	return func(r *rand.Rand, size int) string { return word(r, letters, size) }
}

func run(_ *rand.Rand, size int) string { return "b" + as(size) }

func nearMiss(length int) func(*rand.Rand, int) string {
	return func(_ *rand.Rand, i int) string { return "*" + as(1+i%7+length) + "b" }
}

// Shapes returns every shape.
func Shapes() []Shape {
	return []Shape{
		{"one-letter pieces, 2 letters", 0, pieces(two, 400, 1), random(two)},
		{"one-letter pieces, 70 letters", 0, pieces(seventy, 300, 1), random(seventy)},
		{"three-letter pieces, 70 letters", 0, pieces(seventy, 20, 3), random(seventy)},
		{"the shortest rules", 0, func(*rand.Rand, int) string { return "*ab" }, run},
		{"short runs of one letter", 0, nearMiss(1), run},
		{"long runs of one letter", 0, nearMiss(70), run},
		{"random words, 2 letters", 0, pieces(two, 1, 20), random(two)},
		{"many random words, 2 letters", 0, pieces(two, 30, 6), random(two)},
		{"long random words, 70 letters", 0, pieces(seventy, 1, 500), random(seventy)},
		{"pieces that are suffixes", 0, func(_ *rand.Rand, i int) string { return "*" + as(i+1) + "*b" }, run},
		{"branching suffixes", 0, func(_ *rand.Rand, i int) string { return "*" + as(i+1) + "*b" + as(i+1) + "*//" }, run},
		{"raw non-ASCII", 0, pieces(high, 1, 12), random(high)},
		{"long raw non-ASCII", 0, pieces(high, 1, 600), random(high)},
		{"with and without ?", 0, func(r *rand.Rand, i int) string {
			return strings.Repeat("*?", i%2) + strings.Repeat("*%2F*a", 50) + "*" + word(r, two, 24)
		}, func(r *rand.Rand, size int) string {
			return "?" + strings.ReplaceAll(word(r, "ab/", size), "/", "%2F")
		}},
		{"only stars", 1, func(*rand.Rand, int) string { return strings.Repeat("*", robots.MaxSize-100) + "ab" }, run},
		{"one huge piece", 15, nearMiss(16 << 10), run},
		{"distinct suffixes", 0, func(_ *rand.Rand, i int) string { return "*a" + strconv.Itoa(i) + "$" }, random("a0123456789")},
		{"under the search budget", 31, nearMiss(1), run},
		{"under the index threshold", 256, nearMiss(70), run},
	}
}
