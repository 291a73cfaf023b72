package study

import "math"

const (
	// safeMargin is how far under the best accuracy still counts as safe: half a percentage point.
	safeMargin = 0.005
	// tolerance makes an accuracy that is exactly half a point under the best count as safe, despite rounding.
	tolerance = 1e-12
)

func safeBelow(best float64) float64 { return max(0, best-safeMargin) }

// curve is the mean hold-out accuracy at one rate, by epoch from 0.
type curve struct {
	rate     float64
	accuracy []float64
}

// Reach is a point on a mean hold-out curve. With no such point, Epoch is 0 and Accuracy NaN.
type Reach struct {
	Epoch    int
	Accuracy float64
}

// peak is the first highest point after training began. A curve that never
// leaves zero, because its runs diverged at once, has none.
func (c curve) peak() Reach {
	var peak Reach
	for epoch := 1; epoch < len(c.accuracy); epoch++ {
		if c.accuracy[epoch] > peak.Accuracy {
			peak = Reach{epoch, c.accuracy[epoch]}
		}
	}
	if peak.Epoch == 0 {
		peak.Accuracy = math.NaN()
	}
	return peak
}

// reach is the first epoch, from 1, with at least this accuracy, or 0.
func (c curve) reach(level float64) int {
	level = max(level-tolerance, tolerance)
	for epoch := 1; epoch < len(c.accuracy); epoch++ {
		if c.accuracy[epoch] >= level {
			return epoch
		}
	}
	return 0
}

// crossing is reach, interpolated between epochs. It is NaN if the curve never gets to the level.
func (c curve) crossing(level float64) float64 {
	epoch := c.reach(level)
	if epoch == 0 {
		return math.NaN()
	}
	before, after := c.accuracy[epoch-1], c.accuracy[epoch]
	if before >= min(level, after) { // the untrained network was that accurate
		return float64(epoch)
	}
	return float64(epoch-1) + min(1, (level-before)/(after-before))
}

// mostAccurate picks the curve with the highest peak; on a tie the earlier peak, then
// the larger rate. The index is -1 if no curve has a peak.
func mostAccurate(curves []curve) (index int, peak Reach) {
	index, peak = -1, Reach{0, math.NaN()}
	for i, c := range curves {
		p := c.peak()
		if p.Epoch == 0 {
			continue
		}
		sooner := index < 0 || p.Epoch < peak.Epoch || p.Epoch == peak.Epoch && c.rate > curves[index].rate
		if index < 0 || p.Accuracy > peak.Accuracy || p.Accuracy == peak.Accuracy && sooner {
			index, peak = i, p
		}
	}
	return index, peak
}

func highestPeak(curves []curve) float64 {
	_, peak := mostAccurate(curves)
	return peak.Accuracy
}

// SafeRate is the rate at which one batch size reaches an accuracy in the fewest epochs.
// If none reaches it, it is the most accurate rate, with the epoch of its peak.
type SafeRate struct {
	Rate    float64 // NaN if no rate has a peak
	Epoch   int
	Reached bool
	// Trained is the epochs of that rate's curve, unless it Reached the accuracy.
	Trained int

	index int
}

// leastEpochs is the epochs to the accuracy or, if that was never reached, the epochs that were not enough.
func (s SafeRate) leastEpochs() int {
	if s.Reached {
		return s.Epoch
	}
	return s.Trained
}

func safeRate(curves []curve, level float64) SafeRate {
	var safe SafeRate
	for i, c := range curves {
		epoch := c.reach(level)
		if epoch > 0 && (!safe.Reached || epoch < safe.Epoch || epoch == safe.Epoch && c.rate > safe.Rate) {
			safe = SafeRate{c.rate, epoch, true, 0, i}
		}
	}
	if safe.Reached {
		return safe
	}
	i, peak := mostAccurate(curves)
	if i < 0 {
		return SafeRate{Rate: math.NaN()}
	}
	return SafeRate{curves[i].rate, peak.Epoch, false, len(curves[i].accuracy) - 1, i}
}
