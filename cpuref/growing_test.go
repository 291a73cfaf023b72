package cpuref

import (
	"math/bits"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

func growingJob(trial *mlp.Trial, hidden []int, stageEpochs, maxPatterns, passes int) *mlp.Job {
	job := mlptest.Job(trial, hidden, 1, 0.1, 0)
	job.Algorithm, job.StageEpochs, job.MaxPatterns, job.Passes = api.Growing, stageEpochs, maxPatterns, passes
	job.Until = job.GrowingEpochs(trial.Parts.Train)
	return job
}

func TestMergeSortMovesEachKeyOnceARound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfN(rapid.Uint64(), 1, 70).Draw(t, "keys")
		var counts mlp.Counts
		sorted, _ := mergeSort(slices.Clone(keys), make([]uint64, len(keys)), &counts)
		moves := int64(len(keys) * bits.Len(uint(len(keys)-1)))
		if !slices.Equal(sorted, slices.Sorted(slices.Values(keys))) || counts != (mlp.Counts{Operations: moves, GlobalOperations: moves}) {
			t.Fatalf("got %v by %+v, want %d moves", sorted, counts, moves)
		}
	})
}

// 1-3-2 has 14 weights, so 2 shrink. Of the three smallest, equal in size, these are the first two.
func TestGrowingPassIsAStepAndThenAShrinking(t *testing.T) {
	forEachTrainer(t, func(t *testing.T, trainer mlp.Trainer) {
		job := growingJob(oneInputTrial([]float32{0}, []int32{0}), []int{3}, 1, 1, 1)
		job.Weights = []float32{0.25, -0.25, 0.25, 1, -2, 3, 1, -2, 3, 1, -2, 3, 1, -2}
		backprop := mlptest.Job(job.Trial, job.Hidden, 1, job.Rate, 1)
		backprop.Weights = job.Weights
		jobs := mlptest.Trained(t, trainer, backprop, job)
		want := jobs[0].Weights
		want[0], want[1] = 0.25*shrinkage, -0.25*shrinkage
		if !slices.Equal(jobs[1].Weights, want) {
			t.Errorf("got %v, want %v", jobs[1].Weights, want)
		}
	})
}

func TestGrowingCountsFormulaOneAndThenStops(t *testing.T) {
	const e, k, n, w, logW = 3, 2, 7, 23, 5
	job := growingJob(mlp.SyntheticTrial(4, 2, mlp.Parts{Train: 10, Holdout: 3}, 1), []int{3}, e, n, k)
	job.Until = 1000
	job = mlptest.Trained(t, New(1), job)[0]
	got := job.Counts()
	if !job.Stopped || got.Epochs != e*n || got.Presentations != e*n*(n+1)/2 ||
		got.GlobalOperations != e*k*w*logW*n*(n+1)/2 || got.Operations != got.GlobalOperations+got.Crossings {
		t.Errorf("stopped %t, with the counts %+v", job.Stopped, got)
	}
}

func TestGrowingSeesOnlyTheFirstPatterns(t *testing.T) {
	digest := func(changedPosition int) string {
		trial := mlp.SyntheticTrial(3, 2, mlp.Parts{Train: 10}, 1)
		trial.Data.Row(int(trial.Rows[changedPosition]))[0] = 9
		return mlp.Digest(mlptest.Trained(t, New(1), growingJob(trial, []int{3}, 2, 4, 1))[0].Weights)
	}
	if digest(4) != digest(9) || digest(3) == digest(9) {
		t.Error("four patterns should take in position 3, and not position 4")
	}
}

func TestGrowingIsTheSameOnEveryTrainerAndInPieces(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parts := mlp.Parts{Train: oneOf(t, "training rows", 9, 1, 4), Holdout: oneOf(t, "hold-out rows", 5, 0), Test: 3}
		trial := mlp.SyntheticTrial(3, oneOf(t, "classes", 2, 9), parts, rapid.Uint64().Draw(t, "seed"))
		job := growingJob(trial, oneOf(t, "hidden", []int{9}, nil, []int{2, 3}),
			oneOf(t, "stage epochs", 1, 3), oneOf(t, "most patterns", 6, 1), oneOf(t, "passes", 2, 1, 3))
		job.Activation, job.Loss = oneOf(t, "activation", activations...), oneOf(t, "loss", losses...)
		job.ClassWeight, job.Rate = oneOf(t, "class weight", api.Unweighted, api.Balanced), oneOf(t, "rate", 0.1, 3e38)
		job.Until -= oneOf(t, "epochs short", 0, 1)
		mlptest.Same(t, []*mlp.Job{checkVectorEqualsPlain(t, job)}, inPieces(t, job))
	})
}
