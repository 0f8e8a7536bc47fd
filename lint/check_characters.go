package lint

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robots/robots"
)

// Faults in a line's characters.

// checkCharacters reports whether d has a character that crawlers trip over.
func (c *checker) checkCharacters(d robots.Directive) bool {
	content, comment := cutComment(d.Text)
	if !utf8.ValidString(content) {
		severity := Error
		if !isStandard(d) {
			severity = Warning
		}
		c.report(d, severity, NotUTF8, "the line is not UTF-8, so crawlers do not read it as it looks; save the file as UTF-8")
		return true
	}
	visible, first, found := dropInvisible(content)
	if !found {
		return false
	}
	if strings.TrimSpace(visible) != "" {
		c.report(d, Error, InvisibleCharacter, "the line holds the invisible character %U, which many crawlers take as part of the text", first).
			Fix = strings.TrimSpace(visible + comment)
	}
	return true
}

// dropInvisible returns text with plain spaces for odd ones and without other
// invisible characters, and the first of either.
func dropInvisible(text string) (visible string, first rune, found bool) {
	var previous rune
	visible = strings.Map(func(r rune) rune {
		// Persian and Indic words, and emoji, are spelt with these joiners.
		joins := (r == '\u200C' || r == '\u200D') && previous >= utf8.RuneSelf
		previous = r
		if ' ' <= r && r <= '~' || r == '\t' || joins || !unicode.In(r, unicode.Cc, unicode.Cf, unicode.Z) {
			return r
		}
		if !found {
			first, found = r, true
		}
		if unicode.IsSpace(r) {
			return ' '
		}
		return -1
	}, text)
	return visible, first, found
}
