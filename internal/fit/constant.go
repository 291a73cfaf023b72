package fit

import (
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/modelfile"
)

// ConstantGuess stands for the algorithm of the mix's constant part.
const ConstantGuess = "constant"

// constantModel ignores its inputs, and gives the classes' shares of the rows, or the mean target.
func constantModel(set *dataset.Set) *modelfile.Model {
	outputs := set.Data.Classes
	member := modelfile.Member{Layers: modelfile.Layers{Network: mlp.Network{1, outputs}, Weights: make([]float32, 2*outputs)}, Activation: api.ReLU, Share: 1}
	scaling := modelfile.Scaling{Offset: []float32{0}, Factor: []float32{0}, Fill: []float32{0}, Sources: []mlp.Source{{Gap: true}}}
	if set.Regression() {
		scaling.TargetMean, scaling.TargetSpread = mlp.MeanAndSpread(set.Data.Targets)
		member.Loss = api.MSE
	} else {
		member.Loss = api.CrossEntropy
		for class := range outputs {
			member.Weights[outputs+class] = float32(logShare(set, class))
		}
	}
	return &modelfile.Model{Schema: set.Schema, Members: []modelfile.Member{member}, Scalings: []modelfile.Scaling{scaling}}
}

// logShare is finite even for a class that a file declares but never uses.
func logShare(set *dataset.Set, class int) float64 {
	return logarithm(max(float64(set.ClassCounts[class]), 0.5) / float64(len(set.Data.Labels)))
}

// constantLoss is the hold-out loss of a constant guess over all the folds, in the units of a run's.
func constantLoss(set *dataset.Set, folds []*mlp.Trial) (loss float64) {
	for _, t := range folds {
		for _, row := range t.Rows[t.Parts.Train:] {
			if label := t.Labels()[row]; set.Regression() {
				target := float64(mlp.TargetOfLabel(label))
				loss += min(target*target/2, mlp.MostLoss)
			} else {
				loss -= logShare(set, int(label))
			}
		}
	}
	return loss
}

// logarithm sums the series of 2 atanh((m-1)/(m+1)). math.Log differs between processors in its last bit.
func logarithm(x float64) float64 {
	m, exponent := math.Frexp(x)
	s, sum := (m-1)/(m+1), 0.0
	for n := 33.0; n > 0; n -= 2 {
		sum = 1/n + float64(s*s*sum) // converted, so that it is never fused
	}
	return float64(2*s*sum) + float64(float64(exponent)*math.Ln2)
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

// beats reports whether a loss is under the constant's by more than luck gives the best of many tries.
// A tiny table has too little loss for that, so there a share of it is enough.
func beats(loss, constant float64) bool {
	const luck, share = 4, 0.25
	return constant-loss > min(luck, share*constant)
}
