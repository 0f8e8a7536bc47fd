package conformance

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf16"
)

// Export writes the cases as one JSON array, in ASCII, one case to a line.
// Every case has the strings "id", "level", "section", "reason", "agent" and
// "url", the boolean "allowed", and the file as "robots": a list of pieces to be
// joined. A piece is "text", to be encoded as UTF-8, or "base64", and stands
// "repeat" times.
func Export(w io.Writer) error {
	out := bufio.NewWriter(w)
	separator := "[\n"
	for _, r := range records() {
		line, err := json.Marshal(record[string]{
			ID: r.ID, Level: r.Level, Section: r.Section, Reason: r.Reason,
			Robots: r.Robots, Agent: r.Agent, URL: string(r.URL.join()), Allowed: r.Allowed,
		})
		if err != nil {
			return err
		}
		out.WriteString(separator)
		writeASCII(out, line)
		separator = ",\n"
	}
	out.WriteString("\n]\n")
	return out.Flush()
}

// writeASCII writes JSON so that it reads the same under any locale's encoding.
func writeASCII(out *bufio.Writer, line []byte) {
	for _, unit := range utf16.Encode([]rune(string(line))) {
		if unit <= '~' {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
	}
}
