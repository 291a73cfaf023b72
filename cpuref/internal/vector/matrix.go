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
