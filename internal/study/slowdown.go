package study

import (
	"math"
	"slices"
)

// Bound says that a ratio is only a limit, because one side never got to the accuracy.
type Bound string

// A ratio with no Bound is a measurement.
const (
	Lower Bound = "lower"
	Upper Bound = "upper"
)

// SlowDown compares one batch size with a smaller one, each at its safe rate.
type SlowDown struct {
	Small, Large SafeRate
	// Times is Large's epochs over Small's. A side that never got to the accuracy counts all the epochs that it trained.
	Times float64
	Bound Bound
	// Estimated is Times if that is a measurement, and otherwise the lag between the two curves, or NaN if that cannot be trusted.
	Estimated float64
}

func slowDown(small, large []curve, smallLevel, largeLevel float64) SlowDown {
	s := SlowDown{Small: safeRate(small, smallLevel), Large: safeRate(large, largeLevel)}
	s.Times = epochRatio(s.Small, s.Large)
	s.Estimated = s.Times
	switch {
	case math.IsNaN(s.Times):
	case !s.Large.Reached:
		s.Bound, s.Estimated = Lower, lag(small[s.Small.index], large[s.Large.index], s.Small.Epoch)
	case !s.Small.Reached:
		s.Bound, s.Estimated = Upper, 1/lag(large[s.Large.index], small[s.Small.index], s.Large.Epoch)
	}
	if s.Bound == Lower && s.Estimated < s.Times || s.Bound == Upper && s.Estimated > s.Times {
		s.Estimated = math.NaN() // the bound has proved it wrong
	}
	return s
}

// Informative is false for a bound that does not even say which side is the slower.
func (s SlowDown) Informative() bool {
	return !math.IsNaN(s.Times) && !(s.Bound == Lower && s.Times < 1) && !(s.Bound == Upper && s.Times > 1)
}

// ToPeak is Wilson and Martinez's form of Times, in which a side that never got to the accuracy counts the epoch of its peak.
func (s SlowDown) ToPeak() float64 {
	if math.IsNaN(s.Times) {
		return s.Times
	}
	return float64(s.Large.Epoch) / float64(s.Small.Epoch)
}

func epochRatio(small, large SafeRate) float64 {
	if small.Epoch == 0 || large.Epoch == 0 || !small.Reached && !large.Reached {
		return math.NaN()
	}
	return float64(large.leastEpochs()) / float64(small.leastEpochs())
}

const (
	lagLevels  = 33 // odd, so that there is a middle one
	leastClimb = 0.01
	// leastCovered is the share of the faster curve's epochs to the accuracy that the slower must have matched.
	leastCovered = 0.25
)

// lag is how many times later behind gets to the same accuracy as ahead: the median over the upper half of the
// accuracies that both climb through after their first epoch. It is NaN if they share no such climb, or if ahead was
// past it early in the epochs that it needed, since the lag between two beginnings says little of the ends.
func lag(ahead, behind curve, needed int) float64 {
	top := min(ahead.peak().Accuracy, behind.peak().Accuracy)
	bottom := max(ahead.accuracy[1], behind.accuracy[1])
	if matched := ahead.crossing(top); top-bottom < leastClimb || matched <= easyEpochs || matched < leastCovered*float64(needed) {
		return math.NaN()
	}
	gaps := make([]float64, lagLevels)
	for i := range gaps {
		level := top - float64((top-bottom)*float64(i)/(2*(lagLevels-1)))
		gaps[i] = behind.logEpoch(level) - ahead.logEpoch(level)
	}
	slices.Sort(gaps)
	return math.Exp(gaps[lagLevels/2])
}

// logEpoch is the logarithm of the epoch at which the curve first climbs
// through a level, interpolated. The level must be above the first epoch's accuracy.
func (c curve) logEpoch(level float64) float64 {
	epoch := c.reach(level)
	before, after := c.accuracy[epoch-1], c.accuracy[epoch]
	share := (level - before) / (after - before)
	from, to := math.Log(float64(epoch-1)), math.Log(float64(epoch))
	return from + (to-from)*share
}
