package host

import (
	"errors"
	"fmt"

	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/store"
)

// ErrBadInput matches, under [errors.Is], every error that other options or
// other data would mend. The rest are failures of a device or of I/O.
var ErrBadInput = errors.New("bad input")

type inputError struct{ error }

func (inputError) Is(target error) bool { return target == ErrBadInput }
func (e inputError) Unwrap() error      { return e.error }

func badInput(format string, args ...any) error { return inputError{fmt.Errorf(format, args...)} }

// classified makes the refusals of the packages below match ErrBadInput.
func classified(err error) error {
	_, badData := errors.AsType[*dataset.Error](err)
	_, badFolder := errors.AsType[*store.RefusedError](err)
	if badData || badFolder {
		return inputError{err}
	}
	return err
}
