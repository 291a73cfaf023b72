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
	// factored is never formed: one pattern's gradient is its deltas times each of its inputs. A zero may get either sign.
	factored
)

// fewestRowsByUnit is the least batch for which skipping zeros repays transposing the gradient.
const fewestRowsByUnit = 24

func (n *Network) gradientForms(sparse bool) []gradientForm {
	forms := make([]gradientForm, len(n.layers))
	for k, l := range n.layers {
		switch {
		case n.Batch == 1 && losesSignOfZero(n.Rule()):
			forms[k] = factored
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
	b.gradientScale = b.GradientScale(rows)
	for k, l := range b.layers {
		b.stepMatrix(k, rows, s)
		counts.MultiplyAdds += int64(l.Size())
	}
	s.Decay = 0 // biases do not decay
	b.steps(b.weights.biases, b.memory[0].biases, b.memory[1].biases, b.summed(b.gradients[0].biases), s)
	b.updates++
	counts.Updates++
}

// summed describes a batch's sums that lie as their weights do.
func (b *Batch) summed(cells []float32) simd.Gradients {
	return simd.Gradients{Cells: &cells[0], CellStride: b.widest(), Scales: &b.gradientScale}
}

// stepMatrix passes once over a layer's weights. Each square of them gets its gradient, its step and its transposed copy while it is in the cache.
func (b *Batch) stepMatrix(k, rows int, s simd.Step) {
	weights := &b.weights.layers[k].matrix
	for i := range weights.panels {
		p := &weights.panels[i]
		tallest := b.widest()
		if b.forms[k] == factored && p.width == b.widest() {
			tallest = weights.rows
		}
		for row, square := 0, 0; row < weights.rows; row, square = row+tallest, square+1 {
			height := min(tallest, weights.rows-row)
			var memory [2][]float32
			for m := range b.memory {
				if layers := b.memory[m].layers; layers != nil {
					memory[m] = layers[k].panels[i].cells[row*p.width:]
				}
			}
			b.steps(p.cells[row*p.width:][:height*p.width], memory[0], memory[1], b.gradientOf(k, i, row, height, rows), s)
			if k > 0 && b.Batch > 1 {
				b.transposeSquare(&b.transposed[k], square, p)
			}
		}
	}
}

// gradientOf gives the gradient of some rows of panel i of layer k, after a batch of so many patterns.
func (b *Batch) gradientOf(k, i, row, height, patterns int) simd.Gradients {
	p, inputs, deltas := &b.weights.layers[k].panels[i], b.workspaces[0].values[k], b.workspaces[0].deltas[k]
	switch form := b.forms[k]; {
	case form == stored:
		return b.summed(b.gradients[0].layers[k].panels[i].cells[row*p.width:])
	case form == byUnit:
		q := &b.gradients[0].layers[k].panels[row/b.widest()]
		b.Transpose(&b.square[0], p.width, &q.cells[p.column*q.width], q.width, p.width, mlp.RoundUp(height, 4))
	case form == factored && p.width == b.widest():
		return simd.Gradients{Cells: &deltas.cells[p.column], Scales: &inputs.cells[row], ScaleStride: 1}
	default:
		b.Product(&b.square[0], p.width, &zeros[0], 0, &inputs.cells[row], 1, inputs.stride, &deltas.cells[p.column], deltas.stride, height, patterns, p.width)
	}
	return b.summed(b.square)
}
