package mlp

import (
	"fmt"
	"math"
	"slices"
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

// PointName names one of the run's scoring points in messages.
func (r Run) PointName(point int) string {
	if r.ScoresWithinEpochs() {
		return fmt.Sprint("update ", r.Timeline().Updates(point))
	}
	return fmt.Sprint("epoch ", point)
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

// Positions returns the positions of the training rows, as a lesson presents them. It reuses room if that is large enough.
func (r Run) Positions(l Lesson, room []int32) []int32 {
	order := slices.Grow(room[:0], l.Len())[:l.Len()]
	if !r.Shuffled() {
		for i := range order {
			order[i] = int32(l.From + i)
		}
		return order
	}
	if l.From == 0 && l.EndsEpoch {
		permutation := NewOrder(r.OrderStream(), l.Epoch, len(order))
		permutation.fill(order)
		return order
	}
	permutation := NewOrder(r.OrderStream(), l.Epoch, r.Trial.Parts.Train)
	for i := range order {
		order[i] = int32(permutation.At(l.From + i))
	}
	return order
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

// ClosedForm is what the run must count up to a scoring point.
func (r Run) ClosedForm(point int) Counts {
	counts, _ := r.Setting.ClosedForm(r.Network(), r.Trial.Parts, point)
	return counts
}

// Effort is the work up to a scoring point, in epochs of the run that are scored once. For runs that
// are scored only then it is the point itself. Schedulers take time to be in proportion to it.
func (r Run) Effort(point int) float64 {
	if point <= 0 || !r.ScoresWithinEpochs() {
		return float64(max(0, point))
	}
	return float64(Work(r.ClosedForm(point))-Work(r.ClosedForm(0))) / r.EpochWork()
}

// EpochWork is the Work of an epoch of a layered network that is scored once.
func (r Run) EpochWork() float64 {
	const lateEpoch = 2 * updatesForEachOfGap // it has no point but its end
	point := r.Timeline().PointAfterEpochs(lateEpoch)
	return float64(Work(r.ClosedForm(point)) - Work(r.ClosedForm(point-1)))
}
