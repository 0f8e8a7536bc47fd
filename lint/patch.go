package lint

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Patch is the edits that fix one finding, in the order of their lines. Its line numbers are
// those of the file that was checked, so check the file again before you apply another patch.
type Patch []Splice

// A Splice removes Remove lines from a file, starting at Line, and inserts Insert there. Line may
// be one past the last line.
type Splice struct {
	Line   int      `json:"line"`
	Remove int      `json:"remove,omitempty"`
	Insert []string `json:"insert,omitempty"`
}

// Apply returns src with the edits made, in UTF-8 with no byte-order mark. Other lines stay as they
// are. New lines get the same line ending as the first line of src.
func (p Patch) Apply(src []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), src) // Neither decoder can fail.
	newline := "\n"
	if end, _ := nextLineEnd(text); end != nil {
		newline = string(end)
	}
	var out []byte
	line := 1
	takeUpTo := func(end int) []byte {
		start := text
		for ; line < end && len(text) > 0; line++ {
			_, text = nextLineEnd(text)
		}
		return start[:len(start)-len(text)]
	}
	for _, s := range p {
		out = append(out, takeUpTo(s.Line)...)
		takeUpTo(s.Line + s.Remove)
		if len(out) > 0 && !bytes.ContainsAny(out[len(out)-1:], "\r\n") {
			out = append(out, newline...)
		}
		for _, inserted := range s.Insert {
			out = append(append(out, inserted...), newline...)
		}
	}
	return append(out, text...)
}

// ApplyKeepingMark is like Apply, but keeps a UTF-8 byte-order mark. Use it for a file that is to
// be saved.
func (p Patch) ApplyKeepingMark(src []byte) []byte {
	const mark = "\ufeff"
	if bytes.HasPrefix(src, []byte(mark)) {
		return append([]byte(mark), p.Apply(src)...)
	}
	return p.Apply(src)
}

// nextLineEnd returns the first LF, CR or CRLF in text, if any, and what follows it.
func nextLineEnd(text []byte) (end, rest []byte) {
	i := bytes.IndexAny(text, "\r\n")
	switch {
	case i < 0:
		return nil, nil
	case bytes.HasPrefix(text[i:], []byte("\r\n")):
		return text[i : i+2], text[i+2:]
	}
	return text[i : i+1], text[i+1:]
}

func removal(line int) Splice { return Splice{Line: line, Remove: 1} }

func insertionAfter(line int, lines ...string) Splice { return Splice{Line: line + 1, Insert: lines} }
