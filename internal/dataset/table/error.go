package table

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Error is a fault in the user's data, or in the options given for it.
type Error struct {
	File   string
	Line   int // from 1; 0 if the fault has no line
	Column int // the field's number, from 1; 0 if the fault has no column
	Cause  string
	Remedy string
	// Flags are arguments that, added to the command, let the file load. They are nil if none are known.
	Flags []string
}

func (e *Error) Error() string { return e.Summary() + "; " + e.Remedy }

// Summary gives the place and the cause, without the remedy.
func (e *Error) Summary() string {
	var place []string
	if strings.ContainsFunc(e.File, func(r rune) bool { return !unicode.IsPrint(r) }) {
		place = append(place, strconv.Quote(e.File))
	} else if e.File != "" {
		place = append(place, e.File)
	}
	if e.Line > 0 {
		place = append(place, fmt.Sprint("line ", e.Line))
	}
	if e.Column > 0 {
		place = append(place, fmt.Sprint("column ", e.Column))
	}
	if len(place) == 0 {
		return e.Cause
	}
	return strings.Join(place, ", ") + ": " + e.Cause
}

// Quote makes a user's text safe and short enough for a message.
func Quote(text string) string {
	const longest = 60
	if short := fmt.Sprintf("%.*s", longest, text); short != text {
		return strconv.Quote(short + "...")
	}
	return strconv.Quote(text)
}
