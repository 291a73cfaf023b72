package fit

import (
	"path/filepath"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Encoding is a value of --scale, with the settings to try on it.
type Encoding struct {
	Scale string
	// Candidates come in the order in which a small budget takes them.
	Candidates []Candidate
}

// Candidate is what varies among the settings that are tried.
type Candidate struct {
	Hidden      []int
	Activation  string
	Rate, Decay float64
}

// usualEncodings ends with the cheaper, so that the least budget is small.
// The candidates differ widely, since a mix gains most from networks that make different errors.
var usualEncodings = []Encoding{
	{api.ScaleWeightedBins, []Candidate{
		{[]int{64, 64}, api.ReLU, 0.01, 0.1},
		{nil, api.ReLU, 0.01, 0.3},
		{[]int{32, 32}, api.ReLU, 0.01, 1},
		{[]int{64, 64}, api.Tanh, 0.01, 0.1},
		{[]int{32, 32}, api.ReLU, 0.003, 0.1},
		{[]int{128, 128, 128}, api.ReLU, 0.005, 0.1},
		{[]int{256, 256}, api.ReLU, 0.005, 0.1},
	}},
	{api.ScaleClipped, []Candidate{
		{[]int{64, 64}, api.ReLU, 0.01, 0.1},
		{nil, api.ReLU, 0.01, 0.3},
		{[]int{64, 64}, api.ReLU, 0.01, 1},
		{[]int{64, 64}, api.Tanh, 0.01, 0.1},
		{[]int{128, 128, 128}, api.ReLU, 0.005, 0.1},
		{[]int{64, 64, 64}, api.Tanh, 0.01, 0.03},
		{[]int{64, 64}, api.ReLU, 0.01, 0.01},
		{[]int{256, 256}, api.ReLU, 0.005, 0.1},
		{[]int{256, 256, 256, 256}, api.ReLU, 0.003, 0.1},
	}},
}

// setting completes a candidate for folds of so many training rows.
func (c Candidate) setting(trainRows, epochs int) mlp.Setting {
	return mlp.Setting{
		Algorithm: api.AdamW, Hidden: c.Hidden, Activation: c.Activation, Rate: c.Rate, WeightDecay: c.Decay, Batch: batchFor(trainRows),
		Loss: api.CrossEntropy, Metric: api.ByLoss, Gradient: api.Mean, ClassWeight: api.Unweighted, Schedule: api.Cosine, ScheduleEpochs: epochs,
	}
}

// mostEpochs is few for a linear model. It has converged by then, and its epochs take far more time than their operations suggest.
func (c Candidate) mostEpochs() int {
	if len(c.Hidden) == 0 {
		return 75
	}
	return 675
}

// batchFor keeps the updates in an epoch from being very few or very many.
func batchFor(trainRows int) int {
	const smallest, usual, leastUpdates, mostUpdates = 16, 64, 16, 256
	batch := usual
	for batch > smallest && trainRows/batch < leastUpdates {
		batch /= 2
	}
	for batch < mlp.Block && trainRows/batch > mostUpdates {
		batch *= 2
	}
	return batch
}

// Folders lists the sweeps' folders within out, one for each encoding.
func Folders(out string) (folders []string) {
	for _, e := range usualEncodings {
		folders = append(folders, filepath.Join(out, e.Scale))
	}
	return folders
}
