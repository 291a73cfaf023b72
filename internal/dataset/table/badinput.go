package table

import "github.com/gradsweep/gradsweep/internal/badinput"

// Is makes every fault in a user's data count as bad input.
func (*Error) Is(target error) bool { return target == badinput.Err }
