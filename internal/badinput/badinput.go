// Package badinput marks the errors that other options or other data would mend.
// The rest are failures of a device or of I/O.
package badinput

import (
	"errors"
	"fmt"
)

// Err matches every such error under [errors.Is].
var Err = errors.New("bad input")

type marked struct{ error }

func (marked) Is(target error) bool { return target == Err }
func (m marked) Unwrap() error      { return m.error }

// New is [fmt.Errorf] for bad input.
func New(format string, args ...any) error { return marked{fmt.Errorf(format, args...)} }

// Range refuses a whole number outside its bounds.
func Range(name string, value, least, most int) error {
	if value < least || value > most {
		return New("%s cannot be %d: give a whole number from %d to %d", name, value, least, most)
	}
	return nil
}
