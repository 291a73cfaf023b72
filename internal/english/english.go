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
