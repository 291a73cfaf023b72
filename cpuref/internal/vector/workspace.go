package vector

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

const (
	// stripRows is how many patterns go through the layers together: few
	// enough to stay in the cache, and a whole number of vectors and of tiles.
	stripRows = 48
	// The last strip of a block may have up to mostStripRows, since a short one after it would cost nearly as many calls and loads as a whole one.
	mostStripRows = 64
)

// workspace is what one core needs to take strips of patterns through a network.
type workspace struct {
	*Network
	// values[k] feeds layer k: the inputs, then each layer's activations.
	values, deltas []strip
	classes        [mostStripRows]int32 // of the patterns in values
	outputs        outputLayer
	// counts and points are what it has done and scored since they were last collected.
	counts mlp.Counts
	points int32
	losses mlp.LossSum
	// rowLosses is room for each pattern's loss.
	rowLosses [mostStripRows]float32
	// masks and probe are room for the sparse products.
	masks  []uint32
	probe  []float32
	listed listedUnits
	// next is the latest work that share has handed to its goroutine, or nil if it has none running.
	next atomic.Pointer[func(*workspace)]
}

func (n *Network) newWorkspace() *workspace {
	w := &workspace{Network: n, outputs: n.newOutputLayer(mostStripRows), values: []strip{n.newStrip(mostStripRows, n.layers[0].In)}}
	for _, l := range n.layers {
		w.values, w.deltas = append(w.values, n.newStrip(mostStripRows, l.Out)), append(w.deltas, n.newStrip(mostStripRows, l.Out))
	}
	w.masks, w.probe = make([]uint32, mostStripRows*mlp.CeilDiv(slices.Max(n.Run.Network()), simd.MaskBits)), Aligned(n.widest())
	if n.Batch == 1 {
		w.listed = newListedUnits(n.padded(slices.Max(n.Run.Network()[1:])))
	}
	return w
}

// skipsZerosInto says whether the products with a layer's weights leave out zeros. They can if it lies between two hidden layers.
func (w *workspace) skipsZerosInto(k int) bool { return w.skipZeros && k > 0 && k < len(w.layers)-1 }

// forward takes the fetched patterns as far as the outputs before activation, and returns the connections crossed.
func (w *workspace) forward(patterns int) (crossed int) {
	for k, l := range w.layers {
		if k > 0 {
			w.Activate[w.activation](w.values[k].first(patterns))
		}
		weights := &w.weights.layers[k]
		w.multiply(w.values[k+1], w.values[k], &weights.matrix, weights.bias, patterns, w.skipsZerosInto(k))
		crossed += patterns * l.Size()
	}
	return crossed
}

// score takes so many of the data's rows from the head of a queue. It stops short if the context ends.
func (w *workspace) score(ctx context.Context, queue []int32, rows int, points []int32) {
	for from := 0; from < rows && ctx.Err() == nil; from += stripRows {
		classes := w.classes[:min(stripRows, rows-from)]
		w.fetch(w.values[0], classes, queue[from:])
		w.counts.ScoringCrossings += int64(w.forward(len(classes)))
		if w.outputs.linear {
			w.addSquaredMisses(w.values[len(w.layers)], classes)
			continue
		}
		predicted, total := w.outputs.predict(w.values[len(w.layers)], len(classes)), w.points
		for i, class := range classes {
			earned := points[class]
			if predicted[i] != class { // compiles to no branch, which would often be mispredicted
				earned = 0
			}
			total += earned
		}
		w.points = total
		if w.ScoresLosses() {
			w.addLosses(classes)
		}
	}
}

// present takes the fetched patterns forward and their errors back, and leaves every unit's delta.
func (w *workspace) present(classes []int32, slopeOffset float32) {
	patterns, top := len(classes), len(w.layers)-1
	w.counts.Presentations += int64(patterns)
	w.counts.Cross(w.forward(patterns))
	if w.AllCurves {
		w.addPresented(w.values[top+1], classes)
	}

	w.outputs.deltas(w.deltas[top], w.values[top+1], classes, slopeOffset)
	w.weighClasses(w.deltas[top], classes)
	for k := top; k > 0; k-- {
		if w.Batch == 1 {
			w.blameSingle(k)
		} else {
			w.multiply(w.deltas[k-1], w.deltas[k], &w.transposed[k], nil, patterns, w.skipsZerosInto(k))
		}
		w.counts.MultiplyAdds += int64(patterns * w.layers[k].In * w.layers[k].Out)
		w.HiddenDeltas[w.activation](w.deltas[k-1].first(patterns), w.values[k].cells)
	}
}
