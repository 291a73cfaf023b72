package cpuref

import (
	"context"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/cpuref/internal/vector"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// learner holds one run's weights, in whatever layout suits it.
type learner interface {
	// Train presents the training rows at the given positions, in that order, at the epoch's rate.
	// After an error the weights are void.
	Train(ctx context.Context, order []int32, rate float32, counts *mlp.Counts) error
	// Score sums the points, by class, of the rows that are classified rightly.
	Score(ctx context.Context, rows mlp.Selection, points []int32, counts *mlp.Counts) (int32, error)
	// TakeLosses returns what Train or Score has summed since the last call. They sum only what the run records.
	TakeLosses() mlp.LossSum
	// Export writes the weights and the memory, and sets Stopped if the algorithm is done.
	Export(to *mlp.State)
}

// layeredLearner is a learner whose network keeps its shape.
type layeredLearner interface {
	learner
	// Load replaces the weights.
	Load(weights []float32)
}

// newLearner builds any algorithm from an instruction set's routines, or from
// the plain loops if the set is nil. It copies what it needs of the state.
func newLearner(set *simd.Set, run mlp.Run, from *mlp.State) learner {
	switch {
	case run.Algorithm == api.Cascade && set == nil:
		return newCascade(run, from, plainLoops{})
	case run.Algorithm == api.Cascade:
		return newCascade(run, from, newVectorLoops(set, run.Trial.Data.Classes))
	case run.Algorithm == api.Growing:
		return newGrowing(run, from, newLayered(set, run, from))
	}
	return newLayered(set, run, from)
}

func newLayered(set *simd.Set, run mlp.Run, from *mlp.State) layeredLearner {
	if set == nil {
		return newPlain(run, from)
	}
	network := vector.NewNetwork(set, run, from.Weights)
	if run.Online() {
		return vector.NewOnline(network)
	}
	return vector.NewBatch(network, from, vector.Rule{
		SlopeOffset: slopeOffset(&run.Setting),
		StepAt: func(rate float32, rows int, updates int64) simd.Step {
			return stepAt(&run.Setting, rate, rows, updates).forRoutines()
		},
	})
}

func (s step) forRoutines() simd.Step {
	return simd.Step{Rate: s.rate, Momentum: s.momentum, Decay: s.decay, Shrink: s.shrink}
}
