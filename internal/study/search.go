package study

import (
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// SearchCurve is the mean hold-out curve of one setting's trials, as a search for a rate sees it. A negative R² counts
// as 0 here, so that all the rates that fail tie, and so that a decision depends on no other setting's runs.
func SearchCurve(runs []*store.Run, parts mlp.Parts) Curve {
	return Scorer{parts: parts}.group(runs).holdout
}

// PilotTarget is the target that a pilot's peak sets: its safe score or, if low, nineteen twentieths of the way from chance to it.
func PilotTarget(peak, chance float64, low bool) float64 {
	target := safeScore(metric.Accuracy, peak)
	if low {
		target = min(target, peak-(peak-chance)/20)
	}
	return max(target, metric.Tolerance) // 0 would mean no target
}

// MeanHoldout is the values of SearchCurve.
// FORWARD: use SearchCurve.
func MeanHoldout(runs []*store.Run, parts mlp.Parts) []float64 {
	return SearchCurve(runs, parts).Values
}

// Peak is the value of a curve's peak.
// FORWARD: use Curve.Peak().Value.
func Peak(accuracy []float64) float64 { return metric.Curve{Values: accuracy}.Peak().Value }

// BestRate is SafeRateOf.
// FORWARD: use SafeRateOf.
func BestRate(rates []float64, accuracies [][]float64, target float64) SafeRate {
	curves := make([]Curve, len(rates))
	for i, rate := range rates {
		curves[i] = Curve{rate, metric.Curve{Values: accuracies[i]}}
	}
	return SafeRateOf(curves, target)
}

// RunRow is a row of runs.csv.
// FORWARD: use api.Run.
type RunRow = api.Run
