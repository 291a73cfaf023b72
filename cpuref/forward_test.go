package cpuref

import (
	"math"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

func TestForwardHasThePlainBits(t *testing.T) {
	forEachSet(t, func(t *testing.T, set *simd.Set) {
		var room Room // all the networks share it
		for _, net := range []mlp.Network{{1, 2}, {5, 9, 3}, {16, 40, 130, 26}, {300, 5, 2}, {3, 4, 1}} {
			for i, activation := range []string{api.Sigmoid, api.Tanh, api.ReLU, api.ReLU} {
				units, loss, rows := net[len(net)-1], losses[i%2], []int{1, 17, 64, 70}[i]
				if units == 1 {
					loss = api.MSE
				}
				stream, numbers := mlp.Stream(i), make([]float32, net.Weights()+rows*net[0])
				for n := range numbers {
					numbers[n] = stream.Signed(uint64(n))
				}
				weights, inputs := numbers[:net.Weights()], numbers[net.Weights():]
				inputs[len(inputs)/2] = infinity
				scaling := mlp.SyntheticTrial(net[0], 2, mlp.Parts{Train: 1}, 1).Scaling
				if inputs[0] = nan; i == 1 {
					scaling.Low, scaling.High = slices.Repeat([]float32{-0.5}, net[0]), slices.Repeat([]float32{0.75}, net[0])
				}
				apply := func(set *simd.Set) ([]float32, []int32) {
					scores, classes := make([]float32, rows*units), make([]int32, rows)
					newForward(set, net, activation, loss, weights, scaling).Apply(&room, inputs, scores, classes)
					return scores, classes
				}
				scores, classes := apply(set)
				wantScores, wantClasses := apply(nil)
				sameBits := func(a, b float32) bool { return mlp.Bits(a) == mlp.Bits(b) }
				if !slices.EqualFunc(scores, wantScores, sameBits) || !slices.Equal(classes, wantClasses) {
					t.Errorf("%v, %s, %s: got %v and %v, want %v and %v", net, activation, loss, classes, scores, wantClasses, wantScores)
				}
			}
		}
	})
}

func TestForwardScoresWorkedByHand(t *testing.T) {
	weights := []float32{0, 2, 0, 0} // the sums are 0 and twice the input
	unscaled := mlp.Scaling{Offset: []float32{0}, Factor: []float32{1}, Fill: []float32{0}}
	inputs := []float32{float32(math.Log(3) / 2), 0, math.MaxFloat32}
	for loss, want := range map[string][2]float64{api.CrossEntropy: {0.25, 0.75}, api.Squared: {0.5, 0.75}} {
		scores, classes := make([]float32, 6), make([]int32, 3)
		NewForward(mlp.Network{1, 2}, api.Sigmoid, loss, weights, unscaled).Apply(new(Room), inputs, scores, classes)
		if math.Abs(float64(scores[0])-want[0])+math.Abs(float64(scores[1])-want[1]) > 1e-6 {
			t.Errorf("%s: the scores are %v, want %v", loss, scores[:2], want)
		}
		if want := []int32{1, 0, Overflowed}; !slices.Equal(classes, want) { // a tie goes to the first
			t.Errorf("%s: the classes are %v, want %v", loss, classes, want)
		}
	}
}
