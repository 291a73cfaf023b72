package cpuref

import (
	"context"
	"math"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// vectorOnline steps after every pattern. A pattern's sums are long chains
// that leave the processor mostly idle, so its step is left pending and taken
// in that idle time, as the next pattern reads each weight.
//
// A layer's work is over in about a hundred cycles, too soon to repay a call.
// So a pattern's work is written out beforehand as a list of stages, which one routine runs.
type vectorOnline struct {
	*vector
	// Patterns take turns, so that each leaves the other's values and steps alone while they are pending.
	turns [2]turn
	// inStages says that a stage gives the output deltas. If not, outputDeltas does, from the sums.
	inStages  bool
	topDeltas strip
}

// turn is one pattern's vectors, by layer, and the stages that fill them.
type turn struct {
	inputs, steps [][]float32 // a layer's step is their outer product; biases step at once
	// stages has the forward ones first. flush only takes the other turn's step.
	stages, flush []stage
	forward       int
	// What the stages come to.
	crossings, errorMultiplyAdds int
}

// stage is one panel's part in a pass. runStages says what the fields mean.
type stage = struct {
	m, u, v, x, start, out, activations, biases, steps *float32
	depth, width, firstUnit, ending                    int
}

// What a stage makes of its sums.
const (
	sigmoidEnding = iota
	sigmoidDeltaEnding
	squaredDeltaEnding
	tanhEnding
	tanhDeltaEnding
	rectifierEnding
	rectifierDeltaEnding
	sumEnding
)

func hiddenEndings(activation string) (forward, backward int) {
	switch activation {
	case mlp.Tanh:
		return tanhEnding, tanhDeltaEnding
	case mlp.ReLU:
		return rectifierEnding, rectifierDeltaEnding
	}
	return sigmoidEnding, sigmoidDeltaEnding
}

func newVectorOnline(v *vector) *vectorOnline {
	o := &vectorOnline{vector: v, inStages: !v.softmax && v.classWeights == nil, topDeltas: newStrip(lanes, v.outputs)}
	deltas := make([][]float32, len(v.layers))
	for k, l := range v.layers {
		deltas[k] = aligned(padded(l.Out))
		for i := range o.turns {
			t := &o.turns[i]
			t.inputs, t.steps = append(t.inputs, aligned(padded(l.In))), append(t.steps, aligned(padded(l.Out)))
		}
	}
	deltas[len(deltas)-1] = o.topDeltas.row(0)
	o.writeStages(&o.turns[0], &o.turns[1], deltas)
	o.writeStages(&o.turns[1], &o.turns[0], deltas)
	return o
}

func (o *vectorOnline) writeStages(t, pending *turn, deltas [][]float32) {
	top := len(o.layers) - 1
	activate, blame := hiddenEndings(o.Activation)
	for k, l := range o.layers {
		w := &o.weights.layers[k]
		for _, p := range w.panels {
			j := p.column
			s := stage{
				m: &p.cells[0], u: &pending.inputs[k][0], v: &pending.steps[k][j], x: &t.inputs[k][0], start: &w.bias[j],
				out: &deltas[k][j], biases: &w.bias[j], steps: &t.steps[k][j], depth: l.In, width: p.width, firstUnit: j, ending: sumEnding,
			}
			t.flush = append(t.flush, s)
			switch {
			case k < top:
				s.out, s.ending = &t.inputs[k+1][j], activate
			case o.inStages:
				s.ending = squaredDeltaEnding
			default:
				s.out = &o.values[top+1].cells[j]
			}
			t.stages = append(t.stages, s)
			t.crossings += 2 * (l.In + 1) * min(p.width, l.Out-j) // the step, and the sum
		}
	}
	t.forward = len(t.stages)
	for k := top; k > 0; k-- {
		for _, p := range o.transposed[k].panels {
			j, l := p.column, o.layers[k]
			t.stages = append(t.stages, stage{
				m: &p.cells[0], u: &pending.steps[k][0], v: &pending.inputs[k][j], x: &deltas[k][0], start: &zeros[0],
				out: &deltas[k-1][j], activations: &t.inputs[k][j], biases: &o.weights.layers[k-1].bias[j], steps: &t.steps[k-1][j],
				depth: l.Out, width: p.width, ending: blame,
			})
			t.errorMultiplyAdds += l.Out * min(p.width, l.In-j)
		}
	}
}

func (o *vectorOnline) train(ctx context.Context, order []int32, rate float32, counts *mlp.Counts) error {
	t, pending := &o.turns[0], &o.turns[1]
	pending.clear()
	for queue := o.rowsAt(order); len(queue) > 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		patterns := min(stripRows, len(queue))
		o.fetch(queue, patterns)
		queue = queue[patterns:]
		for i := range patterns {
			copy(t.inputs[0], o.values[0].row(i))
			o.present(t, o.classes[i:i+1], rate)
			counts.Presentations++
			counts.Updates++
			counts.Cross(t.crossings)
			counts.MultiplyAdds += int64(t.errorMultiplyAdds)
			t, pending = pending, t
		}
	}
	runStages(t.flush, 0, 0)
	o.transposeWeights()
	return nil
}

// clear leaves a step of -0, the only addend that changes no weight's bits.
func (t *turn) clear() {
	for k, steps := range t.steps {
		clear(t.inputs[k])
		for i := range steps {
			steps[i] = math.Float32frombits(1 << 31)
		}
	}
}

// present takes the pending step, then one pattern forward and its error back, and leaves its step pending.
func (o *vectorOnline) present(t *turn, class []int32, rate float32) {
	if o.inStages {
		runStages(t.stages, class[0], rate)
		return
	}
	top := len(o.layers) - 1
	runStages(t.stages[:t.forward], class[0], rate)
	o.outputDeltas(o.topDeltas, o.values[top+1], class)
	stepBiases(o.weights.layers[top].bias, t.steps[top], o.topDeltas.cells, rate)
	runStages(t.stages[t.forward:], class[0], rate)
}
