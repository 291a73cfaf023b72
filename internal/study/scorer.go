package study

import (
	"cmp"
	"math"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// Scorer gives the runs of one data set their values.
type Scorer struct {
	parts      mlp.Parts
	variations variations
	estimated  bool // says that some variations are only estimates
}

// NewScorer takes all of a data set's runs, since a negative R² needs what other runs of the trial have recorded.
func NewScorer(runs []*store.Run, parts mlp.Parts) Scorer {
	variations, estimated := variationsOf(runs, parts)
	return Scorer{parts, variations, estimated}
}

// Curves converts what a run recorded.
func (s Scorer) Curves(stored *store.Run) api.Curves {
	run, state := newRun(stored, metric.Of(stored.Setting), s.parts, s.variations), &stored.State
	byEpoch := func(epochs int, value func(epoch int) float64) (values []float64) {
		for epoch := range epochs {
			values = append(values, value(epoch))
		}
		if state.Diverged && epochs > 0 {
			values[epochs-1] = math.NaN()
		}
		return values
	}
	scored := func(m metric.Metric, p Part, epochs int) []float64 {
		recorded := &run.records[p]
		if recorded.Rows == 0 {
			return nil
		}
		return byEpoch(epochs, func(epoch int) float64 { return m.Value(recorded.tally(epoch), recorded.Part) })
	}
	presented := func(m metric.Metric) []float64 {
		return byEpoch(len(state.TrainLoss), func(epoch int) float64 {
			if epoch == 0 {
				return math.NaN()
			}
			// Training rows are counted without class weights, and their standardised targets have a variance of 1.
			rows, t := run.RowsPresented(epoch, cmp.Or(run.Parts, s.parts)), metric.Tally{Loss: state.TrainLoss[epoch]}
			if epoch < len(state.TrainRight) {
				t.Score = state.TrainRight[epoch]
			}
			return m.Value(t, metric.Part{Rows: rows, FullScore: float64(rows), Variation: float64(rows)})
		})
	}
	var updates []int64
	if stored.WithinEpochs {
		for point := range state.Holdout {
			updates = append(updates, state.Ledger.Through(point).Updates)
		}
	}
	return api.Curves{
		Updates:         updates,
		TrainAccuracy:   presented(run.metric),
		HoldoutAccuracy: scored(run.metric, Holdout, len(state.Holdout)),
		TestAccuracy:    scored(run.metric, Test, len(state.Test)),
		TrainLoss:       presented(metric.Loss),
		HoldoutLoss:     scored(metric.Loss, Holdout, len(state.HoldoutLoss)),
		TestLoss:        scored(metric.Loss, Test, len(state.TestLoss)),
	}
}

// variations says how much a regression's targets vary in each part of each trial. A negative R² has a recorded score
// of 0, so its value must be worked out from its loss and this variation.
type variations map[trialPart]float64

type trialPart struct {
	trial int
	part  Part
}

// variationsOf takes each variation from a run that recorded it. If none did, any epoch with a positive R² gives it,
// and the one with the greatest loss gives it best. Failing that, it is estimated as the training rows' variance.
func variationsOf(runs []*store.Run, usual mlp.Parts) (all variations, someEstimated bool) {
	type evidence struct {
		known, derived, bound float64
		greatestLoss          int64
	}
	found := map[trialPart]evidence{}
	for _, run := range runs {
		if !run.Regression() {
			continue
		}
		for p, guessLoss := range [...]int64{Holdout: run.State.HoldoutGuessLoss, Test: run.State.TestGuessLoss} {
			key, recorded := trialPart{run.Trial, Part(p)}, recordOf(run, Part(p), usual)
			e := found[key]
			e.known, e.bound = cmp.Or(e.known, mlp.SquaredError(guessLoss)), cmp.Or(e.bound, float64(recorded.Rows))
			for epoch := range recorded.scores {
				if t := recorded.tally(epoch); t.Score == 0 && t.Loss > 0 {
					e.bound = min(e.bound, mlp.SquaredError(t.Loss)) // with more variation, this R² would be positive
				} else if t.Loss > e.greatestLoss {
					e.derived, e.greatestLoss = t.Variation(recorded.FullScore), t.Loss
				}
			}
			found[key] = e
		}
	}
	all = variations{}
	for key, e := range found {
		all[key] = cmp.Or(e.known, e.derived, e.bound)
		someEstimated = someEstimated || cmp.Or(e.known, e.derived) == 0 && e.bound > 0
	}
	return all, someEstimated
}
