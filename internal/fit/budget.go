package fit

import (
	"math"
)

// defaultBudget grows as the rows to the power of 3/4, since a larger table needs fewer epochs.
// Unlike math.Pow, square roots are the same on every processor.
func defaultBudget(rows int) float64 {
	n := float64(rows)
	return 6e8 * math.Sqrt(n*math.Sqrt(n))
}
