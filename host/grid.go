package host

import (
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/parameter"
)

// Grid says what to train: every combination of its lists, on each trial. [api.Grid] lists its fields.
// Start from [StudyGrid], [ScalingGrid], [TuneGrid] or [TrainGrid], and change what you need.
type Grid = api.Grid

// Setting is one point of a [Grid]. [api.Setting] lists its fields.
type Setting = api.Setting

// StudyGrid is Wilson and Martinez's protocol: on-line and full batch, at four rates, for ten trials.
func StudyGrid() Grid {
	g := parameter.Defaults()
	g.SplitByRow = true
	return g
}

// ScalingGrid is the command's default. On [TrainGrid]'s network it searches for the rate and the batch size, in five trials, and gives
// [Result.Answers]. Batches of your own replace the one search, and Rates, with AutoRates off, the other.
func ScalingGrid() Grid {
	g := TrainGrid()
	g.Ladder, g.AutoRates, g.Batches, g.Epochs, g.Trials = true, true, nil, 0, 5
	return g
}

// TuneGrid is a grid of modern settings that looks for a good model in minutes.
func TuneGrid() Grid {
	g := parameter.Defaults()
	g.Algorithms = []string{Adam}
	g.Hidden = [][]int{{32}, {256}, {128, 128}}
	g.Batches = []int{64}
	g.Rates = []float64{0.01, 0.003, 0.001}
	g.Activations = []string{ReLU}
	g.Losses = []string{CrossEntropy}
	g.WeightDecays = []float64{0.0001, 0.003}
	g.Gradient, g.TieBreak = Mean, ByLoss
	g.Epochs, g.Patience, g.Trials = parameter.TrainEpochs, parameter.TrainPatience, 3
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

// Parameter describes a field of a [Grid]. [api.Parameter] lists its fields.
type Parameter = api.Parameter

// Parameters describes every field of a [Grid] that has a flag in the command.
func Parameters() []Parameter { return parameter.Descriptions() }

// SetParameter sets a field of a grid from text, as the command's flag of that name does: "hidden" to "32,64x32", say.
// Whether a number is in range shows only when the grid is used.
func SetParameter(grid *Grid, flag, text string) error { return parameter.Set(grid, flag, text) }

// ParameterText is the inverse of [SetParameter]. It is empty if the field is left to its default rule, or there is no such flag.
func ParameterText(grid Grid, flag string) string { return parameter.Text(grid, flag) }
