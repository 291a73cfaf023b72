package host

import (
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
)

// ErrBadInput matches, under [errors.Is], every error that other options or
// other data would mend. The rest are failures of a device or of I/O.
var ErrBadInput = badinput.Err

// InputError is the kind of bad input that has a place in a table or a model file. [api.InputError] has its fields.
type InputError = api.InputError

var badInput = badinput.New
