package cpuref

import (
	"github.com/gradsweep/gradsweep/cpuref/internal/vector"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// matrix is stored row by row, with each row padded to whole vectors of so many lanes. The padding may hold anything.
type matrix struct {
	cells                        []float32
	rows, columns, stride, lanes int
}

func newMatrix(rows, columns, lanes int) matrix {
	stride := mlp.RoundUp(columns, lanes)
	return matrix{vector.Aligned(rows * stride), rows, columns, stride, lanes}
}

func (m matrix) row(i int) []float32 { return m.cells[i*m.stride:][:m.columns] }

// part shares some of the rows.
func (m matrix) part(rows mlp.Span) matrix {
	return matrix{m.cells[rows.From*m.stride:], rows.Len(), m.columns, m.stride, m.lanes}
}

// resized keeps the cells that both sizes have, and makes the others zero.
func (m matrix) resized(rows, columns int) matrix {
	to := newMatrix(rows, columns, m.lanes)
	for i := range min(rows, m.rows) {
		copy(to.row(i), m.row(i))
	}
	return to
}

func (m matrix) column(j int) []float32 {
	column := make([]float32, m.rows)
	for i := range column {
		column[i] = m.row(i)[j]
	}
	return column
}

func (m matrix) setColumn(j int, column []float32) {
	for i, cell := range column {
		m.row(i)[j] = cell
	}
}
