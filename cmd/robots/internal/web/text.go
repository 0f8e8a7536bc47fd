package web

// A browser's editor holds only Unicode, and a file may hold any bytes. So a byte
// that is not UTF-8 travels as a private character, U+F780 for 0x80 and so on, as in
// the web's x-user-defined encoding. The draft is judged and downloaded with the
// bytes put back:
//
//	"Disallow: /caf\xE9"  <->  "Disallow: /caf\uF7E9"

import (
	"strings"
	"unicode/utf8"
)

const standInBase = 0xF700

func isStandIn(r rune) bool { return standInBase+0x80 <= r && r <= standInBase+0xFF }

// withStandIns also replaces the bytes of a stand-in that the file itself has.
func withStandIns(raw string) string {
	var text strings.Builder
	for raw != "" {
		r, size := utf8.DecodeRuneInString(raw)
		if r == utf8.RuneError && size == 1 || isStandIn(r) {
			r, size = standInBase+rune(raw[0]), 1
		}
		text.WriteRune(r)
		raw = raw[size:]
	}
	return text.String()
}

func withoutStandIns(text string) []byte {
	raw := make([]byte, 0, len(text))
	for _, r := range text {
		if isStandIn(r) {
			raw = append(raw, byte(r))
		} else {
			raw = utf8.AppendRune(raw, r)
		}
	}
	return raw
}
