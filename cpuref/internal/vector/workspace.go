package vector

import (
	"context"
	"sync/atomic"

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
	// next is the latest work that share has handed to its goroutine, or nil if it has none running.
	next atomic.Pointer[func(*workspace)]
}

func (n *Network) newWorkspace() *workspace {
	w := &workspace{Network: n, outputs: n.newOutputLayer(mostStripRows), values: []strip{n.newStrip(mostStripRows, n.layers[0].In)}}
	for _, l := range n.layers {
		w.values, w.deltas = append(w.values, n.newStrip(mostStripRows, l.Out)), append(w.deltas, n.newStrip(mostStripRows, l.Out))
	}
	return w
}

// forward takes the fetched patterns as far as the outputs before activation, and returns the connections crossed.
func (w *workspace) forward(patterns int) (crossed int) {
	for k, l := range w.layers {
		if k > 0 {
			w.Activate[w.activation](w.values[k].first(patterns))
		}
		weights := &w.weights.layers[k]
		w.multiply(w.values[k+1], w.values[k], &weights.matrix, weights.bias, patterns)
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

// sumBlock sets gradient to that of so many rows from the head of a queue. It stops short if the context ends.
// Each strip carries on the sums of the one before.
func (w *workspace) sumBlock(ctx context.Context, gradient *perWeight, queue []int32, rows int, slopeOffset float32) {
	var classes []int32
	for from := 0; from < rows && ctx.Err() == nil; from += len(classes) {
		if classes = w.classes[:stripRows]; rows-from <= mostStripRows {
			classes = w.classes[:rows-from]
		}
		w.fetch(w.values[0], classes, queue[from:])
		w.present(classes, slopeOffset)
		for k, l := range w.layers {
			w.sumOuter(&gradient.layers[k], w.values[k], w.deltas[k], len(classes), from > 0)
			w.counts.Cross(len(classes) * l.Size())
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
		w.multiply(w.deltas[k-1], w.deltas[k], &w.transposed[k], nil, patterns)
		w.counts.MultiplyAdds += int64(patterns * w.layers[k].In * w.layers[k].Out)
		w.HiddenDeltas[w.activation](w.deltas[k-1].first(patterns), w.values[k].cells)
	}
}

// biasInput is the value that a bias weighs.
var biasInput float32 = 1

// sumOuter sums the outer products of some patterns' inputs and deltas, from zero or carrying on.
func (r routines) sumOuter(g *perLayerWeight, inputs, deltas strip, patterns int, carryOn bool) {
	for i := range g.panels {
		p := &g.panels[i]
		cells, bias, columns := &p.cells[0], &g.bias[p.column], &deltas.cells[p.column]
		start, biasStart, startStride := &zeros[0], &zeros[0], 0
		if carryOn {
			start, biasStart, startStride = cells, bias, p.width
		}
		r.Product(cells, p.width, start, startStride, &inputs.cells[0], 1, inputs.stride, columns, deltas.stride, g.rows, patterns, p.width)
		r.Product(bias, 0, biasStart, 0, &biasInput, 0, 0, columns, deltas.stride, 1, patterns, p.width)
	}
}
