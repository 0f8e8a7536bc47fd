package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/fetch"
)

// A console is a command's view of the outside.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	colour         bool // stdout is a terminal, and NO_COLOR is not set
	isTerminal     bool // stdout is a terminal
	progress       bool // stderr is a terminal

	command string       // the one that is running
	client  fetch.Client // it sends what -header gives
}

// warn prints one line on standard error.
func (con *console) warn(format string, args ...any) {
	fmt.Fprintf(con.stderr, "robots %s: %s\n", con.command, harmless(fmt.Sprintf(format, args...)))
}

// A report is all that a command prints at its end.
type report interface {
	print(w io.Writer, con *console)
	printJSON(w io.Writer) error
}

func (con *console) printReport(r report, asJSON bool) error {
	out := bufio.NewWriter(con.stdout)
	if !asJSON {
		r.print(out, con)
	} else if err := r.printJSON(out); err != nil {
		return err
	}
	return out.Flush()
}

// A colour is the escape sequence that turns it on.
type colour string

const (
	bold   colour = "\x1b[1m"
	red    colour = "\x1b[31m"
	green  colour = "\x1b[32m"
	yellow colour = "\x1b[33m"

	boldRed    colour = "\x1b[1;31m"
	boldYellow colour = "\x1b[1;33m"
	boldCyan   colour = "\x1b[1;36m"
)

// paint colours text on a terminal.
func (con *console) paint(c colour, text string) string {
	if !con.colour || c == "" {
		return text
	}
	return string(c) + text + "\x1b[0m"
}

func systemConsole() *console {
	return &console{
		stdin:      os.Stdin,
		stdout:     os.Stdout,
		stderr:     os.Stderr,
		colour:     isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "",
		isTerminal: isTerminal(os.Stdout),
		progress:   isTerminal(os.Stderr),
	}
}

func isTerminal(f *os.File) bool {
	return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// printable writes control characters, invisible characters and invalid UTF-8
// as Go escapes, so that text from a file or a server cannot drive a terminal.
func printable(s string) string {
	if ascii.IsPrintable([]byte(s)) {
		return s
	}
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if strconv.IsPrint(r) && (r != utf8.RuneError || size > 1) {
			out.WriteString(s[:size])
		} else {
			out.WriteString(strings.Trim(strconv.Quote(s[:size]), `"`))
		}
		s = s[size:]
	}
	return out.String()
}

// inert escapes what a CI runner would take for a command in a line of output:
// "::" at its start, and "##[" anywhere.
func inert(text string) string {
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, ":", `\x3a`, 1)
	}
	return strings.ReplaceAll(text, "##[", `##\x5b`)
}

// harmless is printable for text that a CI runner may read too.
func harmless(s string) string {
	// The fast path takes plain ASCII that can hold neither command, as nearly all text is.
	if s == "" || s[0] != ':' && s[0] != ' ' && strings.IndexByte(s, '#') < 0 && ascii.IsPrintable([]byte(s)) {
		return s
	}
	return inert(printable(s))
}

// A jsonLines writes values of one type, one to a line.
type jsonLines[T any] struct {
	out     io.Writer
	line    bytes.Buffer
	encoder *json.Encoder
}

func newJSONLines[T any](out io.Writer) *jsonLines[T] {
	j := &jsonLines[T]{out: out}
	j.encoder = json.NewEncoder(&j.line)
	j.encoder.SetEscapeHTML(false)
	return j
}

func (j *jsonLines[T]) write(value T) error {
	j.line.Reset()
	if err := j.encoder.Encode(value); err != nil {
		return err
	}
	line := j.line.Bytes()
	if !ascii.IsPrintable(line[:len(line)-1]) {
		line = escapeInvisible(line)
	}
	_, err := j.out.Write(line)
	return err
}

// escapeInvisible escapes what encoding/json leaves raw although a terminal
// acts on it: DEL, the C1 controls and the direction marks.
func escapeInvisible(line []byte) []byte {
	var escaped []byte
	for _, r := range string(line) {
		if r == '\n' || strconv.IsPrint(r) {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

var plainWord = regexp.MustCompile(`^[\w./:@,=+-]+$`)

// shellQuote returns text as one word of a shell's command line.
func shellQuote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
