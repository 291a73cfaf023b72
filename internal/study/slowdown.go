package study

import (
	"math"
	"slices"
)

// Bound says that a ratio is only a limit, because one side never got to the score.
type Bound string

// A ratio with no Bound is a measurement.
const (
	Lower Bound = "lower"
	Upper Bound = "upper"
)

// SlowDown compares one batch size with a smaller one, each at its safe rate.
type SlowDown struct {
	Small, Large SafeRate
	// Times is Large's epochs over Small's. A side that never got to the score counts all the epochs that it trained.
	Times float64
	Bound Bound
	// Estimated is Times if that is a measurement, and otherwise the lag between the two curves, or NaN if that cannot be trusted.
	Estimated float64
}

func slowDown(small, large []Curve, smallLevel, largeLevel float64) SlowDown {
	s := SlowDown{Small: SafeRateOf(small, smallLevel), Large: SafeRateOf(large, largeLevel)}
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

// ToPeak is Wilson and Martinez's form of Times, in which a side that never got to the score counts the epoch of its peak.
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
	return float64(large.Trained) / float64(small.Trained)
}

const (
	lagLevels = 33 // odd, so that there is a middle one
	minClimb  = 0.01
	// minCovered is the share of the faster curve's epochs to the score that the slower must have matched.
	minCovered = 0.25
)

// lag is how many times later behind gets to the same score as ahead: the median over the upper half of the
// scores that both climb through after their first epoch. It is NaN if they share no such climb, or if ahead was
// past it early in the epochs that it needed, since the lag between two beginnings says little of the ends.
func lag(ahead, behind Curve, needed int) float64 {
	m, top := ahead.Metric, ahead.Peak().Value
	if other := behind.Peak().Value; m.Better(top, other) {
		top = other
	}
	bottom := m.Best(m.Best(ahead.Values[1], behind.Values[1]), m.Failed())
	if matched := ahead.ReachBetween(top); m.Gain(bottom, top) < minClimb || matched <= easyPoints || matched < minCovered*float64(needed) {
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
// through a level, interpolated. The level must be better than the first epoch's score.
func (c Curve) logEpoch(level float64) float64 {
	epoch := c.Reach(level)
	before, after := c.Values[epoch-1], c.Values[epoch]
	share := (level - before) / (after - before)
	from, to := math.Log(float64(epoch-1)), math.Log(float64(epoch))
	return from + (to-from)*share
}
