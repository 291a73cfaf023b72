package vector

import (
	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// gradientForm is how a layer's gradient gets to its step. The bits are the same in all.
type gradientForm int

const (
	// stored has the layout of the weights.
	stored gradientForm = iota
	// byUnit is stored as units by inputs, so that it can skip the zeros among the deltas. It is for the first layer, whose inputs have none.
	byUnit
	// unstored is summed a square at a time, just before that is stepped, and so never leaves the cache. The batch must fit one strip.
	unstored
)

// fewestRowsByUnit is the least batch for which skipping zeros repays transposing the gradient.
const fewestRowsByUnit = 24

func (n *Network) gradientForms(sparse bool) []gradientForm {
	forms := make([]gradientForm, len(n.layers))
	for k, l := range n.layers {
		switch {
		case sparse && k > 0 && n.weights.layers[k].paired > 0:
		case sparse && k == 0 && len(n.layers) > 1 && l.In >= 2*n.widest() && n.Batch >= fewestRowsByUnit:
			forms[k] = byUnit
		case n.Batch <= mostStripRows:
			forms[k] = unstored
		}
	}
	return forms
}

// step updates the weights after a batch of so many rows.
func (b *Batch) step(rate float32, rows int, counts *mlp.Counts) {
	s := b.rule.StepAt(rate, rows, b.updates)
	for k, l := range b.layers {
		b.stepMatrix(k, rows, s)
		counts.MultiplyAdds += int64(l.Size())
	}
	s.Decay = 0 // biases do not decay
	b.steps(b.weights.biases, b.gradients[0].biases, b.memory[0].biases, b.memory[1].biases, s)
	b.updates++
	counts.Updates++
}

// stepMatrix passes once over a layer's weights. Each square of them gets its gradient, its step and its transposed copy while it is in the cache.
func (b *Batch) stepMatrix(k, rows int, s simd.Step) {
	weights, w := &b.weights.layers[k].matrix, b.workspaces[0]
	for i := range weights.panels {
		p := &weights.panels[i]
		for row, square := 0, 0; row < weights.rows; row, square = row+b.widest(), square+1 {
			height, gradient := min(b.widest(), weights.rows-row), b.square
			switch b.forms[k] {
			case stored:
				gradient = b.gradients[0].layers[k].panels[i].cells[row*p.width:]
			case byUnit:
				q := &b.gradients[0].layers[k].panels[square]
				b.Transpose(&gradient[0], p.width, &q.cells[p.column*q.width], q.width, p.width, mlp.RoundUp(height, 4))
			case unstored:
				inputs, deltas := w.values[k], w.deltas[k]
				b.Product(&gradient[0], p.width, &zeros[0], 0, &inputs.cells[row], 1, inputs.stride, &deltas.cells[p.column], deltas.stride, height, rows, p.width)
			}
			var memory [2][]float32
			for m := range b.memory {
				if layers := b.memory[m].layers; layers != nil {
					memory[m] = layers[k].panels[i].cells[row*p.width:]
				}
			}
			b.steps(p.cells[row*p.width:][:height*p.width], gradient, memory[0], memory[1], s)
			if k > 0 {
				b.transposeSquare(&b.transposed[k], square, p)
			}
		}
	}
}
