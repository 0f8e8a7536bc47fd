package robots

// One path can be written in many ways. URLs and the literal pieces of rules go
// through the same function, and are compared byte for byte afterwards:
//
//	/%7euser/café menu  ->  /~user/caf%C3%A9%20menu
//
// The result is ASCII without control bytes. That frees two of those to stand
// for a literal * and $, so that in a pattern those two are always operators.

import (
	"bytes"
	"slices"
	"strings"

	"github.com/robots/robots/internal/ascii"
)

const (
	literalStar   = 1
	literalDollar = 2
)

// A spelling says how a byte is written when it comes raw and when it comes as
// %XX. Zero means as an escape.
type spelling struct{ raw, escaped byte }

var spellingOf = func() (table [256]spelling) {
	for i := range table {
		switch c := byte(i); {
		case ascii.IsLetter(c) || ascii.IsDigit(c) || strings.IndexByte("-._~!'()", c) >= 0:
			table[c] = spelling{c, c}
		case strings.IndexByte("/?:@&=+,;%", c) >= 0:
			table[c] = spelling{raw: c}
		}
	}
	table['*'] = spelling{literalStar, literalStar}
	table['$'] = spelling{literalDollar, literalDollar}
	return table
}()

// appendRespelt appends text in the one spelling.
func appendRespelt(dst []byte, text string) []byte {
	n := len(dst)
	dst = slices.Grow(dst, len("%XX")*len(text))
	dst = dst[:cap(dst)]
	for i := 0; i < len(text); i++ {
		c := text[i]
		as := spellingOf[c].raw
		if c == '%' {
			if decoded, ok := unescape(text[i:]); ok {
				c, as = decoded, spellingOf[decoded].escaped
				i += 2
			}
		}
		if as != 0 {
			dst[n] = as
			n++
		} else {
			n = len(appendEscape(dst[:n], c))
		}
	}
	return dst[:n]
}

// isRespeltAlready reports whether text, which has the given traits, is sure to
// stay as it is.
func isRespeltAlready(text []byte, t traits) bool {
	return t&hasOdd == 0 && (t&hasPercent == 0 || keepsEscapes(text))
}

// keepsEscapes reports whether text's escapes are sure to stay as they are,
// through decodeQuery too.
func keepsEscapes(text []byte) bool {
	for i, c := range text {
		if c != '%' {
			continue
		}
		decoded, ok := unescape(text[i:])
		if !ok || spellingOf[decoded].escaped != 0 || text[i+1] >= 'a' || text[i+2] >= 'a' || decoded == ':' || decoded == '/' {
			return false
		}
	}
	return true
}

// unescape decodes the %XX that starts text, if one does.
func unescape[Text string | []byte](text Text) (byte, bool) {
	if len(text) < 3 || text[0] != '%' {
		return 0, false
	}
	high, low := hexValue(text[1]), hexValue(text[2])
	return high<<4 | low, high|low < 16
}

// hexValue returns the value of a hex digit, and 16 for any other byte.
func hexValue(c byte) byte {
	if ascii.IsDigit(c) {
		return c - '0'
	}
	return min(c|0x20-'a', 6) + 10
}

func appendEscape(dst []byte, c byte) []byte {
	const hex = "0123456789ABCDEF"
	return append(dst, '%', hex[c>>4], hex[c&15])
}

// decodeQuery decodes, in place, %3A and %2F after the first '?' of respelt
// text. RFC 9309's Figure 4 has a rule match a URL in a query either way.
func decodeQuery(text []byte) []byte {
	start := bytes.IndexByte(text, '?')
	if start < 0 {
		return text
	}
	decoded := text[:start]
	for i := start; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+3 <= len(text) {
			switch string(text[i : i+3]) {
			case "%3A":
				c, i = ':', i+2
			case "%2F":
				c, i = '/', i+2
			}
		}
		decoded = append(decoded, c)
	}
	return decoded
}

// appendPublic appends text that respells to the given pattern.
func appendPublic(dst, compiled []byte) []byte {
	for i, c := range compiled {
		switch {
		case c == literalStar:
			dst = appendEscape(dst, '*')
		case c == literalDollar:
			dst = appendEscape(dst, '$')
		case i > 0 && formsNewEscape(compiled[i-1:]):
			dst = appendEscape(dst, c)
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

// formsNewEscape reports whether respelt text starts with an escape that a
// second pass would change. A stray % does that: "%%36%31" respells to "%61".
func formsNewEscape(text []byte) bool {
	_, ok := unescape(text)
	return ok && string(appendRespelt(nil, string(text[:3]))) != string(text[:3])
}
