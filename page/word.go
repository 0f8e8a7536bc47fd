package page

import (
	"strings"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
)

// A word is one word of a list of rules, with the text around it. At the end of the list,
// its text is empty.
type word struct {
	gap  string // what separates it from the word before
	text string
	rest string // the list from this word on
}

// firstWord returns the first word of list: a name, a number or a lone *.
func firstWord(list string) word {
	start := 0
	for start < len(list) && !ascii.IsToken(list[start]) && list[start] != '*' {
		start++
	}
	end := min(start+1, len(list))
	for end < len(list) && list[start] != '*' && (ascii.IsToken(list[end]) || isDecimalPoint(list, end)) {
		end++
	}
	return word{gap: list[:start], text: list[start:end], rest: list[start:]}
}

func (w word) next() word { return firstWord(w.rest[len(w.text):]) }

// startsName reports whether name, which may be several words, starts at w and ends
// at a word boundary.
func (w word) startsName(name string) bool {
	text := w.rest
	if strings.HasPrefix(name, w.text) && strings.Contains(name, "-") { // The page may use a Unicode hyphen, which takes three bytes.
		text = agent.Fold(text[:min(len(text), 3*len(name)+3)])
	}
	rest, ok := strings.CutPrefix(text, name)
	return ok && (rest == "" || !ascii.IsToken(rest[0]))
}

func isDecimalPoint(s string, i int) bool {
	return s[i] == '.' && i+1 < len(s) && ascii.IsDigit(s[i+1])
}
