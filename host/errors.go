package host

import (
	"github.com/gradsweep/gradsweep/internal/badinput"
)

// ErrBadInput matches, under [errors.Is], every error that other options or
// other data would mend. The rest are failures of a device or of I/O.
var ErrBadInput = badinput.Err

var badInput = badinput.New
