package cpuref

import (
	"context"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/cpuref/internal/vector"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

type trainer struct {
	threads int
	set     *simd.Set // nil for the plain loops
	// newLearner is replaced by tests.
	newLearner func(*simd.Set, mlp.Run, *mlp.State) learner
}

// New returns the fastest trainer that this processor can run, on up to so many cores.
//
// On-line runs of the same shape take turns on a core when there are more runs than cores.
// When there are fewer runs than cores, each spreads its large batches and its
// scoring over those that are spare. A job that is marked Alone does neither.
func New(threads int) mlp.Trainer { return newTrainer(threads, chosenSet().Set) }

// NewPlain is like New, but never uses vector code, and gives each run one core.
func NewPlain(threads int) mlp.Trainer { return newTrainer(threads, nil) }

func newTrainer(threads int, set *simd.Set) trainer { return trainer{max(1, threads), set, newLearner} }

// runsPerCore is how many runs of this shape are worth training in turns on one core: 1 if sharing gains nothing.
func runsPerCore(set *simd.Set, run mlp.Run) int {
	if set == nil || run.Algorithm != api.Backprop || !run.Online() {
		return 1
	}
	return vector.RunsPerCore(set, run.Network())
}

func (t trainer) Advance(ctx context.Context, jobs []*mlp.Job, observer mlp.Observer) error {
	for _, job := range jobs {
		if err := job.CheckAlgorithm(); err != nil {
			return err
		}
	}
	return schedule(ctx, t, newQueue(t.set, jobs), observer)
}
