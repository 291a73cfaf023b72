package vector

import (
	"context"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Rule is what the plain trainer defines about a run's updates.
type Rule struct {
	// StepAt returns the step for a batch of so many rows at an epoch's rate, after so many updates.
	StepAt      func(rate float32, rows int, updates int64) simd.Step
	SlopeOffset float32
}

// Batch trains on batches, as products of matrices.
type Batch struct {
	*Network
	rule  Rule
	steps func(weights, first, second []float32, gradients simd.Gradients, step simd.Step)
	// gradients has the batch's total, and then room for the blocks that are summed side by side.
	gradients []perWeight
	memory    [2]perWeight // those that the rule has no use for are empty
	updates   int64
	// gradientScale is that of the batch that is being stepped.
	gradientScale float32
	// sparse says that training leaves out zeros, as scoring does.
	sparse bool
	forms  []gradientForm
	// square is room for the gradient of as many rows of a panel as the widest has columns.
	square []float32
}

// NewBatch copies what it needs of the state.
func NewBatch(n *Network, from *mlp.State, rule Rule) *Batch {
	b := &Batch{
		Network: n, rule: rule, steps: n.Steps[n.Rule()], updates: from.Counts().Updates,
		sparse: n.trainsSparsely(), square: Aligned(n.widest() * n.widest()),
	}
	b.forms = n.gradientForms(b.sparse)
	b.gradients = []perWeight{b.newGradient()}
	for i := range n.Rule().Memories() {
		b.memory[i] = n.newPerWeight(2+i, false)
		b.memory[i].load(n.layers, from.Memory[i*len(from.Weights):])
	}
	return b
}

func (b *Batch) newGradient() perWeight { return b.newPerWeight(1, b.forms[0] == byUnit) }

// Train presents the training rows at the given positions. After an error the weights are void.
func (b *Batch) Train(ctx context.Context, order []int32, rate float32, counts *mlp.Counts) error {
	b.skipZeros = b.skipZeros && b.sparse
	for queue := b.rowsAt(order); len(queue) > 0; {
		rows := min(b.Batch, len(queue))
		if err := b.sumGradient(ctx, queue, rows, counts); err != nil {
			return err
		}
		b.step(rate, rows, counts)
		if queue = queue[rows:]; b.sparse || len(queue) == 0 {
			b.checkWeights()
		}
	}
	b.workspaces[0].collect(counts)
	return nil
}

// sumGradient sums the gradient of so many rows from the head of a queue.
func (b *Batch) sumGradient(ctx context.Context, queue []int32, rows int, counts *mlp.Counts) error {
	if rows <= mlp.Block {
		b.sumBlock(ctx, b.workspaces[0], &b.gradients[0], queue, rows)
		return ctx.Err()
	}
	blocks, blockWork := mlp.CeilDiv(rows, mlp.Block), 3*mlp.Block*len(b.weights.all)
	atOnce := b.blocksAtOnce(blocks, blockWork)
	for len(b.gradients) <= atOnce {
		b.gradients = append(b.gradients, b.newGradient())
	}
	for first := 0; first < blocks; first += atOnce {
		// The first block's gradient starts the total, and the others are added in order.
		skip, count := min(first, 1), min(atOnce, blocks-first)
		err := b.share(ctx, count, count*blockWork, counts, func(w *workspace, i int) {
			from := (first + i) * mlp.Block
			b.sumBlock(ctx, w, &b.gradients[skip+i], queue[from:], min(mlp.Block, rows-from))
		})
		if err != nil {
			return err
		}
		for i := 1; i < skip+count; i++ {
			b.Add(b.gradients[0].all, b.gradients[i].all)
		}
	}
	return nil
}

// blocksAtOnce is how many blocks are summed before they are added up. On several
// cores, more of them mean fewer waits, as long as their gradients fit the cache.
func (b *Batch) blocksAtOnce(blocks, blockWork int) int {
	const floatsForACore = 256 << 10
	cores := b.coresFor(blocks, blocks*blockWork)
	if cores == 1 {
		return 1
	}
	return min(blocks, cores*max(2, floatsForACore/len(b.weights.all)))
}

// sumBlock sets gradient to that of so many rows from the head of a queue. It stops short if the context ends.
// Each strip carries on the sums of the one before.
func (b *Batch) sumBlock(ctx context.Context, w *workspace, gradient *perWeight, queue []int32, rows int) {
	var classes []int32
	for from := 0; from < rows && ctx.Err() == nil; from += len(classes) {
		if classes = w.classes[:stripRows]; rows-from <= mostStripRows {
			classes = w.classes[:rows-from]
		}
		w.fetch(w.values[0], classes, queue[from:])
		w.present(classes, b.rule.SlopeOffset)
		for k, l := range w.layers {
			g := &gradient.layers[k]
			switch b.forms[k] {
			case stored:
				w.sumOuter(&g.matrix, w.values[k], w.deltas[k], len(classes), from > 0, b.sparse && k > 0)
			case byUnit:
				w.sumOuter(&g.matrix, w.deltas[k], w.values[k], len(classes), from > 0, true)
			}
			w.sumRows(g.bias, w.deltas[k], len(classes), from > 0)
			w.counts.Cross(len(classes) * l.Size())
		}
	}
}

// Export writes the weights and the rule's memory.
func (b *Batch) Export(to *mlp.State) {
	b.Network.Export(to)
	for i := range b.Rule().Memories() {
		b.memory[i].store(b.routines, b.layers, to.Memory[i*len(to.Weights):])
	}
}
