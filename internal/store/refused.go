package store

import (
	"fmt"

	"github.com/gradsweep/gradsweep/internal/badinput"
)

// RefusedError says that a folder cannot be used as asked. Nothing in it was changed.
type RefusedError struct {
	Dir    string
	Reason string // follows the folder's name
	Remedy string
}

func (e *RefusedError) Error() string { return fmt.Sprintf("%s %s: %s", e.Dir, e.Reason, e.Remedy) }

func refuse(dir, remedy, reason string, args ...any) error {
	return &RefusedError{Dir: dir, Reason: fmt.Sprintf(reason, args...), Remedy: remedy}
}

const useAnotherFolder = "choose another folder with --out"

// Is makes every refusal count as bad input.
func (*RefusedError) Is(target error) bool { return target == badinput.Err }
