package study

import (
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// leastRise is the smallest gain worth more training: a quarter of a point.
const leastRise = safeMargin / 2

// Rising reports whether the mean hold-out curve of one setting's trials is
// still rising at its last epoch. It is if, with the epochs cut into fifths,
//   - the last fifth is higher on average than each earlier one,
//   - it gains more than a quarter of a point on the middle fifth, and
//   - that gain exceeds two standard errors, both across trials and across epochs.
//
// A setting with a perfect score, or with no run that could go on, is not rising.
func Rising(runs []*store.Run, parts mlp.Parts) bool {
	settings := bySetting(runs)
	return len(settings) > 0 && newGroup(settings[0], parts).rising()
}

func (g *Group) rising() bool {
	accuracy, last := g.holdout.accuracy, g.epochs
	if last < 1 || len(accuracy) == 0 || accuracy[last] >= 1 || !slices.ContainsFunc(g.counted, couldGoOn) {
		return false
	}
	width := max(1, last/5)
	fifth := func(end int) []float64 { return accuracy[end-width+1 : end+1] }
	for end := last - width; end >= width; end -= width {
		if mean(fifth(end)) >= mean(fifth(last))-tolerance {
			return false
		}
	}
	middle := max(0, last-2*width)
	byEpoch := slices.Clone(fifth(last))
	for i, earlier := range fifth(middle) {
		byEpoch[i] -= earlier
	}
	byTrial := g.sample(func(run *store.Run) float64 {
		var gain float64
		for back := range width {
			gain += g.holdoutAt(last-back)(run) - g.holdoutAt(middle-back)(run)
		}
		return gain / float64(width)
	})
	return mean(byEpoch) > leastRise && clearOfNoise(byEpoch) && clearOfNoise(byTrial)
}

func couldGoOn(run *store.Run) bool {
	return run.Status() == store.Done && !run.State.Stopped
}

func clearOfNoise(gains []float64) bool {
	return mean(gains) > 2*deviation(gains)/math.Sqrt(float64(len(gains)))
}
