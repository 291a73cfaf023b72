package cpuref

import (
	"unsafe"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

const (
	lanes      = 8
	lineFloats = 16 // in a cache line
)

// padded rounds up to whole vectors.
func padded(n int) int { return mlp.RoundUp(n, lanes) }

// aligned returns n zeros that begin a cache line, so that no vector straddles two.
func aligned(n int) []float32 {
	room := make([]float32, n+lineFloats)
	skip := -uintptr(unsafe.Pointer(&room[0])) / 4 % lineFloats
	return room[skip:][:n:n]
}

// grid is a matrix stored row by row, with room for vector code to round both
// sides up to whole vectors. The padding may hold anything.
type grid struct {
	cells                 []float32
	rows, columns, stride int
}

func newGrid(rows, columns int) grid {
	return grid{aligned(padded(rows) * padded(columns)), rows, columns, padded(columns)}
}

func (g grid) row(i int) []float32 { return g.cells[i*g.stride:][:g.columns] }

// part shares some of the rows.
func (g grid) part(rows mlp.Span) grid {
	return grid{g.cells[rows.From*g.stride:], rows.Len(), g.columns, g.stride}
}

// resized keeps the cells that both sizes have, and makes the others zero.
func (g grid) resized(rows, columns int) grid {
	to := newGrid(rows, columns)
	for i := range min(rows, g.rows) {
		copy(to.row(i), g.row(i))
	}
	return to
}

func (g grid) column(j int) []float32 {
	column := make([]float32, g.rows)
	for i := range column {
		column[i] = g.row(i)[j]
	}
	return column
}

func (g grid) setColumn(j int, column []float32) {
	for i, cell := range column {
		g.row(i)[j] = cell
	}
}
