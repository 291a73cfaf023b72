package cpuref

import (
	"math"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

func TestForwardHasThePlainBits(t *testing.T) {
	for _, net := range []mlp.Network{{1, 2}, {5, 9, 3}, {16, 70, 33, 26}} {
		for _, activation := range []string{api.Sigmoid, api.Tanh, api.ReLU} {
			run := mlp.Run{
				Setting: mlp.Setting{Hidden: net[1 : len(net)-1], Activation: activation},
				Trial:   &mlp.Trial{Data: &mlp.Data{Inputs: net[0], Classes: net[len(net)-1]}},
			}
			weights, stream := run.InitialWeights(), mlp.NewStream(2, 0, mlp.ForWeights)
			fast, plain := NewForward(net, activation, api.Squared, weights).pass, plainPass(run, weights)
			inputs := make([]float32, net[0])
			for pattern := range 5 {
				for i := range inputs {
					inputs[i] = 3 * stream.Signed(uint64(pattern*len(inputs)+i))
				}
				if got, want := fast(inputs), plain(inputs); !slices.Equal(got, want) {
					t.Errorf("%v, %s: got %v, want %v", net, activation, got, want)
				}
			}
		}
	}
}

func TestForwardScoresWorkedByHand(t *testing.T) {
	weights := []float32{0, 2, 0, 0} // the sums are 0 and twice the input
	input := []float32{float32(math.Log(3) / 2)}
	for loss, want := range map[string][2]float64{api.CrossEntropy: {0.25, 0.75}, api.Squared: {0.5, 0.75}} {
		f, scores := NewForward(mlp.Network{1, 2}, api.Sigmoid, loss, weights), make([]float32, 2)
		class, finite := f.Classify(input, scores)
		if class != 1 || !finite || math.Abs(float64(scores[0])-want[0])+math.Abs(float64(scores[1])-want[1]) > 1e-6 {
			t.Errorf("%s: class %d, finite %v, scores %v; want class 1 and %v", loss, class, finite, scores, want)
		}
		if class, _ := f.Classify([]float32{0}, nil); class != 0 {
			t.Errorf("%s: a tie went to class %d", loss, class)
		}
		if _, finite := f.Classify([]float32{math.MaxFloat32}, nil); finite {
			t.Errorf("%s: an overflow went unnoticed", loss)
		}
	}
}
