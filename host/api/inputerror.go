package api

import (
	"fmt"
	"strings"

	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/english"
)

// InputError is a fault in a table or a model file, or in the options given for it.
type InputError struct {
	File   string
	Line   int // from 1; 0 if the fault has no line. In typed columns it is the row's number
	Column int // from 1; 0 if the fault has no column
	Cause  string
	Remedy string
	// Flags are arguments that, added to the command, let the file load. They are nil if none are known.
	Flags []string
}

func (e *InputError) Error() string { return e.Summary() + "; " + e.Remedy }

// Is makes the error match host.ErrBadInput.
func (*InputError) Is(target error) bool { return target == badinput.Err }

// Summary gives the place and the cause, without the remedy.
func (e *InputError) Summary() string {
	var place []string
	if e.File != "" {
		place = append(place, english.FileName(e.File))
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
