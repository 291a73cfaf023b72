package study

import (
	"cmp"
	"math"

	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// Part picks one of a run's two curves.
type Part int

// The hold-out curve scores the training rows if none are held out.
const (
	Holdout Part = iota
	Test
)

// record is what a run has recorded of one part, by epoch.
type record struct {
	metric.Part
	scores []int32
	losses []int64 // empty unless the run scores losses
}

func recordOf(run *store.Run, p Part, usual mlp.Parts) record {
	parts, s := cmp.Or(run.Parts, usual), &run.State
	holdoutRows, testRows := run.ScoredRows(parts)
	rows, full, scores, losses := holdoutRows, run.FullHoldout, s.Holdout, s.HoldoutLoss
	if p == Test {
		rows, full, scores, losses = testRows, run.FullTest, s.Test, s.TestLoss
	}
	return record{metric.Part{Rows: rows, FullScore: float64(cmp.Or(int(full), rows))}, scores, losses}
}

func (r *record) tally(epoch int) metric.Tally {
	t := metric.Tally{Score: r.scores[epoch]}
	if epoch < len(r.losses) {
		t.Loss = r.losses[epoch]
	}
	return t
}

// Run is a stored run, with all that it takes to give its scores their values.
type Run struct {
	*store.Run
	metric  metric.Metric
	records [2]record // by Part
	// holdout is totals(Holdout), kept because the bootstrap reads it a thousand times.
	holdout totals
}

func newRun(stored *store.Run, m metric.Metric, usual mlp.Parts, known variations) *Run {
	r := &Run{Run: stored, metric: m}
	for _, p := range []Part{Holdout, Test} {
		r.records[p] = recordOf(stored, p, usual)
		r.records[p].Variation = known[trialPart{stored.Trial, p}]
	}
	r.holdout = r.totals(Holdout)
	return r
}

// totals is what a run adds to a mean curve. Each is a value times the divisor.
type totals struct {
	byEpoch []float64
	// after stands for the run once it has ended: its last total, or that of a failed run if it diverged.
	after   float64
	divisor float64
}

func (r *Run) totals(p Part) totals {
	recorded := &r.records[p]
	usable := len(recorded.scores)
	if r.State.Diverged {
		usable = max(0, usable-1) // without the epoch at which it diverged
	}
	t := totals{byEpoch: make([]float64, usable), divisor: r.metric.Divisor(recorded.Part)}
	for epoch := range t.byEpoch {
		t.byEpoch[epoch] = r.metric.Total(recorded.tally(epoch), recorded.Part)
		t.after = t.byEpoch[epoch]
	}
	if r.State.Diverged {
		t.after = r.metric.Failed() * t.divisor
	}
	return t
}

// holdoutAt is what the run adds to the mean hold-out curve at an epoch.
func (r *Run) holdoutAt(epoch int) float64 {
	if epoch < len(r.holdout.byEpoch) {
		return r.holdout.byEpoch[epoch] / r.holdout.divisor
	}
	return r.holdout.after / r.holdout.divisor
}

// atBest is the run's score at its best hold-out epoch, or NaN if it has none.
func (r *Run) atBest(p Part) float64 {
	recorded, best := &r.records[p], r.State.BestEpoch
	if recorded.Rows == 0 || best < 0 || best >= len(recorded.scores) {
		return math.NaN()
	}
	return r.metric.Value(recorded.tally(best), recorded.Part)
}

// Values returns the scores of the run's usable networks, by epoch.
func (r *Run) Values(p Part) []float64 {
	t := r.totals(p)
	return divide(t.byEpoch, t.divisor)
}
