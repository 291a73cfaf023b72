package study

import (
	"cmp"
	"math"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// Curves are one run's accuracies and mean losses by epoch. host.Curves documents the fields.
type Curves struct {
	TrainAccuracy, HoldoutAccuracy, TestAccuracy []float64
	TrainLoss, HoldoutLoss, TestLoss             []float64
}

// CurvesOf converts what a run recorded. parts are those of the data set.
func CurvesOf(run *store.Run, parts mlp.Parts) Curves {
	parts, state := cmp.Or(run.Parts, parts), &run.State
	presented := func(epoch int) int {
		if epoch == 0 {
			return 0
		}
		return run.RowsPresented(epoch, parts)
	}
	accuracy := func(p Part) []float64 {
		if p.rows(parts) == 0 {
			return nil
		}
		return byEpoch(state, p.recorded(run), func(_ int, score int32) float64 { return float64(score) / p.fullScore(run, parts) })
	}
	loss := func(p Part, sums []int64) []float64 {
		if p.rows(parts) == 0 {
			return nil
		}
		return byEpoch(state, sums, func(_ int, sum int64) float64 { return mlp.MeanLoss(sum, p.rows(parts)) })
	}
	trainScore := func(epoch int, right int32) float64 {
		if run.Regression() { // the standardised targets have a variance of 1
			return max(0, 1-2*mlp.MeanLoss(state.TrainLoss[epoch], presented(epoch)))
		}
		return float64(right) / float64(presented(epoch))
	}
	return Curves{
		TrainAccuracy:   byEpoch(state, state.TrainRight, trainScore),
		HoldoutAccuracy: accuracy(Holdout),
		TestAccuracy:    accuracy(Test),
		TrainLoss:       byEpoch(state, state.TrainLoss, func(epoch int, sum int64) float64 { return mlp.MeanLoss(sum, presented(epoch)) }),
		HoldoutLoss:     loss(Holdout, state.HoldoutLoss),
		TestLoss:        loss(Test, state.TestLoss),
	}
}

// byEpoch converts a recorded curve, with NaN for the epoch at which the run diverged.
func byEpoch[T any](state *mlp.State, recorded []T, convert func(epoch int, value T) float64) (values []float64) {
	for epoch, value := range recorded {
		values = append(values, convert(epoch, value))
	}
	if state.Diverged && len(values) > 0 {
		values[len(values)-1] = math.NaN()
	}
	return values
}
