// Package english formats counts, lists and names for messages.
package english

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Count gives "1 run" or "2 runs".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Or gives "a, b or c".
func Or(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// Some joins at most so many items, and counts the rest.
func Some(items []string, separator string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], separator), len(items)-most)
	}
	return strings.Join(items, separator)
}

// Quote makes a user's text safe and short enough for a message.
func Quote(text string) string {
	const longest = 60
	if short := fmt.Sprintf("%.*s", longest, text); short != text {
		return strconv.Quote(short + "...")
	}
	return strconv.Quote(text)
}

// QuoteSome quotes at most so many texts, and counts the rest.
func QuoteSome(texts []string, most int) string {
	quoted := slices.Clone(texts)
	for i := range min(len(texts), most) {
		quoted[i] = Quote(texts[i])
	}
	return Some(quoted, ", ", most)
}

// FileName quotes the name of a file or a data set if a terminal could not show it as it is.
func FileName(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}

// Column names the column at an index, which counts from 0.
func Column(index int, name string) string {
	if name == "" {
		return fmt.Sprint("column ", index+1)
	}
	return fmt.Sprintf("%s (column %d)", Quote(name), index+1)
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// And gives "a, b and c", with semicolons if an item has a comma. It needs at least one item.
func And(items []string) string {
	between, last := ", ", " and "
	if slices.ContainsFunc(items, func(item string) bool { return strings.Contains(item, ",") }) {
		between, last = "; ", "; and "
	}
	return Join(last, strings.Join(items[:len(items)-1], between), items[len(items)-1])
}

// Printable replaces what could move a terminal's cursor, break a line or reverse the direction of text, and what XML forbids.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
