package english

import (
	"strings"
	"unicode"
)

// Printable replaces what could move a terminal's cursor, break a line or reverse the direction of text, and what XML forbids.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
