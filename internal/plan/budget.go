package plan

import (
	"cmp"
	"math"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
)

// mostOperations keeps the counts within 64 bits.
const mostOperations = 1 << 60

// Operations turns a budget into operations. usual is the default, and least is the cost of the cheapest first round.
func Operations(b api.Budget, usual, least float64) (float64, error) {
	switch {
	case !(b.Operations >= 0 && b.Times >= 0) || b.Operations > 0 && b.Times > 0:
		return 0, badinput.New("--budget must be one positive number: give operations, such as 5e11, or a multiple of the default, such as 2x")
	case b.Operations == 0:
		b.Operations = cmp.Or(b.Times, 1) * max(usual, least)
	}
	if b.Operations < least {
		return 0, badinput.New("a budget of %.3g operations is too small for one round, which takes %.0f: give --budget at least that, or a multiple of the default, such as 2x",
			b.Operations, least)
	}
	return math.Floor(min(b.Operations, mostOperations)), nil
}
