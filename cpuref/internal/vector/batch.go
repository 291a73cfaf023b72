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
	steps func(weights, gradients, first, second []float32, step simd.Step)
	// gradients has the batch's total, and then room for the blocks that are summed side by side.
	gradients []perWeight
	memory    [2]perWeight // those that the rule has no use for are empty
	updates   int64
}

// NewBatch copies what it needs of the state.
func NewBatch(n *Network, from *mlp.State, rule Rule) *Batch {
	b := &Batch{
		Network: n, rule: rule, steps: n.Steps[n.Rule()], gradients: []perWeight{n.newPerWeight(n.layers)}, updates: from.Counts().Updates,
	}
	for i := range n.Rule().Memories() {
		b.memory[i] = n.newPerWeight(n.layers)
		b.memory[i].load(n.layers, from.Memory[i*len(from.Weights):])
	}
	return b
}

// Train presents the training rows at the given positions. After an error the weights are void.
func (b *Batch) Train(ctx context.Context, order []int32, rate float32, counts *mlp.Counts) error {
	for queue := b.rowsAt(order); len(queue) > 0; {
		rows := min(b.Batch, len(queue))
		if err := b.sumGradient(ctx, queue, rows, counts); err != nil {
			return err
		}
		b.step(b.rule.StepAt(rate, rows, b.updates), counts)
		queue = queue[rows:]
	}
	b.workspaces[0].collect(counts)
	return nil
}

// sumGradient sums the gradient of so many rows from the head of a queue.
func (b *Batch) sumGradient(ctx context.Context, queue []int32, rows int, counts *mlp.Counts) error {
	if rows <= mlp.Block {
		b.workspaces[0].sumBlock(ctx, &b.gradients[0], queue, rows, b.rule.SlopeOffset)
		return ctx.Err()
	}
	blocks, blockWork := mlp.CeilDiv(rows, mlp.Block), 3*mlp.Block*len(b.weights.all)
	atOnce := b.blocksAtOnce(blocks, blockWork)
	for len(b.gradients) <= atOnce {
		b.gradients = append(b.gradients, b.newPerWeight(b.layers))
	}
	for first := 0; first < blocks; first += atOnce {
		// The first block's gradient starts the total, and the others are added in order.
		skip, count := min(first, 1), min(atOnce, blocks-first)
		err := b.share(ctx, count, count*blockWork, counts, func(w *workspace, i int) {
			from := (first + i) * mlp.Block
			w.sumBlock(ctx, &b.gradients[skip+i], queue[from:], min(mlp.Block, rows-from), b.rule.SlopeOffset)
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

func (b *Batch) step(s simd.Step, counts *mlp.Counts) {
	gradient, first, second := &b.gradients[0], &b.memory[0], &b.memory[1]
	b.steps(b.weights.matrices, gradient.matrices, first.matrices, second.matrices, s)
	s.Decay = 0 // biases do not decay
	b.steps(b.weights.biases, gradient.biases, first.biases, second.biases, s)
	b.updates++
	for _, l := range b.layers {
		counts.MultiplyAdds += int64(l.Size())
	}
	counts.Updates++
	b.transposeWeights()
}

// Export writes the weights and the rule's memory.
func (b *Batch) Export(to *mlp.State) {
	b.Network.Export(to)
	for i := range b.Rule().Memories() {
		b.memory[i].store(b.layers, to.Memory[i*len(to.Weights):])
	}
}
