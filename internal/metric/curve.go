package metric

import "math"

// Tolerance makes a value that equals its target count as reaching it, despite rounding.
const Tolerance = 1e-12

// Curve is a metric's values by epoch, from the untrained network at 0.
type Curve struct {
	Metric Metric
	Values []float64
}

// Point is a point of a curve. If there is no such point, Epoch is 0 and Value is NaN.
type Point struct {
	Epoch int
	Value float64
}

// Peak is the first best point after training began. A point at which every run has failed is never the peak.
func (c Curve) Peak() Point {
	sign, failed := c.Metric.sign(), c.Metric.Failed()
	peak, best := Point{0, math.NaN()}, math.Inf(-1)
	for epoch := 1; epoch < len(c.Values); epoch++ {
		if v := c.Values[epoch]; sign*v > best && v != failed {
			peak, best = Point{epoch, v}, sign*v
		}
	}
	return peak
}

// Reach is the first epoch, from 1, that is as good as the target and better than a failed run. It is 0 if there is none.
func (c Curve) Reach(target float64) int {
	sign := c.Metric.sign()
	least := max(sign*target-Tolerance, sign*c.Metric.Failed()+Tolerance)
	for epoch := 1; epoch < len(c.Values); epoch++ {
		if sign*c.Values[epoch] >= least {
			return epoch
		}
	}
	return 0
}

// ReachBetween is Reach, interpolated between epochs. It is NaN if the curve never reaches the target.
func (c Curve) ReachBetween(target float64) float64 {
	epoch := c.Reach(target)
	if epoch == 0 {
		return math.NaN()
	}
	before, after := c.Values[epoch-1], c.Values[epoch]
	if !c.Metric.Better(target, before) || !c.Metric.Better(after, before) { // the untrained network was that good
		return float64(epoch)
	}
	return float64(epoch-1) + min(1, (target-before)/(after-before))
}

// Through returns the curve up to an epoch.
func (c Curve) Through(epoch int) Curve {
	return Curve{c.Metric, c.Values[:min(len(c.Values), epoch+1)]}
}
