package study

import (
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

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
