package fit

import (
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/predictor"
)

// noFold leaves no fold out.
const noFold = -1

// constantLosses gives each fold's hold-out loss under a constant guess, in the units of a run's.
func constantLosses(guess *predictor.Constant, folds []*mlp.Trial) []float64 {
	losses := make([]float64, len(folds))
	for k, t := range folds {
		for _, row := range t.Rows[t.Parts.Train:] {
			if label := t.Labels()[row]; t.Data.Targets != nil {
				target := float64(mlp.TargetOfLabel(label))
				losses[k] += min(target*target/2, mlp.MostLoss)
			} else {
				losses[k] -= guess.LogShare(int(label))
			}
		}
	}
	return losses
}

// learnt reports whether the folds, but for the one left out, show that some setting beats a constant guess.
func (f *fitting) learnt(leftOut int) bool {
	var constant float64
	for k, loss := range f.constantLosses {
		if k != leftOut {
			constant += loss
		}
	}
	return slices.ContainsFunc(f.results, func(r *result) bool { return r.curves != nil && beats(commonEpochLoss(r.curves, leftOut), constant) })
}

// commonEpochLoss is the least hold-out loss that the folds have at one epoch. Each fold's own
// best epoch would be no evidence of learning, since on pure noise those beat a constant too.
func commonEpochLoss(curves [][]int64, leftOut int) float64 {
	sums := make([]int64, len(curves[0]))
	for k, curve := range curves {
		if k != leftOut {
			for epoch, loss := range curve {
				sums[epoch] += loss
			}
		}
	}
	return float64(slices.Min(sums)) / mlp.LossScale
}

// beats reports whether a loss is under the constant's by more than the best of many candidates would be by chance.
// On a tiny table the whole loss is near that margin, so there a quarter of it is enough.
func beats(loss, constant float64) bool {
	const margin, share = 4, 0.25
	return constant-loss > min(margin, share*constant)
}
