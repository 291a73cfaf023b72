package study

import (
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// minRise is the smallest gain worth more training: a quarter of a point.
const minRise = safeMargin / 2

// Rising reports whether the mean hold-out curve of one setting's trials is
// still improving at its last epoch. It is if, with the epochs cut into fifths,
//   - the last fifth is better on average than each earlier one,
//   - it gains more than a quarter of a point on the middle fifth, and
//   - that gain exceeds two standard errors, both across trials and across epochs.
//
// A setting with a perfect score, or with no run that could go on, is not rising.
func Rising(runs []*store.Run, parts mlp.Parts) bool {
	return len(runs) > 0 && Scorer{parts: parts}.group(runs).rising()
}

func (g *Group) rising() bool {
	m, values, last := g.metric, g.holdout.Values, g.epochs
	if last < 1 || len(values) == 0 || !m.Better(m.Perfect(), values[last]) || !slices.ContainsFunc(g.counted, couldGoOn) {
		return false
	}
	width := max(1, last/5)
	fifth := func(end int) []float64 { return values[end-width+1 : end+1] }
	for end := last - width; end >= width; end -= width {
		if m.Gain(mean(fifth(end)), mean(fifth(last))) <= metric.Tolerance {
			return false
		}
	}
	middle := max(0, last-2*width)
	byEpoch := slices.Clone(fifth(last))
	for i, earlier := range fifth(middle) {
		byEpoch[i] = m.Gain(earlier, byEpoch[i])
	}
	byTrial := g.sample(func(run *Run) float64 {
		var gain float64
		for back := range width {
			gain += m.Gain(run.holdoutAt(middle-back), run.holdoutAt(last-back))
		}
		return gain / float64(width)
	})
	return mean(byEpoch) > minRise && exceedsNoise(byEpoch) && exceedsNoise(byTrial)
}

func couldGoOn(run *Run) bool {
	return run.Status() == store.Done && !run.State.Stopped
}

func exceedsNoise(gains []float64) bool {
	return mean(gains) > 2*deviation(gains)/math.Sqrt(float64(len(gains)))
}

// SearchCurve is the mean hold-out curve of one setting's trials, as a search for a rate sees it. A negative R² counts
// as 0 here, so that all the rates that fail tie, and so that a decision depends on no other setting's runs.
func SearchCurve(runs []*store.Run, parts mlp.Parts) Curve {
	return Scorer{parts: parts}.group(runs).holdout
}

// TargetOfPilot is the target that a pilot's curve sets: its safe score or, if low, at most nineteen twentieths of the way from chance to its peak.
func TargetOfPilot(c metric.Curve, chance float64, low bool) float64 {
	m, peak := c.Metric, c.Peak().Value
	target := safeScore(m, peak)
	if easier := peak - (peak-chance)/20; low && m.Better(target, easier) {
		target = easier
	}
	return max(target, metric.Tolerance) // 0 would mean no target
}
