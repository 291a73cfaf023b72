package cpuref

import (
	"context"
	"math"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

const (
	// The smallest one in shrunkOneIn of the weights is multiplied by shrinkage after each pass.
	shrunkOneIn = 10
	shrinkage   = 1 - 0x1p-14
)

// growing follows each step of on-line backpropagation with an operation on
// all the weights. The trainer gives it a longer order at each stage.
type growing struct {
	layeredLearner
	passes, lastEpoch int
	current           mlp.State
	// A rank is a weight's magnitude above its index, so that no two are equal.
	ranks, spare []uint64
	// firstPasses sums the losses of each pattern's first pass.
	firstPasses mlp.LossSum
}

func newGrowing(run mlp.Run, from *mlp.State, online layeredLearner) learner {
	w := len(from.Weights)
	g := &growing{
		layeredLearner: online, passes: run.Passes, lastEpoch: run.GrowingEpochs(run.Trial.Parts.Train),
		current: mlp.State{Weights: make([]float32, w)}, ranks: make([]uint64, w), spare: make([]uint64, w),
	}
	for i := range g.ranks {
		g.ranks[i] = uint64(i)
	}
	return g
}

func (g *growing) Train(ctx context.Context, order []int32, rate float32, counts *mlp.Counts) error {
	for i := range order {
		counts.Presentations++
		for number := range g.passes {
			var pass mlp.Counts
			if err := g.layeredLearner.Train(ctx, order[i:i+1], rate, &pass); err != nil {
				return err
			}
			pass.Presentations = 0 // the passes share one
			counts.Add(pass, 1)
			if losses := g.layeredLearner.TakeLosses(); number == 0 {
				g.firstPasses.Add(losses)
			}

			g.layeredLearner.Export(&g.current)
			g.shrinkSmallest(g.current.Weights, counts)
			g.Load(g.current.Weights)
		}
	}
	return nil
}

func (g *growing) shrinkSmallest(weights []float32, counts *mlp.Counts) {
	// Starting from the last ranking changes neither the result nor the moves, but makes the branches predictable.
	for i, rank := range g.ranks {
		index := rank & math.MaxUint32
		g.ranks[i] = uint64(mlp.Bits(magnitude(weights[index])))<<32 | index
	}
	g.ranks, g.spare = mergeSort(g.ranks, g.spare, counts)
	for _, rank := range g.ranks[:mlp.CeilDiv(len(weights), shrunkOneIn)] {
		weights[uint32(rank)] = flushed(weights[uint32(rank)] * shrinkage)
	}
}

// mergeSort works from the bottom up, so each of its ceil(log2 n) rounds moves
// every key once. It returns the two slices, the sorted one first.
func mergeSort(keys, spare []uint64, counts *mlp.Counts) (sorted, other []uint64) {
	for width := 1; width < len(keys); width *= 2 {
		moved := 0
		for moved < len(keys) {
			middle, end := min(moved+width, len(keys)), min(moved+2*width, len(keys))
			for left, right := moved, middle; moved < end; moved++ {
				if right == end || left < middle && keys[left] <= keys[right] {
					spare[moved] = keys[left]
					left++
				} else {
					spare[moved] = keys[right]
					right++
				}
			}
		}
		counts.Global(int64(moved))
		keys, spare = spare, keys
	}
	return keys, spare
}

func (g *growing) TakeLosses() (taken mlp.LossSum) {
	taken, g.firstPasses = g.firstPasses, mlp.LossSum{}
	taken.Add(g.layeredLearner.TakeLosses())
	return taken
}

func (g *growing) Export(to *mlp.State) {
	g.layeredLearner.Export(to)
	to.Stopped = to.Epoch() >= g.lastEpoch
}
