package mlp

import (
	"fmt"
	"math"
)

// Backprop names the algorithm that steps down the gradient at a fixed rate.
const Backprop = "backprop"

// Setting is one point of a grid: all that changes a run's bits, apart from its trial.
type Setting struct {
	Algorithm string  `json:"algorithm"`
	Hidden    []int   `json:"hidden"`
	Batch     int     `json:"batch"`      // in rows, from 1 to all the training rows
	Rate      float64 `json:"rate"`       // as the user gave it; training rounds it to float32
	InitRange float64 `json:"init_range"` // 0 means 1/sqrt(fan-in)
}

// Run is one setting on one trial.
type Run struct {
	Setting
	Trial *Trial
}

// String names the run in messages.
func (r Run) String() string {
	return fmt.Sprintf("hidden %s, batch %d, rate %g, trial %d", HiddenName(r.Hidden), r.Batch, r.Rate, r.Trial.Index)
}

// Network returns the widths of the run's network.
func (r Run) Network() Network {
	return NewNetwork(r.Trial.Data.Inputs, r.Hidden, r.Trial.Data.Classes)
}

// Online reports whether the weights change after every pattern, with no gradient kept.
func (r Run) Online() bool { return r.Batch == 1 }

// Shuffled reports whether each epoch has an order of its own. Full batch keeps one.
func (r Run) Shuffled() bool { return r.Batch < r.Trial.Parts.Train }

// OrderStream is the stream that shuffles the run's epochs.
func (r Run) OrderStream() Stream { return NewStream(r.Trial.Seed, r.Trial.Index, ForOrder) }

// Positions fills order with the positions of the training rows, as an epoch presents them.
func (r Run) Positions(epoch int, order []int32) {
	if !r.Shuffled() {
		for i := range order {
			order[i] = int32(i)
		}
		return
	}
	permutation := NewOrder(r.OrderStream(), epoch, len(order))
	for i := range order {
		order[i] = int32(permutation.At(i))
	}
}

// InitialWeights draws the untrained network. Rate and batch size play no
// part, so the settings of a trial are compared from the same start.
func (r Run) InitialWeights() []float32 {
	net := r.Network()
	stream := NewStream(r.Trial.Seed, r.Trial.Index, ForWeights)
	weights := make([]float32, net.Weights())
	for _, l := range net.Layers() {
		reach := float32(r.InitRange)
		if r.InitRange == 0 {
			reach = float32(1 / math.Sqrt(float64(l.In)))
		}
		for i := l.At; i < l.At+l.Size(); i++ {
			weights[i] = stream.Signed(uint64(i)) * reach
		}
	}
	return weights
}

// ClosedForm is what the run must count in so many epochs.
func (r Run) ClosedForm(epochs int) Counts {
	return ClosedForm(r.Network(), r.Trial.Parts, r.Batch, epochs)
}
