package mlp

import (
	"fmt"
	"math"
)

// Run is one setting on one trial.
type Run struct {
	Setting
	Trial *Trial
	// AllCurves asks for all the LossCurves. It changes no weight and no count, so it is no part of the setting.
	AllCurves bool
}

// String names the run in messages.
func (r Run) String() string {
	return fmt.Sprintf("%v, trial %d", r.Setting, r.Trial.Index)
}

// RunName names a run of a data set in messages.
func RunName(dataset string, s Setting, trial int) string {
	return fmt.Sprintf("%q, %v, trial %d", dataset, s, trial)
}

// Network returns the widths of the run's network.
func (r Run) Network() Network {
	return NewNetwork(r.Trial.Data.Inputs, r.Hidden, r.Trial.Data.Classes)
}

// Shuffled reports whether each epoch has an order of its own. Full batch keeps one.
func (r Run) Shuffled() bool { return r.Batch < r.Trial.Parts.Train && !r.Trial.KeepOrder }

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
	permutation.fill(order)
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
	counts, _ := r.Setting.ClosedForm(r.Network(), r.Trial.Parts, epochs)
	return counts
}
