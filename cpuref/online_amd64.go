package cpuref

import (
	"context"
	"math"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// vectorOnline steps after every pattern. A pattern's sums are long chains
// that leave the processor mostly idle, so its step is left pending and taken
// in that idle time, as the next pattern reads each weight.
type vectorOnline struct {
	*vector
	passes []onlinePass
	// keptInputs saves the pending pattern's inputs from the next fetch.
	keptInputs []float32
	// The first row of topDeltas is the last pass's deltas.
	topDeltas strip
}

// onlinePass is one layer's part in the pattern at hand and in the pending one.
type onlinePass struct {
	inputs, deltas []float32
	// The pending step is the outer product of these two. It leaves out the biases, which step at once.
	pendingInputs, pendingSteps []float32
}

func newVectorOnline(v *vector) *vectorOnline {
	o := &vectorOnline{vector: v}
	for _, l := range v.layers {
		o.passes = append(o.passes, onlinePass{
			inputs: aligned(padded(l.In)), pendingInputs: aligned(padded(l.In)),
			deltas: aligned(padded(l.Out)), pendingSteps: aligned(padded(l.Out)),
		})
	}
	o.keptInputs = o.passes[0].pendingInputs
	o.topDeltas = newStrip(lanes, v.outputs)
	o.passes[len(o.passes)-1].deltas = o.topDeltas.row(0)[:padded(v.outputs)]
	return o
}

func (o *vectorOnline) train(ctx context.Context, order []int32, counts *mlp.Counts) error {
	o.clearPending()
	first := &o.passes[0]
	for queue := o.rowsAt(order); len(queue) > 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		patterns := min(stripRows, len(queue))
		o.fetch(queue, patterns)
		queue = queue[patterns:]
		for i := range patterns {
			first.inputs = o.values[0].row(i)
			o.present(o.classes[i:i+1], counts)
			o.step(counts)
		}
		copy(o.keptInputs, first.pendingInputs)
		first.pendingInputs = o.keptInputs
	}
	o.takePending()
	return nil
}

// clearPending leaves a step of -0, the only addend that changes no weight's bits.
func (o *vectorOnline) clearPending() {
	for _, p := range o.passes {
		clear(p.pendingInputs)
		for i := range p.pendingSteps {
			p.pendingSteps[i] = math.Float32frombits(1 << 31)
		}
	}
}

// present takes one pattern forward and its error back, and leaves every unit's delta.
func (o *vectorOnline) present(class []int32, counts *mlp.Counts) {
	counts.Presentations++
	top := len(o.passes) - 1
	for k := range o.passes {
		p, w, sums := &o.passes[k], &o.weights.layers[k], o.values[top+1].cells
		if k < top {
			sums = o.passes[k+1].inputs
		}
		w.stepAndMultiply(sums, p.inputs, w.bias, p.pendingInputs, p.pendingSteps)
		counts.Cross(o.layers[k].Size())
		if k < top {
			o.activate(sums)
		}
	}

	o.outputDeltas(o.topDeltas, o.values[top+1], class)
	for k := top; k > 0; k-- {
		p, blames := &o.passes[k], o.passes[k-1].deltas
		o.transposed[k].stepAndMultiply(blames, p.deltas, nil, p.pendingSteps, p.pendingInputs)
		counts.MultiplyAdds += int64(o.layers[k].In * o.layers[k].Out)
		o.hiddenDeltas(blames, p.inputs)
	}
}

// step moves the biases, and makes the presented pattern the pending one.
func (o *vectorOnline) step(counts *mlp.Counts) {
	rate := float32(o.Rate)
	for k := range o.passes {
		p := &o.passes[k]
		stepBiases(o.weights.layers[k].bias, p.pendingSteps, p.deltas, rate)
		p.inputs, p.pendingInputs = p.pendingInputs, p.inputs
		counts.Cross(o.layers[k].Size())
	}
	counts.Updates++
}

// takePending takes an epoch's last step, by a pass whose sums nobody reads.
func (o *vectorOnline) takePending() {
	for k, p := range o.passes {
		o.weights.layers[k].stepAndMultiply(p.deltas, p.pendingInputs, nil, p.pendingInputs, p.pendingSteps)
	}
	o.transposeWeights()
}
