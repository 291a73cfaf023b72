package vector

import (
	"unsafe"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

const (
	lineFloats = 16 // in a cache line
	pageFloats = 1024
	// panelFloats of a panel are multiplied at a time, which is half of a small first-level cache.
	panelFloats = 4096
	// streamedFloats is the largest matrix that stays in the second-level cache of a processor whose vectors fill a line.
	// That cache keeps up with the products, so each sum stays in its register for the whole depth.
	streamedFloats = 128 << 10
)

// Aligned returns n zeros that begin a cache line, so that no vector straddles two.
func Aligned(n int) []float32 { return alignedTo(n, lineFloats, 0) }

// alignedTo returns n zeros that begin so many floats after a multiple of the period, which is a power of two.
func alignedTo(n int, period, after uintptr) []float32 {
	room := make([]float32, n+int(period))
	return room[(after-floatAddress(room))%period:][:n:n]
}

// floatAddress is where some values begin, counted in floats.
func floatAddress(values []float32) uintptr { return uintptr(unsafe.Pointer(&values[0])) / 4 }

// routines is an instruction set, with the layouts that follow from its lanes.
type routines struct{ *simd.Set }

// padded rounds up to whole vectors.
func (r routines) padded(n int) int { return (n + r.Lanes - 1) & -r.Lanes }

// widest is the width of every panel but a matrix's last.
func (r routines) widest() int { return simd.PanelVectors * r.Lanes }

// strip holds a value for each of some patterns and each unit of a layer, a pattern in a row.
type strip struct {
	cells  []float32
	stride int
}

func (r routines) newStrip(patterns, units int) strip {
	stride := r.padded(units)
	if stride%(8*lineFloats) == 0 { // a column would crowd into a few of the cache's sets
		stride += lineFloats
	}
	return strip{Aligned(patterns*stride + simd.MaskBits), stride} // the last row's last mask may reach past it
}

func (s strip) row(i int) []float32      { return s.cells[i*s.stride:][:s.stride] }
func (s strip) first(rows int) []float32 { return s.cells[:rows*s.stride] }
func (s strip) from(row int) strip       { return strip{s.cells[row*s.stride:], s.stride} }

// matrix is cut into panels of columns, each stored whole, so that the
// routines read memory in order however wide a layer is.
type matrix struct {
	rows   int // without padding
	cells  []float32
	panels []panel
	// paired is how many of the panels, from the first, make pairs of the widest.
	paired int
}

type panel struct {
	column, width int
	// depth is how many rows are multiplied at a time.
	depth int
	cells []float32
}

// newMatrix lays a matrix out in cells, which may have room for more rows.
func (r routines) newMatrix(cells []float32, rows, columns int) matrix {
	height, widest := len(cells)/r.padded(columns), r.widest()
	m := matrix{rows: rows, cells: cells, paired: r.padded(columns) / (2 * widest) * 2}
	for column := 0; column < columns; column += widest {
		width := min(widest, r.padded(columns)-column)
		depth := mlp.CeilDiv(rows, mlp.CeilDiv(rows*width, panelFloats))
		if r.Lanes == lineFloats && len(cells) <= streamedFloats {
			depth = rows
		}
		m.panels = append(m.panels, panel{column, width, depth, cells[column*height:][:width*height]})
	}
	return m
}

// transposeSquare copies into one panel of a transposed matrix the part that a panel of the original has. The rows of both must be padded.
func (r routines) transposeSquare(to *matrix, toPanel int, from *panel) {
	q, columns := &to.panels[toPanel], min(from.width, mlp.RoundUp(to.rows-from.column, 4))
	r.Transpose(&q.cells[from.column*q.width], q.width, &from.cells[q.column*from.width], from.width, q.width, columns)
}

// perWeight holds a number for each weight of a network: the weight itself, its gradient, or a memory.
type perWeight struct {
	// For the routines that treat weights alike: all is every matrix, and then every bias.
	all, biases []float32
	layers      []perLayerWeight
}

type perLayerWeight struct {
	matrix // inputs by units, unless it is a gradient in the form byUnit
	bias   []float32
}

// newPerWeight returns zeros that begin where the weights do in a page, plus so many quarters of one. A step reads
// and writes several such arrays together, and a load waits for an earlier store whose address ends in the same 12 bits.
func (n *Network) newPerWeight(quarters int, firstByUnit bool) perWeight {
	return n.layOut(n.layers, firstByUnit, func(size int) []float32 {
		return alignedTo(size, pageFloats, floatAddress(n.weights.all)+uintptr(quarters)*pageFloats/4)
	})
}

func (r routines) layOut(layers []mlp.Layer, firstByUnit bool, allocate func(size int) []float32) perWeight {
	size := func(k int) int {
		if k == 0 && !firstByUnit { // it is never transposed
			return layers[k].In * r.padded(layers[k].Out)
		}
		return r.padded(layers[k].In) * r.padded(layers[k].Out)
	}
	var inMatrices, inBiases int
	for k, l := range layers {
		inMatrices, inBiases = inMatrices+size(k), inBiases+r.padded(l.Out)
	}
	all := allocate(inMatrices + inBiases)
	matrices, biases := all[:inMatrices], all[inMatrices:]
	w := perWeight{all: all, biases: biases}
	for k, l := range layers {
		rows, columns := l.In, l.Out
		if k == 0 && firstByUnit {
			rows, columns = columns, rows
		}
		w.layers = append(w.layers, perLayerWeight{r.newMatrix(matrices[:size(k)], rows, columns), biases[:r.padded(l.Out)]})
		matrices, biases = matrices[size(k):], biases[r.padded(l.Out):]
	}
	return w
}

// load takes numbers that are in mlp.Network's order.
func (w *perWeight) load(layers []mlp.Layer, from []float32) {
	for k, l := range layers {
		for _, p := range w.layers[k].panels {
			for j := range min(p.width, l.Out-p.column) {
				for input, weight := range from[l.Weight(p.column+j, 0):][:l.In] {
					p.cells[input*p.width+j] = weight
				}
			}
		}
		copy(w.layers[k].bias, from[l.Bias(0):][:l.Out])
	}
}

// store undoes load.
func (w *perWeight) store(layers []mlp.Layer, to []float32) {
	for k, l := range layers {
		for _, p := range w.layers[k].panels {
			for j := range min(p.width, l.Out-p.column) {
				copyColumn(to[l.Weight(p.column+j, 0):][:l.In], p.cells[j:], p.width)
			}
		}
		copy(to[l.Bias(0):][:l.Out], w.layers[k].bias)
	}
}

// copyColumn is unrolled because it follows every epoch, which on small data takes only microseconds.
func copyColumn(to, from []float32, stride int) {
	at := 0
	for ; len(to) >= 4; to, at = to[4:], at+4*stride {
		to[0], to[1], to[2], to[3] = from[at], from[at+stride], from[at+2*stride], from[at+3*stride]
	}
	for i := range to {
		to[i] = from[at+i*stride]
	}
}
