package host

import (
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/plan"
)

// Grid says what to train: every combination of its lists, on each trial.
// Start from [StudyGrid], [ScalingGrid], [TuneGrid] or [TrainGrid], and change what you need. An
// algorithm ignores what does not apply to it; docs/algorithms.md has the details.
type Grid struct {
	// Algorithms are [Backprop], [Adam], [AdamW], [Quickprop], [Rprop], [Cascade] and [Growing].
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
	// ClassWeight is "none" or "balanced", and Metric "accuracy", "balanced" or "loss".
	// With "loss" the best epoch and the patience go by hold-out loss, and all else by accuracy.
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
	// Scale is "standard", "range", "none", "clipped", "bins" or "weighted-bins".
	Scale string

	// Schedules are [Constant], [Cosine] and [Linear]: how the rate falls over the Epochs. None means Constant.
	Schedules []string
	// Warmup is the number of epochs over which the rate first rises, in equal steps.
	Warmup int
	// Nesterov uses Nesterov's form of momentum.
	Nesterov bool
	// NoShuffle keeps the rows in their order: the parts of the split are
	// consecutive stretches, and every epoch presents the training rows alike.
	NoShuffle bool
	// Curves is "all" to record, for every epoch, the three losses and the training accuracy.
	// Empty or "scores", it records the hold-out and test accuracy. It changes no run's bits.
	Curves string

	// AutoRates searches for the best rate of each batch size, in place of Rates. Epochs is then
	// the most that a run may train, and 0 means 1,000. docs/study.md describes the search.
	AutoRates bool
	// LowTarget has the pilot of such a search, if there is no target, set one that large batches can reach too.
	LowTarget bool

	// Folds, unless it is 0, takes the place of Trials: the test rows are set
	// aside once, and trial k holds out the k-th of so many folds of the rest.
	Folds int
}

// Setting is one point of a [Grid]. [api.Setting] lists its fields.
type Setting = api.Setting

// StudyGrid is Wilson and Martinez's protocol: on-line and full batch, at four rates, for ten trials.
func StudyGrid() Grid { return Grid(plan.DefaultGrid()) }

// ScalingGrid measures the critical batch size: sizes from on-line to full in steps of four, each at its own best rate, for five trials.
func ScalingGrid() Grid {
	g := StudyGrid()
	g.Batches = nil
	for rows := 1; rows < 1<<30; rows *= 4 { // those beyond the training rows all become the full batch
		g.Batches = append(g.Batches, rows)
	}
	g.Batches = append(g.Batches, FullBatch)
	g.AutoRates, g.LowTarget, g.Trials = true, true, 5
	return g
}

// TuneGrid is a grid of modern settings that looks for a good model in minutes.
func TuneGrid() Grid {
	g := StudyGrid()
	g.Algorithms = []string{Adam}
	g.Hidden = [][]int{{32}, {256}, {128, 128}}
	g.Batches = []int{64}
	g.Rates = []float64{0.01, 0.003, 0.001}
	g.Activations = []string{ReLU}
	g.Losses = []string{CrossEntropy}
	g.WeightDecays = []float64{0.0001, 0.003}
	g.Gradient = Mean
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
