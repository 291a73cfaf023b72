package cpuref

import (
	"github.com/gradsweep/gradsweep/cpuref/internal/vector"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Forward applies a trained layered network to one pattern at a time, with the
// bits that scoring has in training. It is not safe for concurrent use.
type Forward struct {
	pass forwardPass
	loss string
}

// forwardPass takes scaled inputs to the outputs before activation, which last until the next call.
type forwardPass func(inputs []float32) (sums []float32)

// NewForward copies the weights, which are in the network's order.
func NewForward(net mlp.Network, activation, loss string, weights []float32) *Forward {
	run := mlp.Run{
		Setting: mlp.Setting{Hidden: net[1 : len(net)-1], Activation: activation, Loss: loss},
		Trial:   &mlp.Trial{Data: &mlp.Data{Inputs: net[0], Classes: net[len(net)-1]}},
	}
	if set := chosenSet().Set; set != nil {
		return &Forward{vector.NewNetwork(set, run, weights).Sums, loss}
	}
	return &Forward{plainPass(run, weights), loss}
}

func plainPass(run mlp.Run, weights []float32) forwardPass {
	p := newPlain(run, &mlp.State{Weights: weights}).(*plain)
	return func(inputs []float32) []float32 {
		copy(p.values[0], inputs)
		p.forward()
		return p.sums
	}
}

// Classify returns the class of some scaled inputs, and whether they and the
// outputs were finite. Unless scores is nil, it gets each output after activation.
func (f *Forward) Classify(inputs, scores []float32) (class int, finite bool) {
	sums := f.pass(inputs)
	if f.loss == api.MSE {
		copy(scores, sums)
	} else if f.loss == api.CrossEntropy && scores != nil {
		Probabilities(scores, sums)
	} else {
		for unit := range scores {
			scores[unit] = sigmoid(sums[unit])
		}
	}
	return largest(sums), mlp.Finite(inputs) && mlp.Finite(sums)
}

// Probabilities writes the softmax of a network's output sums.
func Probabilities(probabilities, sums []float32) {
	const noTarget = -1 // so that each delta is minus a probability
	softmax(probabilities, sums, noTarget)
	for unit, delta := range probabilities {
		probabilities[unit] = magnitude(delta)
	}
}
