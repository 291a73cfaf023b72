package vector

import (
	"math/bits"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// A third to a half of a ReLU layer's values and deltas are zero, and the products in this file leave those terms out.
//
// If b is finite, fma(0, b, sum) is sum, except that -0 may become +0. So as long as the other operand is
// finite, every sum keeps its bits or else is a zero of the other sign, and so does all that is computed from it.
// ReLU gives +0 for both zeros. So do the rules in losesSignOfZero, and there the difference ends.

// losesSignOfZero says whether a rule takes the same step, and keeps the same memory, for a gradient of +0 as for -0.
func losesSignOfZero(rule mlp.Rule) bool {
	return rule == mlp.AdamRule || rule == mlp.AdamWRule || rule == mlp.MomentumRule
}

// fewestSparseRows is the least batch that repays checking the weights after each step.
const fewestSparseRows = 8

func (n *Network) hasZerosToSkip() bool { return n.Activation == api.ReLU && n.SparsePercent > 0 }

func (n *Network) trainsSparsely() bool {
	return n.hasZerosToSkip() && n.Batch >= fewestSparseRows && losesSignOfZero(n.Rule())
}

func (r routines) worthSkipping(nonzeros, cells int) bool {
	return 100*nonzeros <= r.SparsePercent*cells
}

// checkWeights decides whether the products with the weights, as they now are, leave out zeros.
func (n *Network) checkWeights() {
	n.skipZeros = n.hasZerosToSkip()
	for k := 1; k < len(n.layers)-1 && n.skipZeros; k++ {
		m, back := &n.weights.layers[k].matrix, &n.transposed[k]
		n.skipZeros = m.paired+back.paired == 0 || n.workspaces[0].finite(m.cells)
	}
}

// finite is true only if a whole number of values are all finite. It is also false if they are so large that sums of them overflow.
func (w *workspace) finite(values []float32) bool {
	sums, rows := w.probe[:w.widest()], len(values)/w.widest()
	clear(sums[copy(sums, values[rows*len(sums):]):])
	if rows > 0 {
		w.sumRows(sums, strip{values, len(sums)}, rows, true)
	}
	return mlp.Finite(sums)
}

// firstBits is the mask of so many terms, or of all that a mask holds.
func firstBits(count int) uint32 { return ^uint32(0) >> max(0, simd.MaskBits-count) }

// multiplySparse is multiply for the paired panels. It returns how many panels it did, which is none if from has few zeros.
func (w *workspace) multiplySparse(to, from strip, m *matrix, bias []float32, patterns int) (panels int) {
	masksAt := func(k int) []uint32 { return w.masks[k/simd.MaskBits*patterns:][:patterns] }
	nonzeros := 0
	for k := 0; k < m.rows; k += simd.MaskBits {
		masks, inMatrix := masksAt(k), firstBits(m.rows-k)
		w.NonzerosInRows(masks, from.cells[k:], from.stride)
		for i := range masks {
			masks[i] &= inMatrix
			nonzeros += bits.OnesCount32(masks[i])
		}
	}
	if !w.worthSkipping(nonzeros, patterns*m.rows) {
		return 0
	}
	for i := 0; i < m.paired; i += 2 {
		p := &m.panels[i]
		sums, start, startStride, startHalf := &to.cells[p.column], &zeros[0], 0, 0
		if bias != nil {
			start, startHalf = &bias[p.column], p.width
		}
		for k := 0; k < m.rows; k += simd.MaskBits {
			w.SparseProduct(sums, to.stride, p.width, start, startStride, startHalf, &from.cells[k], from.stride, 1,
				&p.cells[k*p.width], p.width, len(p.cells), masksAt(k))
			start, startStride, startHalf = sums, to.stride, p.width
		}
	}
	return m.paired
}

// sumOuterSparse is sumOuter for the paired panels. It returns how many panels it did, which is none if left has few zeros or right is not finite.
func (w *workspace) sumOuterSparse(to *matrix, left, right strip, patterns int, carryOn bool) (panels int) {
	columns := w.padded(to.rows)
	masksAt := func(pattern int) []uint32 { return w.masks[pattern/simd.MaskBits*columns:][:to.rows] }
	nonzeros := 0
	for from := 0; from < patterns; from += simd.MaskBits {
		w.NonzerosInColumns(masksAt(from)[:columns], left.from(from).cells, left.stride, min(simd.MaskBits, patterns-from))
		for _, mask := range masksAt(from) {
			nonzeros += bits.OnesCount32(mask)
		}
	}
	if !w.worthSkipping(nonzeros, patterns*to.rows) || !w.finite(right.first(patterns)) {
		return 0
	}
	for i := 0; i < to.paired; i += 2 {
		p := &to.panels[i]
		for from := 0; from < patterns; from += simd.MaskBits {
			start, startStride, startHalf := &zeros[0], 0, 0
			if carryOn || from > 0 {
				start, startStride, startHalf = &p.cells[0], p.width, len(p.cells)
			}
			w.SparseProduct(&p.cells[0], p.width, len(p.cells), start, startStride, startHalf, &left.row(from)[0], 1, left.stride,
				&right.row(from)[p.column], right.stride, p.width, masksAt(from))
		}
	}
	return to.paired
}
