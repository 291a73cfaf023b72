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
}

// NewScorer takes all of a data set's runs, since a negative R² needs what other runs of the trial have recorded.
func NewScorer(runs []*store.Run, parts mlp.Parts) Scorer {
	return Scorer{parts, variationsOf(runs, parts)}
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
	return api.Curves{
		TrainAccuracy:   presented(run.metric),
		HoldoutAccuracy: scored(run.metric, Holdout, len(state.Holdout)),
		TestAccuracy:    scored(run.metric, Test, len(state.Test)),
		TrainLoss:       presented(metric.Loss),
		HoldoutLoss:     scored(metric.Loss, Holdout, len(state.HoldoutLoss)),
		TestLoss:        scored(metric.Loss, Test, len(state.TestLoss)),
	}
}
