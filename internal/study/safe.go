package study

import (
	"math"

	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// safeMargin is how much worse than the best score still counts as safe: half a percentage point.
const safeMargin = 0.005

func safeScore(m metric.Metric, best float64) float64 {
	return m.Best(m.Worsen(best, safeMargin), m.Failed())
}

// Curve is the mean hold-out curve at one rate.
type Curve struct {
	Rate float64
	metric.Curve
}

// bestPeak picks the curve with the best peak; on a tie the earlier peak, then
// the larger rate. The index is -1 if no curve has a peak.
func bestPeak(curves []Curve) (index int, peak metric.Point) {
	index, peak = -1, metric.Point{Value: math.NaN()}
	for i, c := range curves {
		p := c.Peak()
		tied := p.Value == peak.Value
		if c.Metric.Better(p.Value, peak.Value) || tied && (p.Epoch < peak.Epoch || p.Epoch == peak.Epoch && c.Rate > curves[index].Rate) {
			index, peak = i, p
		}
	}
	return index, peak
}

// safeAmong is the safe score of the best of some curves, or NaN if none has a peak.
func safeAmong(curves []Curve) float64 {
	if i, peak := bestPeak(curves); i >= 0 {
		return safeScore(curves[i].Metric, peak.Value)
	}
	return math.NaN()
}

// SafeRate is the rate at which one batch size reaches a score in the fewest epochs.
// If none reaches it, it is the rate with the best peak, with the epoch of that.
type SafeRate struct {
	Rate    float64 // NaN if no rate has a peak
	Epoch   int
	Reached bool
	// Trained is the epochs to the score or, if that was never reached, the epochs that were not enough.
	Trained int

	index int
}

// SafeRateOf picks the safe rate for a level. The report and a search both use it, so they agree on the best rate.
func SafeRateOf(curves []Curve, level float64) SafeRate {
	var safe SafeRate
	for i, c := range curves {
		epoch := c.Reach(level)
		if epoch > 0 && (!safe.Reached || epoch < safe.Epoch || epoch == safe.Epoch && c.Rate > safe.Rate) {
			safe = SafeRate{c.Rate, epoch, true, epoch, i}
		}
	}
	if safe.Reached {
		return safe
	}
	i, peak := bestPeak(curves)
	if i < 0 {
		return SafeRate{Rate: math.NaN()}
	}
	return SafeRate{curves[i].Rate, peak.Epoch, false, len(curves[i].Values) - 1, i}
}

// Chance is the score of the best constant guess. With no test rows to count, it takes the classes to be of equal size.
func Chance(m metric.Metric, d store.Dataset, s mlp.Setting) float64 {
	return m.Chance(metric.Task{Classes: d.Classes, CommonestShare: float64(d.CommonestInTest) / float64(max(1, d.Parts.Test)), Loss: s.Loss})
}

// atChance allows a peak a fiftieth of the way from chance to a perfect score, or one row, since it is the best of many noisy points.
func atChance(m metric.Metric, chance, peak float64, rows int) bool {
	allowed := max(m.Gain(chance, m.Perfect())/50, 1/float64(rows))
	return m.Better(m.Perfect(), peak) && m.Gain(chance, peak) <= allowed+metric.Tolerance
}
