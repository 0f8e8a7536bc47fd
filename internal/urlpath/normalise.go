package urlpath

// One path can be written in many ways, and normalising picks one of them:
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

// In normalised text, these stand for a * and a $ that mean themselves.
const (
	LiteralStar   = "\x01"
	LiteralDollar = "\x02"
)

// A form says how a byte is normalised when it comes raw and when it comes as
// %XX. Zero means as an escape.
type form struct{ raw, escaped byte }

var formOf = func() (table [256]form) {
	for i := range table {
		switch c := byte(i); {
		case ascii.IsLetter(c) || ascii.IsDigit(c) || strings.IndexByte("-._~!'()", c) >= 0:
			table[c] = form{c, c}
		case strings.IndexByte("/?:@&=+,;%", c) >= 0:
			table[c] = form{raw: c}
		}
	}
	table['*'] = form{LiteralStar[0], LiteralStar[0]}
	table['$'] = form{LiteralDollar[0], LiteralDollar[0]}
	return table
}()

// IsLiteral reports whether normalising leaves a raw c as it is, whatever follows it.
// Up to '%', which may start an escape, that is so only for '!'.
func IsLiteral(c byte) bool { return formOf[c].raw > '%' || c == '!' }

// KeepsEscapes reports whether each % in text is sure to stay as it is, in a
// decoded query too.
func KeepsEscapes(text []byte) bool {
	for i, c := range text {
		if c != '%' {
			continue
		}
		decoded, ok := unescape(text[i:])
		if !ok || formOf[decoded].escaped != 0 || text[i+1] >= 'a' || text[i+2] >= 'a' || IsDecodedInQuery(decoded) {
			return false
		}
	}
	return true
}

func appendNormalised(dst []byte, text string) []byte {
	n := len(dst)
	dst = slices.Grow(dst, len("%XX")*len(text))
	dst = dst[:cap(dst)]
	for i := 0; i < len(text); i++ {
		c := text[i]
		as := formOf[c].raw
		if c == '%' {
			if decoded, ok := unescape(text[i:]); ok {
				c, as = decoded, formOf[decoded].escaped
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

// decodeQuery decodes, in place, %3A and %2F after the first '?' of normalised
// text. RFC 9309's Figure 4 has a rule match a URL in a query either way.
func decodeQuery(text []byte) []byte {
	_, query, _ := bytes.Cut(text, []byte("?"))
	if bytes.IndexByte(query, '%') < 0 {
		return text
	}
	decoded := text[:len(text)-len(query)]
	for i := len(decoded); i < len(text); i++ {
		c := text[i]
		if escape := text[i:min(i+3, len(text))]; string(escape) == "%3A" || string(escape) == "%2F" {
			c, _ = unescape(escape)
			i += 2
		}
		decoded = append(decoded, c)
	}
	return decoded
}

// CanMatch reports whether a rule's value can match a path, which starts with a slash.
func CanMatch(value string) bool { return value != "" && (value[0] == '/' || value[0] == '*') }

// AppendPattern appends a rule's value with its literal pieces normalised, and
// its stars and final $ as they are. It appends nothing for a value that cannot match.
func AppendPattern(dst []byte, value string) []byte {
	if !CanMatch(value) {
		return dst
	}
	start := len(dst)
	value, anchored := strings.CutSuffix(value, "$")
	for piece := range strings.SplitSeq(value, "*") {
		dst = append(appendNormalised(dst, piece), '*')
	}
	dst = dst[:len(dst)-1]
	if anchored {
		dst = append(dst, '$')
	}
	return dst[:start+len(decodeQuery(dst[start:]))]
}

// Format returns text that normalises to the given pattern or path.
func Format(normalised []byte) string {
	var text []byte
	for i, c := range normalised {
		switch {
		case c == LiteralStar[0]:
			text = appendEscape(text, '*')
		case c == LiteralDollar[0]:
			text = appendEscape(text, '$')
		case i > 0 && formsNewEscape(normalised[i-1:]):
			text = appendEscape(text, c)
		default:
			text = append(text, c)
		}
	}
	return string(text)
}

// formsNewEscape reports whether normalised text starts with an escape that a
// second pass would change. A stray % does that: "%%36%31" normalises to "%61".
func formsNewEscape(text []byte) bool {
	_, ok := unescape(text)
	return ok && string(appendNormalised(nil, string(text[:3]))) != string(text[:3])
}
