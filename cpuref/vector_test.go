package cpuref

import (
	"flag"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// TestMain seeds the property tests. -rapid.seed=0 draws other cases each time.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// supportedSets are tested whatever the environment and the start-up check say.
func supportedSets() []*simd.Set {
	return slices.DeleteFunc(slices.Clone(simd.Sets), func(set *simd.Set) bool { return !set.Supported })
}

func needVectorCode(t *testing.T) {
	t.Helper()
	if len(supportedSets()) == 0 {
		t.Skip("there is no vector code for this processor")
	}
}

func forEachSet(t *testing.T, test func(t *testing.T, set *simd.Set)) {
	needVectorCode(t)
	for _, set := range supportedSets() {
		t.Run(set.Name, func(t *testing.T) { test(t, set) })
	}
}

// checkVectorEqualsPlain trains the jobs on one core with every set, and returns the first job's result.
func checkVectorEqualsPlain(t mlptest.T, jobs ...*mlp.Job) *mlp.Job {
	t.Helper()
	want := mlptest.Trained(t, NewPlain(1), jobs...)
	for _, set := range supportedSets() {
		mlptest.Same(t, want, mlptest.Trained(t, newTrainer(1, set), jobs...))
	}
	return want[0]
}

func oneOf[T any](t *rapid.T, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, label)
}

var (
	activations = []string{api.Sigmoid, api.Tanh, api.ReLU}
	losses      = []string{api.Squared, api.CrossEntropy}
)

// drawOptions draws all that a layered run can be given, apart from its shape, batch and rate.
func drawOptions(t *rapid.T, job *mlp.Job) {
	job.Algorithm = oneOf(t, "algorithm", api.Backprop, api.Adam, api.AdamW, api.Quickprop, api.Rprop)
	if job.Algorithm == api.Backprop {
		job.Momentum = oneOf(t, "momentum", 0, 0.9)
		job.Nesterov = job.Momentum != 0 && rapid.Bool().Draw(t, "Nesterov")
	}
	job.Schedule, job.ScheduleEpochs = oneOf(t, "schedule", "", api.Cosine, api.Linear), job.Until
	job.Warmup = oneOf(t, "warm-up", 0, 2)
	job.Activation, job.Loss = oneOf(t, "activation", activations...), oneOf(t, "loss", losses...)
	job.WeightDecay, job.Gradient = oneOf(t, "weight decay", 0, 0.01), oneOf(t, "gradient", api.Sum, api.Mean)
	job.ClassWeight = oneOf(t, "class weight", api.Unweighted, api.Balanced)
	job.Metric, job.Patience = oneOf(t, "metric", api.Accuracy, api.Balanced, api.ByLoss), oneOf(t, "patience", 0, 1, 2)
	job.AllCurves = rapid.Bool().Draw(t, "all curves")
	job.Trial.KeepOrder = rapid.Bool().Draw(t, "keep order")
}

// inPieces trains the job an epoch at a time, on each trainer in turn.
func inPieces(t mlptest.T, job *mlp.Job) []*mlp.Job {
	pieces := []*mlp.Job{{Run: job.Run}}
	for until := range job.Until + 1 {
		pieces[0].Until = until
		pieces = mlptest.Trained(t, []mlp.Trainer{New(1), NewPlain(1)}[until%2], pieces...)
	}
	return pieces
}

func TestPiecesEqualWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		trial := mlp.SyntheticTrial(3, 3, mlp.Parts{Train: 20, Holdout: 9, Test: 4}, rapid.Uint64().Draw(t, "seed"))
		job := mlptest.Job(trial, oneOf(t, "hidden", []int{9}, nil, []int{3, 4}), oneOf(t, "batch", 1, 7, 0), 0.05, 6)
		drawOptions(t, job)
		mlptest.Same(t, mlptest.Trained(t, New(1), job), inPieces(t, job))
	})
}

func TestVectorEqualsPlainInRegressionAndWithClampedInputs(t *testing.T) {
	needVectorCode(t)
	rapid.Check(t, func(t *rapid.T) {
		inputs := oneOf(t, "inputs", 3, 19)
		trial := mlp.SyntheticRegression(inputs, mlp.Parts{Train: 53, Holdout: 9, Test: 4}, rapid.Uint64().Draw(t, "seed"))
		if rapid.Bool().Draw(t, "clamped") {
			trial.Low, trial.High = slices.Repeat([]float32{-0.5}, inputs), slices.Repeat([]float32{0.75}, inputs)
		}
		job := mlptest.Job(trial, oneOf(t, "hidden", []int{9}, nil, []int{3, 20}), oneOf(t, "batch", 1, 7, 0), oneOf(t, "rate", 0.01, 5), 3)
		drawOptions(t, job)
		job.Loss, job.Metric, job.ClassWeight = api.MSE, api.ByLoss, api.Unweighted
		slower := *job // on-line, the two train in turns
		slower.Rate /= 2
		checkVectorEqualsPlain(t, job, &slower)
	})
}

func TestVectorEqualsPlainOnlineWithEveryUnit(t *testing.T) {
	needVectorCode(t)
	for _, classes := range []int{2, 27, 128} {
		trial := mlp.SyntheticTrial(3, classes, mlp.Parts{Train: 53, Holdout: 5, Test: 4}, 2)
		for _, activation := range activations {
			for _, loss := range losses {
				job := mlptest.Job(trial, []int{9, 5}, 1, 0.05, 2)
				job.Activation, job.Loss, job.ClassWeight = activation, loss, api.Balanced
				checkVectorEqualsPlain(t, job)
			}
		}
	}
}

func TestVectorEqualsPlain(t *testing.T) {
	needVectorCode(t)
	rapid.Check(t, func(t *rapid.T) {
		parts := mlp.Parts{
			Train:   oneOf(t, "training rows", 23, 1, 2, 49, 100, 300),
			Holdout: oneOf(t, "hold-out rows", 9, 0, 1, 50),
			Test:    oneOf(t, "test rows", 7, 0, 48),
		}
		trial := mlp.SyntheticTrial(oneOf(t, "inputs", 1, 3, 8, 9, 17), oneOf(t, "classes", 2, 27, 8, 11, 33),
			parts, rapid.Uint64().Draw(t, "seed"))
		hidden := oneOf(t, "hidden", []int{33}, nil, []int{1}, []int{20}, []int{9, 5}, []int{3, 40, 16}, []int{70})
		job := mlptest.Job(trial, hidden, oneOf(t, "batch", 1, 2, 7, 0, 48, 255, 256, 257),
			oneOf(t, "rate", 0.1, 0.003, 30, 3e38, 1e-40), rapid.IntRange(0, 3).Draw(t, "epochs"))
		job.InitRange = oneOf(t, "initial range", 0, 8, 1e-39, 3e38)
		drawOptions(t, job)
		checkVectorEqualsPlain(t, job)
	})
}

func TestVectorEqualsPlainAtEveryEdgeOfABlock(t *testing.T) {
	needVectorCode(t)
	trial := mlp.SyntheticTrial(3, 2, mlp.Parts{Train: 2*mlp.Block + 5, Holdout: mlp.Block + 1, Test: 3}, 1)
	for _, batch := range []int{1, 2, 7, 255, 256, 257, 513, 0} {
		checkVectorEqualsPlain(t, mlptest.Job(trial, []int{9}, batch, 0.01, 2))
	}
}

func TestVectorEqualsPlainOnWideLayers(t *testing.T) {
	needVectorCode(t)
	for _, net := range []mlp.Network{{1, 200, 27}, {130, 200, 2}, {257, 3}, {900, 5, 2}, {128, 9, 128}, {2, 128, 130, 2}} {
		trial := mlp.SyntheticTrial(net[0], net[len(net)-1], mlp.Parts{Train: 53, Holdout: 5, Test: 4}, 2)
		for _, batch := range []int{1, 50} {
			checkVectorEqualsPlain(t, mlptest.Job(trial, net[1:len(net)-1], batch, 0.05, 2))
		}
	}
}

// Inputs of zero make every first-layer step a zero, whose sign then shows in weights of -0.
func TestVectorKeepsTheSignOfZero(t *testing.T) {
	needVectorCode(t)
	trial := mlp.SyntheticTrial(9, 3, mlp.Parts{Train: 2, Holdout: 1}, 3)
	clear(trial.Factor)
	for _, batch := range []int{1, 2} {
		job := mlptest.Job(trial, []int{9}, batch, 1e-45, 1)
		job.Weights = slices.Repeat([]float32{minusZero}, job.Network().Weights())
		signs := map[uint32]bool{}
		for _, w := range checkVectorEqualsPlain(t, job).Weights {
			signs[mlp.Bits(w)] = true
		}
		if !signs[0] || !signs[1<<31] {
			t.Errorf("batch %d should leave both zeros, but left %v", batch, signs)
		}
	}
}

func TestVectorDivergesAsPlainDoes(t *testing.T) {
	needVectorCode(t)
	trial := mlp.SyntheticTrial(5, 3, mlp.Parts{Train: 60, Holdout: 20, Test: 20}, 4)
	for i := range trial.Factor {
		trial.Factor[i] = 1e30
	}
	for _, hidden := range [][]int{nil, {9}, {9, 5}} {
		for _, batch := range []int{1, 7, 0} {
			if job := checkVectorEqualsPlain(t, mlptest.Job(trial, hidden, batch, 3e38, 3)); !job.Diverged {
				t.Errorf("%v did not diverge", job.Run)
			}
		}
	}
}
