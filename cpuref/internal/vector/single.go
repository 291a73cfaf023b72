package vector

import (
	"math/bits"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// With batches of one pattern, a transposed copy of the weights would be written once for each time that it is read.
// So their errors go back through the weights as they lie, and only to the units that can have a delta.

// listedUnits is room for the units that get blame, each in a lane.
type listedUnits struct {
	units, offsets []int32
	blames         []float32
}

func newListedUnits(most int) listedUnits {
	return listedUnits{make([]int32, most), make([]int32, most), Aligned(most)}
}

// unitsWithDeltas lists the units that feed layer k, but for those that ReLU has made zero.
func (w *workspace) unitsWithDeltas(k int) []int32 {
	units, count, inputs := w.listed.units, 0, w.layers[k].In
	masks := w.masks[:mlp.CeilDiv(inputs, simd.MaskBits)]
	relu := w.activation == simd.ReLU
	if relu {
		w.NonzerosInRows(masks, w.values[k].cells, simd.MaskBits)
	}
	for i, nonzeros := range masks {
		mask := firstBits(inputs - i*simd.MaskBits)
		if relu {
			mask &= nonzeros
		}
		for ; mask != 0; mask &= mask - 1 {
			units[count] = int32(i*simd.MaskBits + bits.TrailingZeros32(mask))
			count++
		}
	}
	return units[:count]
}

// blameSingle carries one pattern's deltas back through layer k. It leaves as it is the blame of a unit that ReLU has made zero.
func (w *workspace) blameSingle(k int) {
	units := w.unitsWithDeltas(k)
	count := len(units)
	blames, offsets := w.listed.blames[:w.padded(count)], w.listed.offsets[:w.padded(count)]
	clear(blames)
	clear(offsets[count:])
	width := 0
	for _, p := range w.weights.layers[k].panels {
		if p.width != width {
			width = p.width
			for i, unit := range units {
				offsets[i] = unit * int32(width)
			}
		}
		w.RowProducts(blames, offsets, &p.cells[0], &w.deltas[k].cells[p.column], min(width, w.layers[k].Out-p.column))
	}
	to := w.deltas[k-1].cells
	for i, unit := range units {
		to[unit] = blames[i]
	}
}
