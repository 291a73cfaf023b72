package host

import (
	"cmp"
	"math"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/internal/modelfile"
)

// A script in each fixture's folder wrote it, from the same data and initial weights.
func TestTrainMatchesScikitLearnAndPyTorch(t *testing.T) {
	const folder = "../testdata/"
	for _, c := range []struct {
		fixture, algorithm, activation, schedule string
		rate, momentum, decay                    float64
		nesterov                                 bool
		warmup                                   int
	}{
		{fixture: "sklearn/sgd", algorithm: Backprop, rate: 0.05, momentum: 0.9},
		{fixture: "sklearn/adam", algorithm: Adam, activation: "relu", rate: 0.01, decay: 0.001},
		{fixture: "sklearn/nesterov", algorithm: Backprop, rate: 0.05, momentum: 0.9, nesterov: true, decay: 0.001},
		{fixture: "sklearn/nesterov-linear", algorithm: Backprop, rate: 0.05, momentum: 0.9, nesterov: true, schedule: Linear},
		{fixture: "sklearn/regression-sgd", algorithm: Backprop, rate: 0.05, momentum: 0.9},
		{fixture: "sklearn/regression-adam", algorithm: Adam, activation: "relu", rate: 0.01, decay: 0.001},
		{fixture: "pytorch/adamw", algorithm: AdamW, rate: 0.01, decay: 0.3},
		{fixture: "pytorch/nesterov", algorithm: Backprop, rate: 0.05, momentum: 0.9, nesterov: true, decay: 0.01},
		{fixture: "pytorch/cosine", algorithm: Backprop, rate: 0.2, schedule: Cosine},
		{fixture: "pytorch/linear", algorithm: Backprop, rate: 0.2, schedule: Linear},
		{fixture: "pytorch/warmup", algorithm: Adam, rate: 0.01, warmup: 4},
		{fixture: "pytorch/adamw-warmup-cosine", algorithm: AdamW, rate: 0.01, decay: 0.3, schedule: Cosine, warmup: 4},
	} {
		g := briefTraining()
		g.Hidden, g.Epochs, g.Split, g.Scale = nil, 20, [3]float64{100, 0, 0}, "none"
		g.Algorithms[0], g.Activations[0], g.Schedules = c.algorithm, cmp.Or(c.activation, "tanh"), []string{cmp.Or(c.schedule, Constant)}
		g.Rates[0], g.Momenta[0], g.WeightDecays[0], g.Nesterov, g.Warmup = c.rate, c.momentum, c.decay, c.nesterov, c.warmup
		source, reading, initial := "data.csv", ReadOptions{}, "init"
		if strings.Contains(c.fixture, "regression") {
			source, reading, initial = "targets.csv", ReadOptions{Regress: "value"}, "regression-init"
		}
		data, err := Load(folder+"sklearn/"+source, reading)
		noError(t, err)
		g.NoShuffle = true
		training, err := Train(t.Context(), data, g, TrainOptions{Init: folder + "sklearn/" + initial + ".safetensors"})
		noError(t, err)
		got := training.Model.file.Members[0].Weights
		want, err := modelfile.ReadFile(folder+c.fixture+".safetensors", modelfile.ReadLayers)
		if err != nil {
			t.Fatal(err)
		}
		furthest := 0.0
		for i, weight := range want.Weights {
			furthest = max(furthest, math.Abs(float64(got[i]-weight)))
		}
		if t.Logf("%s: weights differ by up to %.2g", c.fixture, furthest); !(furthest <= 1e-4) {
			t.Fail()
		}
	}
}
