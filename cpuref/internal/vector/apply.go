package vector

import (
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Overflowed stands for the class of a row whose inputs or output sums are not finite.
const Overflowed = -1

// Room is what one goroutine needs to apply networks. Those of one shape share a workspace, which then stays in the cache.
type Room struct{ workspaces []*workspace }

func (r *Room) workspaceFor(n *Network) *workspace {
	for _, w := range r.workspaces {
		if w.Loss == n.Loss && slices.Equal(w.layers, n.layers) {
			w.Network = n
			return w
		}
	}
	r.workspaces = append(r.workspaces, n.newWorkspace())
	return r.workspaces[len(r.workspaces)-1]
}

// Apply takes raw rows to rows of scores, and gives each its class. It changes only the room.
func (n *Network) Apply(room *Room, raw, scores []float32, classes []int32) {
	w, width, units := room.workspaceFor(n), n.layers[0].In, n.Trial.Data.Classes
	inputs, sums := w.values[0], w.values[len(n.layers)]
	var inOrder [mostStripRows]int32
	for i := range inOrder {
		inOrder[i] = int32(i)
	}
	for classes := range slices.Chunk(classes, mostStripRows) {
		patterns := len(classes)
		w.scale(inputs, raw[:patterns*width], inOrder[:patterns], patterns)
		w.forward(patterns)
		copy(classes, w.outputs.predict(sums, patterns))
		if !w.finite(inputs.first(patterns)) || !w.finite(sums.first(patterns)) {
			for i := range patterns {
				if !mlp.Finite(inputs.row(i)[:width]) || !mlp.Finite(sums.row(i)[:units]) {
					classes[i] = Overflowed
				}
			}
		}
		w.sumsToScores(sums, patterns)
		for i := range patterns {
			copy(scores[i*units:][:units], sums.row(i))
		}
		raw, scores = raw[patterns*width:], scores[patterns*units:]
	}
}

// noTargets makes each delta of the softmax minus a probability.
var noTargets = slices.Repeat([]int32{-1}, mostStripRows)

func (w *workspace) sumsToScores(sums strip, patterns int) {
	switch {
	case w.outputs.softmax:
		w.outputs.deltas(sums, sums, noTargets[:patterns], 0)
		for i, delta := range sums.first(patterns) {
			sums.cells[i] = math.Float32frombits(math.Float32bits(delta) &^ (1 << 31))
		}
	case !w.outputs.linear:
		w.Activate[simd.Sigmoid](sums.first(patterns))
	}
}
