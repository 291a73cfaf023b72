package mlp

import (
	"cmp"
	"fmt"

	"github.com/gradsweep/gradsweep/host/api"
)

// The values of --curves.
const (
	ScoreCurves = "scores"
	AllCurves   = "all"
)

const (
	// LossScale is the fixed-point number that stands for a loss of 1.
	LossScale = 1 << 24
	// MostLoss caps a row's loss, and stands in for NaN. With it 2^29 rows cannot overflow a sum.
	MostLoss = 1024
)

// FixedLoss converts a row's loss, times its class's training weight, to fixed point. Integers may be added in any order.
func FixedLoss(loss, classWeight float32) int64 { return int64(loss * (classWeight * LossScale)) }

// ScoresLosses reports whether the run records its hold-out and test loss.
func (r Run) ScoresLosses() bool {
	return r.AllCurves || r.Metric == api.ByLoss || r.TieBreak == api.ByLoss || r.Regression()
}

// LossSum is the fixed-point loss of some rows and their score, which for training rows is the number classified rightly.
type LossSum struct {
	Loss  int64
	Right int32
}

// Add adds other rows' sums.
func (s *LossSum) Add(other LossSum) { s.Loss, s.Right = s.Loss+other.Loss, s.Right+other.Right }

// LossCurves are the curves that a run records only on request. Each is empty, or has a value for every scoring point from 0.
type LossCurves struct {
	// HoldoutLoss and TestLoss are sums of FixedLoss. They are recorded if the run ScoresLosses.
	HoldoutLoss, TestLoss []int64
	// TrainLoss and TrainRight are taken as each training row is presented, so they are 0 at epoch 0. They need Run.AllCurves.
	TrainLoss  []int64
	TrainRight []int32
	// HoldoutGuessLoss and TestGuessLoss are a regression's fixed-point losses for always guessing the rows' mean.
	// They turn a loss into R² where the score cannot, because R² is negative. Stored runs may lack them.
	HoldoutGuessLoss, TestGuessLoss int64
}

// HasAllCurves reports whether these are the curves of a run with AllCurves.
func (c *LossCurves) HasAllCurves() bool { return len(c.TrainLoss) > 0 }

// RecordEpoch appends a scoring point to the job's counts, and to the curves that its run asks for.
func (j *Job) RecordEpoch(training, holdout, test LossSum, counts Counts) {
	if j.Regression() {
		holdoutVariation, testVariation := j.variations()
		holdout.Right, test.Right = r2Score(holdout.Loss, holdoutVariation), r2Score(test.Loss, testVariation)
		j.HoldoutGuessLoss, j.TestGuessLoss = guessLoss(holdoutVariation), guessLoss(testVariation)
	}
	j.Record(holdout.Right, test.Right, counts)
	if j.ScoresLosses() {
		j.HoldoutLoss, j.TestLoss = append(j.HoldoutLoss, holdout.Loss), append(j.TestLoss, test.Loss)
	}
	if j.AllCurves {
		j.TrainLoss, j.TrainRight = append(j.TrainLoss, training.Loss), append(j.TrainRight, training.Right)
	}
}

// DifferenceAt says how two runs' curves differ at an epoch that both have reached, or is empty if they do not.
func (c *LossCurves) DifferenceAt(epoch int, other *LossCurves) string {
	return cmp.Or(
		curveDifference("fixed-point training loss", epoch, c.TrainLoss, other.TrainLoss),
		curveDifference("number of training rows right", epoch, c.TrainRight, other.TrainRight),
		curveDifference("fixed-point hold-out loss", epoch, c.HoldoutLoss, other.HoldoutLoss),
		curveDifference("fixed-point test loss", epoch, c.TestLoss, other.TestLoss))
}

func curveDifference[T int32 | int64](name string, epoch int, a, b []T) string {
	switch {
	case (epoch < len(a)) != (epoch < len(b)):
		return fmt.Sprintf("only one has the %s of epoch %d", name, epoch)
	case epoch < len(a) && a[epoch] != b[epoch]:
		return fmt.Sprintf("the %s in epoch %d is %d against %d", name, epoch, a[epoch], b[epoch])
	}
	return ""
}
