package metric

import (
	"math"

	"github.com/gradsweep/gradsweep/internal/badinput"
)

// CheckTarget refuses a target that is no value of the metric.
func (m Metric) CheckTarget(target float64) error {
	switch {
	case m == Loss && !(target > 0 && target < math.Inf(1)):
		return badinput.New("--target cannot be %g: with --metric loss, give a hold-out loss above 0, such as 0.3", target)
	case m == R2 && !(target > 0 && target <= 1):
		return badinput.New("--target cannot be %g: give an R² from 0 to 1, such as 0.8", target)
	case m != Loss && !(target >= 0 && target <= 1):
		return badinput.New("--target cannot be %g: give an accuracy from 0 to 1, such as 0.9", target)
	}
	return nil
}

// CheckHarder refuses a target that a constant guess reaches on a data set.
func (m Metric) CheckHarder(target, chance float64, dataset string) error {
	if m.Gain(chance, target) > Tolerance {
		return nil
	}
	harder := "higher"
	if m.sign() < 0 {
		harder = "lower"
	}
	return badinput.New("--target %g is no harder than chance: on %s, %s has a hold-out %v of %.4g; give a %s target", target, dataset, m.Guess(), m, chance, harder)
}
