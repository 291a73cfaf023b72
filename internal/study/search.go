package study

import (
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// A search for a rate judges curves by these, so that it and the report agree on the best rate.

// MeanHoldout is the mean hold-out curve of one setting's trials, from epoch 0.
func MeanHoldout(runs []*store.Run, parts mlp.Parts) []float64 {
	return newGroup(runs, parts).holdout.accuracy
}

// Peak is the highest accuracy of a mean curve from epoch 1 on. It is NaN if the curve never leaves zero.
func Peak(accuracy []float64) float64 { return curve{accuracy: accuracy}.peak().Accuracy }

// BestRate is the safe rate among some rates, each with its mean curve.
func BestRate(rates []float64, accuracies [][]float64, target float64) SafeRate {
	curves := make([]curve, len(rates))
	for i, rate := range rates {
		curves[i] = curve{rate, accuracies[i]}
	}
	return safeRate(curves, target)
}

// PilotTarget is the target that a pilot's peak sets: its safe accuracy or, if low, nineteen twentieths of the way from chance to it.
func PilotTarget(peak, chance float64, low bool) float64 {
	target := safeBelow(peak)
	if low {
		target = min(target, peak-(peak-chance)/20)
	}
	return max(target, tolerance) // 0 would mean no target
}
