package page

import (
	"strings"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
)

// A word is a place in a list. Its text is empty at the end.
type word struct {
	gap    string // what separates it from the word before
	text   string
	onward string // the list from this word on
}

// firstWord finds a name, a number or a lone *.
func firstWord(list string) word {
	start := 0
	for start < len(list) && !ascii.IsToken(list[start]) && list[start] != '*' {
		start++
	}
	end := min(start+1, len(list))
	for end < len(list) && list[start] != '*' && (ascii.IsToken(list[end]) || isDecimalPoint(list, end)) {
		end++
	}
	return word{gap: list[:start], text: list[start:end], onward: list[start:]}
}

func (w word) next() word { return firstWord(w.onward[len(w.text):]) }

// startsName reports whether name, which may be several words, stands whole at w.
func (w word) startsName(name string) bool {
	text := w.onward
	if strings.HasPrefix(name, w.text) && strings.Contains(name, "-") { // The hyphen may be a typographer's, which takes three bytes.
		text = agent.Fold(text[:min(len(text), 3*len(name)+3)])
	}
	rest, ok := strings.CutPrefix(text, name)
	return ok && (rest == "" || !ascii.IsToken(rest[0]))
}

func isDecimalPoint(s string, i int) bool {
	return s[i] == '.' && i+1 < len(s) && ascii.IsDigit(s[i+1])
}
