// Package spell guesses which word a mistyped one was meant to be.
package spell

import "github.com/robots/robots/internal/ascii"

// Nearest returns the first of words that is the fewest typos away from typed,
// ignoring case. It allows one typo for every four letters, and at least one.
func Nearest(typed string, words []string) (nearest string, ok bool) {
	var fewest int
	for _, word := range words {
		if !Within(max(1, len(word)/4), typed, word) {
			continue
		}
		if n := distance(typed, word); !ok || n < fewest {
			nearest, fewest, ok = word, n, true
		}
	}
	return nearest, ok
}

// Within reports whether a and b differ by at most the given number of typos, ignoring case.
func Within(typos int, a, b string) bool {
	return max(len(a)-len(b), len(b)-len(a)) <= typos && distance(a, b) <= typos
}

// distance returns the edit distance from a to b: how many bytes must be added, dropped,
// changed or swapped with a neighbour. It keeps only the last three rows of the matrix.
func distance(a, b string) int {
	a, b = ascii.ToLower(a), ascii.ToLower(b)
	width := len(b) + 1
	rows := make([]int, 3*width)
	older, old, row := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = 1 + min(old[j], old[j+1], row[j])
			if a[i] == b[j] {
				row[j+1] = old[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
