package host

import (
	"cmp"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Batch sizes with names.
const (
	Online    = 1
	FullBatch = -1
)

// Grid says what to train: every combination of its lists, on each trial.
// Start from [StudyGrid], [TuneGrid] or [TrainGrid], and change what you need. An
// algorithm ignores what does not apply to it; docs/algorithms.md has the details.
type Grid struct {
	// Algorithms are "backprop", "adam", "quickprop", "rprop", "cascade" and "growing".
	Algorithms []string
	// Hidden lists networks by the widths of their hidden layers. An empty one has none.
	Hidden [][]int
	// Batches are in rows, [Online] or [FullBatch]. More rows than there are is the full batch.
	Batches []int
	Rates   []float64
	// Activations, of the hidden units, are "sigmoid", "tanh" and "relu".
	Activations []string
	// Losses are "squared", with sigmoid outputs, and "cross-entropy", with softmax.
	Losses       []string
	Momenta      []float64
	WeightDecays []float64

	// Gradient is "sum", or "mean" to divide by the batch's rows.
	Gradient string
	// ClassWeight is "none" or "balanced", and Metric "accuracy" or "balanced".
	ClassWeight, Metric string
	// InitRange bounds the initial weights. 0 means 1/sqrt(fan-in).
	InitRange float64

	// Epochs is the length of every run. 0 means 1,000 for rates from 0.01 up,
	// 5,000 from 0.001 up, and otherwise 10,000.
	Epochs int
	// Patience ends a run after so many epochs with no better hold-out score. 0 is never.
	Patience int

	// Pool is the number of cascade-correlation's candidates, and MaxHidden the most units that it adds.
	Pool, MaxHidden int
	// The growing training set spends StageEpochs on each size up to MaxPatterns, with Passes for each pattern.
	StageEpochs, MaxPatterns, Passes int

	// Trials is the number of splits, each with its own initial weights and order of rows.
	Trials int
	Seed   uint64
	// Split gives the per cent of rows for training, hold-out and test.
	Split [3]float64
	// Scale is "standard", "range" or "none".
	Scale string
}

// StudyGrid is Wilson and Martinez's protocol: on-line and full batch, at four rates, for ten trials.
func StudyGrid() Grid {
	return Grid{
		Algorithms:   []string{mlp.Backprop},
		Hidden:       [][]int{{32}},
		Batches:      []int{Online, FullBatch},
		Rates:        []float64{0.1, 0.01, 0.001, 0.0001},
		Activations:  []string{mlp.Sigmoid},
		Losses:       []string{mlp.Squared},
		Momenta:      []float64{0},
		WeightDecays: []float64{0},
		Gradient:     mlp.Sum,
		ClassWeight:  mlp.Unweighted,
		Metric:       mlp.Accuracy,
		Pool:         mlp.DefaultPool,
		MaxHidden:    mlp.DefaultMaxHidden,
		StageEpochs:  1,
		MaxPatterns:  200,
		Passes:       2,
		Trials:       10,
		Seed:         1,
		Split:        [3]float64{60, 20, 20},
		Scale:        "standard",
	}
}

// TuneGrid is a grid of modern settings that looks for a good model in minutes.
func TuneGrid() Grid {
	g := StudyGrid()
	g.Algorithms = []string{mlp.Adam}
	g.Hidden = [][]int{{32}, {256}, {128, 128}}
	g.Batches = []int{64}
	g.Rates = []float64{0.01, 0.003, 0.001}
	g.Activations = []string{mlp.ReLU}
	g.Losses = []string{mlp.CrossEntropy}
	g.WeightDecays = []float64{0.0001, 0.003}
	g.Gradient = mlp.Mean
	g.Epochs, g.Patience, g.Trials = 200, 30, 3
	return g
}

// TrainGrid is one setting that gives a good model of most data in seconds.
func TrainGrid() Grid {
	g := TuneGrid()
	g.Hidden, g.Batches, g.Rates, g.WeightDecays = [][]int{{128, 128}}, []int{64}, []float64{0.003}, []float64{0.0001}
	g.Trials = 1
	return g
}

// VerifyGrid is a small grid that takes on-line, mini-batch and full-batch training through a few epochs.
func VerifyGrid() Grid {
	g := StudyGrid()
	g.Batches = []int{Online, 32, FullBatch}
	g.Rates = []float64{0.1, 0.001}
	g.Epochs, g.Trials = 5, 1
	return g
}

// gridOf returns the grid of one setting. What the setting leaves at zero is as in the study.
func gridOf(s Setting) Grid {
	g := StudyGrid()
	g.Algorithms[0], g.Hidden[0] = cmp.Or(s.Algorithm, g.Algorithms[0]), s.Hidden
	g.Batches, g.Rates = []int{cmp.Or(s.Batch, g.Batches[0])}, []float64{cmp.Or(s.Rate, g.Rates[0])}
	g.Activations[0], g.Losses[0] = cmp.Or(s.Activation, g.Activations[0]), cmp.Or(s.Loss, g.Losses[0])
	g.Momenta[0], g.WeightDecays[0], g.InitRange, g.Patience = s.Momentum, s.WeightDecay, s.InitRange, s.Patience
	g.Gradient, g.ClassWeight, g.Metric = cmp.Or(s.Gradient, g.Gradient), cmp.Or(s.ClassWeight, g.ClassWeight), cmp.Or(s.Metric, g.Metric)
	if s.Pool != 0 || s.MaxHidden != 0 { // a cascade may be allowed no hidden unit
		g.Pool, g.MaxHidden = cmp.Or(s.Pool, g.Pool), s.MaxHidden
	}
	g.StageEpochs, g.MaxPatterns, g.Passes = cmp.Or(s.StageEpochs, g.StageEpochs), cmp.Or(s.MaxPatterns, g.MaxPatterns), cmp.Or(s.Passes, g.Passes)
	return g
}
