package cpuref

import (
	"slices"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/cpuref/internal/vector"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Forward applies a trained layered network, with the bits that scoring has in training. Goroutines may share it.
type Forward struct {
	run mlp.Run
	// It has a vector network, or else the weights for the plain loops.
	vector  *vector.Network
	weights []float32
}

// Room is the scratch memory of one goroutine, for any number of networks. The zero value is ready.
type Room struct{ vector vector.Room }

// Overflowed stands for the class of a row whose scaled inputs or output sums are not finite.
const Overflowed = vector.Overflowed

// NewForward copies the weights, which are in the network's order.
func NewForward(net mlp.Network, activation, loss string, weights []float32, scaling mlp.Scaling) *Forward {
	return newForward(chosenSet().Set, net, activation, loss, weights, scaling)
}

func newForward(set *simd.Set, net mlp.Network, activation, loss string, weights []float32, scaling mlp.Scaling) *Forward {
	run := mlp.Run{
		Setting: mlp.Setting{Hidden: net[1 : len(net)-1], Activation: activation, Loss: loss},
		Trial:   &mlp.Trial{Scaling: scaling, Data: &mlp.Data{Inputs: net[0], Classes: net[len(net)-1]}},
	}
	if set == nil {
		return &Forward{run: run, weights: slices.Clone(weights)}
	}
	return &Forward{run: run, vector: vector.NewNetwork(set, run, weights)}
}

// Apply takes rows that are expanded but not scaled, one after the other, to their classes and to rows of scores, which are the outputs after activation.
func (f *Forward) Apply(room *Room, raw, scores []float32, classes []int32) {
	if f.vector != nil {
		f.vector.Apply(&room.vector, raw, scores, classes)
		return
	}
	data := f.run.Trial.Data
	p := &plain{Run: f.run, layers: f.run.Network().Layers(), weights: f.weights}
	for _, l := range p.layers {
		p.values = append(p.values, make([]float32, l.In))
	}
	for i := range classes {
		p.Trial.Apply(p.values[0], raw[i*data.Inputs:][:data.Inputs])
		p.sums = scores[i*data.Classes:][:data.Classes]
		p.forward()
		if classes[i] = int32(largest(p.sums)); !mlp.Finite(p.values[0]) || !mlp.Finite(p.sums) {
			classes[i] = Overflowed
		}
		if p.Loss == api.CrossEntropy {
			Probabilities(p.sums, p.sums)
		} else if p.Loss != api.MSE {
			for unit, sum := range p.sums {
				p.sums[unit] = sigmoid(sum)
			}
		}
	}
}

// Probabilities writes the softmax of a network's output sums.
func Probabilities(probabilities, sums []float32) {
	const noTarget = -1 // so that each delta is minus a probability
	softmax(probabilities, sums, noTarget)
	for unit, delta := range probabilities {
		probabilities[unit] = magnitude(delta)
	}
}
