package vector

import "github.com/gradsweep/gradsweep/cpuref/internal/simd"

// zeros starts the sums that have no bias. No vector is longer than a cache line.
var zeros = Aligned(simd.PanelVectors * lineFloats)

// multiply sets the first rows of to, one for each pattern, to bias + from m. A nil bias is zero.
// If skipZeros is set, m must be finite, and a sum of zero may get either sign.
func (w *workspace) multiply(to, from strip, m *matrix, bias []float32, patterns int, skipZeros bool) {
	done := 0
	if skipZeros && m.paired > 0 {
		done = w.multiplySparse(to, from, m, bias, patterns)
	}
	for i := done; i < len(m.panels); i++ {
		p := &m.panels[i]
		sums, start, startStride := &to.cells[p.column], &zeros[0], 0
		if bias != nil {
			start = &bias[p.column]
		}
		for k := 0; k < m.rows; k += p.depth {
			w.Product(sums, to.stride, start, startStride, &from.cells[k], from.stride, 1,
				&p.cells[k*p.width], p.width, patterns, min(p.depth, m.rows-k), p.width)
			start, startStride = sums, to.stride
		}
	}
}

// sumOuter sums the outer products of some patterns' rows of left and right, from zero or carrying on.
// If skipZeros is set, a sum of zero may get either sign.
func (w *workspace) sumOuter(to *matrix, left, right strip, patterns int, carryOn, skipZeros bool) {
	done := 0
	if skipZeros && to.paired > 0 {
		done = w.sumOuterSparse(to, left, right, patterns, carryOn)
	}
	for i := done; i < len(to.panels); i++ {
		p := &to.panels[i]
		cells, start, startStride := &p.cells[0], &zeros[0], 0
		if carryOn {
			start, startStride = cells, p.width
		}
		w.Product(cells, p.width, start, startStride, &left.cells[0], 1, left.stride, &right.cells[p.column], right.stride, to.rows, patterns, p.width)
	}
}

// one is the factor that makes a product a sum.
var one float32 = 1

// sumRows sums some patterns' rows, from zero or carrying on.
func (r routines) sumRows(to []float32, from strip, patterns int, carryOn bool) {
	for column := 0; column < len(to); column += r.widest() {
		start := &zeros[0]
		if carryOn {
			start = &to[column]
		}
		r.Product(&to[column], 0, start, 0, &one, 0, 0, &from.cells[column], from.stride, 1, patterns, min(r.widest(), len(to)-column))
	}
}
