package cpuref

import (
	"context"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// vectorBatch trains on batches, as products of matrices.
type vectorBatch struct {
	*vector
	deltas                  []strip
	gradient, blockGradient perWeight
	memory                  [2]perWeight // those that the rule has no use for are empty
	updates                 int64
}

func newVectorBatch(v *vector, from *mlp.State) *vectorBatch {
	b := &vectorBatch{vector: v, gradient: newPerWeight(v.layers), updates: from.Counts().Updates}
	for i := range v.Rule().Memories() {
		b.memory[i] = newPerWeight(v.layers)
		b.memory[i].load(v.layers, from.Memory[i*len(from.Weights):])
	}
	if v.Batch > mlp.Block {
		b.blockGradient = newPerWeight(v.layers)
	}
	for _, l := range v.layers {
		b.deltas = append(b.deltas, newStrip(stripRows, l.Out))
	}
	return b
}

func (b *vectorBatch) train(ctx context.Context, order []int32, rate float32, counts *mlp.Counts) error {
	rows := b.rowsAt(order)
	for first := 0; first < len(rows); first += b.Batch {
		end := min(first+b.Batch, len(rows))
		for from := first; from < end; from += mlp.Block {
			if err := ctx.Err(); err != nil {
				return err
			}
			size := min(mlp.Block, end-from)
			if from == first {
				b.sumBlock(&b.gradient, rows[from:], size, counts)
				continue
			}
			b.sumBlock(&b.blockGradient, rows[from:], size, counts)
			add(b.gradient.all, b.blockGradient.all)
		}
		b.step(rate, end-first, counts)
	}
	return nil
}

// sumBlock sets gradient to that of the block at the head of a queue of rows.
// Each strip carries on the chains of the one before.
func (b *vectorBatch) sumBlock(gradient *perWeight, queue []int32, size int, counts *mlp.Counts) {
	for from := 0; from < size; from += stripRows {
		patterns := min(stripRows, size-from)
		b.fetch(queue[from:], patterns)
		b.present(patterns, counts)
		for k, l := range b.layers {
			gradient.layers[k].sumOuter(b.values[k], b.deltas[k], patterns, from > 0)
			counts.Cross(patterns * l.Size())
		}
	}
}

// present takes the fetched patterns forward and their errors back, and leaves every unit's delta.
func (b *vectorBatch) present(patterns int, counts *mlp.Counts) {
	counts.Presentations += int64(patterns)
	counts.Cross(b.forward(patterns))

	top := len(b.layers) - 1
	b.outputDeltas(b.deltas[top], b.values[top+1], b.classes[:patterns])
	for k := top; k > 0; k-- {
		b.transposed[k].multiply(b.deltas[k-1], b.deltas[k], nil, patterns)
		counts.MultiplyAdds += int64(patterns * b.layers[k].In * b.layers[k].Out)
		b.hiddenDeltas(b.deltas[k-1].first(patterns), b.values[k].cells)
	}
}

// biasInput is the value that a bias weighs.
var biasInput = [...]float32{1}

// sumOuter sums the outer products of some patterns' inputs and deltas, from zero or carrying on.
func (g *perLayerWeight) sumOuter(inputs, deltas strip, patterns int, carryOn bool) {
	for _, p := range g.panels {
		bias, columns := g.bias[p.column:], deltas.cells[p.column:]
		start, biasStart, startStride := zeros[:], zeros[:], 0
		if carryOn {
			start, biasStart, startStride = p.cells, bias, p.width
		}
		product(p.cells, p.width, start, startStride, inputs.cells, 1, inputs.stride,
			columns, deltas.stride, g.rows, patterns, p.width)
		product(bias, 0, biasStart, 0, biasInput[:], 0, 0, columns, deltas.stride, 1, patterns, p.width)
	}
}

func (b *vectorBatch) step(rate float32, rows int, counts *mlp.Counts) {
	stepAt(&b.Setting, rate, rows, b.updates).stepAll(&b.weights, &b.gradient, &b.memory)
	b.updates++
	for _, l := range b.layers {
		counts.MultiplyAdds += int64(l.Size())
	}
	counts.Updates++
	b.transposeWeights()
}

func (b *vectorBatch) export(to *mlp.State) {
	b.vector.export(to)
	for i := range b.Rule().Memories() {
		b.memory[i].store(b.layers, to.Memory[i*len(to.Weights):])
	}
}
