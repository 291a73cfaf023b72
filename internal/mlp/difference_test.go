package mlp

import (
	"math"
	"strings"
	"testing"
)

func TestDifferenceNamesWhatDiffers(t *testing.T) {
	net := Network{3, 2, 2}
	first, second := net.Layers()[0], net.Layers()[1]
	original := State{Weights: make([]float32, net.Weights()), BestWeights: make([]float32, net.Weights()), BestEpoch: 1}
	original.Weights[0] = float32(math.NaN())
	original.Memory = make([]float32, 2*net.Weights())
	for epoch := range 3 {
		original.Record(5, 6, Counts{Updates: int64(epoch)})
	}
	for _, c := range []struct {
		change func(*State)
		want   string
	}{
		{func(*State) {}, ""},
		{func(s *State) { s.Weights[0] = math.Float32frombits(0xffc00001) }, ""},
		{func(s *State) { s.Inexact = true }, ""},
		{func(s *State) { s.Record(0, 0, Counts{}) }, "the last epoch is 2 against 3"},
		{func(s *State) { s.Weights[first.Weight(1, 2)] = 1 }, "in layer 0, the weight from input 2 to unit 1 is 0"},
		{func(s *State) { s.Weights[second.Bias(1)] = math.Float32frombits(1 << 31) }, "in layer 1, the bias of unit 1"},
		{func(s *State) { s.Weights = nil }, "there are 14 weights against 0"},
		{func(s *State) { s.Memory[14+first.Bias(0)] = 1 }, "in array 1 of the update rule, in layer 0, the bias of unit 0"},
		{func(s *State) { s.Stopped = true }, "stopped early is false against true"},
		{func(s *State) { s.Holdout[1]++ }, "epoch 1 has 5 hold-out and 6 test rows right against 6 and 6"},
		{func(s *State) { s.Test[2]++ }, "epoch 2 has 5 hold-out and 6 test rows right against 5 and 7"},
		{func(s *State) { s.Ledger[1].Each.Crossings++ }, "the count of crossings after epoch 1 is 0 against 1"},
		{func(s *State) { s.Diverged = true }, "diverged is false against true"},
		{func(s *State) { s.BestEpoch = 2 }, "the best epoch is 1 against 2"},
		{func(s *State) { s.BestWeights[second.Weight(0, 1)] = 1 }, "at the best epoch, in layer 1, the weight from input 1"},
	} {
		changed := original.Clone()
		c.change(&changed)
		if got := Difference(net, &original, &changed); !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

// Two hidden units between 3 inputs and 2 classes have 4 + 5 + 12 weights.
func TestDifferenceReachesAllOfACascade(t *testing.T) {
	original := State{HiddenUnits: 2, Weights: make([]float32, 21), BestWeights: make([]float32, 14), Memory: make([]float32, 28)}
	for want, change := range map[string]func(*State){
		"there are 2 hidden units against 3":                func(s *State) { s.HiddenUnits++ },
		"in layer 1, the weight from input 3 to unit 0":     func(s *State) { s.Weights[7] = 1 },
		"in layer 2, the bias of unit 1":                    func(s *State) { s.Weights[20] = 1 },
		"at the best epoch, in layer 1, the bias of unit 1": func(s *State) { s.BestWeights[13] = 1 },
		"number 27 of the update rule's memory is 0":        func(s *State) { s.Memory[27] = 1 },
	} {
		changed := original.Clone()
		change(&changed)
		if got := Difference(Network{3, 2}, &original, &changed); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
