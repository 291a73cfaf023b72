package fit

import (
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/predictor"
)

// constantLoss is the hold-out loss of a constant guess over all the folds, in the units of a run's.
func constantLoss(guess *predictor.Constant, folds []*mlp.Trial) (loss float64) {
	for _, t := range folds {
		for _, row := range t.Rows[t.Parts.Train:] {
			if label := t.Labels()[row]; t.Data.Targets != nil {
				target := float64(mlp.TargetOfLabel(label))
				loss += min(target*target/2, mlp.MostLoss)
			} else {
				loss -= guess.LogShare(int(label))
			}
		}
	}
	return loss
}

// commonEpochLoss is the least hold-out loss that the folds have at one epoch. Each fold's own
// best epoch would be no evidence of learning, since on pure noise those beat a constant too.
func commonEpochLoss(folds []*mlp.Job) float64 {
	sums := make([]int64, len(folds[0].HoldoutLoss))
	for _, job := range folds {
		for epoch, loss := range job.HoldoutLoss {
			sums[epoch] += loss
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
