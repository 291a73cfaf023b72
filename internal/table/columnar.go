package table

import (
	"context"
	"io"
	"math"
	"slices"
	"strconv"
)

// BatchRows is the most rows that a Batch should have, so that many columns' batches fit the processor's cache.
const BatchRows = 1024

// Batch is some consecutive values of one column, at least one. It is valid until the column's next batch is read.
type Batch struct {
	Rows int
	// Numbers has the values of a Numeric column, with NaN for a missing one. Each rounds to the float32 that its cell does.
	Numbers []float64
	// Cell spells a value exactly, or gives Gap.
	Cell func(row int) string
}

// ColumnReader reads a column from its first row.
type ColumnReader struct {
	// Next is not called after the last row.
	Next func() (Batch, error)
	// Release, unless it is nil, may be called after the last batch has been used, so that its memory serves the next column.
	Release func()
}

// columnar reads a table that is stored a column at a time.
type columnar struct {
	ctx    context.Context
	rows   int
	open   func(column int) ColumnReader
	inRows []cursor // the columns whose cells Next gives
	cells  []string
}

// cursor is a place in a column.
type cursor struct {
	column  int
	read    ColumnReader
	batch   Batch
	row     int  // in the batch
	unspelt bool // see LeaveUnspelt
}

// NewColumnar makes a table of typed columns. open starts reading one of them. A row's line is its number from 1.
func NewColumnar(ctx context.Context, name, format string, columns []Column, rows int, open func(column int) ColumnReader) (*Table, error) {
	t := &Table{Name: name, Format: format, Columns: columns, Class: -1, Decimal: Point, DeclaresGaps: true}
	t.Named = slices.ContainsFunc(columns, func(c Column) bool { return c.Name != "" })
	t.columnar, t.next = &columnar{ctx: ctx, rows: rows, open: open, cells: make([]string, len(columns))}, t.columnarRow
	for i := range columns {
		t.columnar.inRows = append(t.columnar.inRows, cursor{column: i})
	}
	return t, t.CheckSize(rows, len(columns))
}

func (t *Table) columnarRow() ([]string, error) {
	c := t.columnar
	if t.line == c.rows {
		return nil, io.EOF
	}
	t.line++
	for i := range c.inRows {
		at := &c.inRows[i]
		if err := c.fill(at); err != nil {
			return nil, err
		}
		if !at.unspelt {
			c.cells[at.column] = at.batch.Cell(at.row)
		}
		at.row++
	}
	return c.cells, context.Cause(c.ctx)
}

// head spells a column's first batch, without its gaps. A fault in it is left for the reading of the rows to report.
func (c *columnar) head(column int) (cells []string) {
	at := cursor{column: column}
	if c.rows == 0 || c.fill(&at) != nil {
		return nil
	}
	for row := range at.batch.Rows {
		if cell := at.batch.Cell(row); cell != Gap {
			cells = append(cells, cell)
		}
	}
	return cells
}

// fill reads a cursor's next batch, if it has used up the last.
func (c *columnar) fill(at *cursor) (err error) {
	if at.row < at.batch.Rows {
		return nil
	}
	if at.read.Next == nil {
		at.read = c.open(at.column)
	}
	at.row = 0
	at.batch, err = at.read.Next()
	return err
}

// LeaveUnspelt makes Next leave a column's cell empty, if it is a Numeric column of a columnar table, and reports whether it is.
// NumberIn and CellIn then give its value in the last row. It cannot be used with SetNumbersAside.
func (t *Table) LeaveUnspelt(column int) bool {
	if t.columnar == nil || t.Columns[column].Kind != Numeric {
		return false
	}
	t.columnar.inRows[column].unspelt = true
	return true
}

// NumberIn gives the value of an unspelt column, as in Batch.
func (t *Table) NumberIn(column int) float64 {
	at := &t.columnar.inRows[column]
	return at.batch.Numbers[at.row-1]
}

// CellIn spells the value of an unspelt column.
func (t *Table) CellIn(column int) string {
	at := &t.columnar.inRows[column]
	return at.batch.Cell(at.row - 1)
}

// SetNumbersAside takes out of the rows those Numeric columns of a columnar table for which wanted holds, and lists them.
// Next then leaves their cells empty, and ReadNumbers gives their values, which saves spelling and parsing them.
func (t *Table) SetNumbersAside(wanted func(column int) bool) (columns []int) {
	if c := t.columnar; c != nil {
		c.inRows = slices.DeleteFunc(c.inRows, func(at cursor) bool {
			aside := t.Columns[at.column].Kind == Numeric && wanted(at.column)
			if aside {
				columns = append(columns, at.column)
			}
			return aside
		})
	}
	return columns
}

// NumberBlock has the same rows of a few Numeric columns.
type NumberBlock struct {
	FirstRow int // from 0
	Columns  []int
	Numbers  [][]float64 // for each of the columns, as in Batch

	cursors []cursor
}

// Cell spells Numbers[i][row].
func (b *NumberBlock) Cell(i, row int) string { return b.cursors[i].batch.Cell(b.cursors[i].row + row) }

// ReadNumbers hands take all the rows of some columns that were set aside, then all the rows of the next few, and so on.
func (t *Table) ReadNumbers(columns []int, take func(*NumberBlock) error) error {
	const width = 16 // as float32 they fill a cache line, and their pages take little memory
	c := t.columnar
	for some := range slices.Chunk(columns, width) {
		b := &NumberBlock{Columns: some, Numbers: make([][]float64, len(some))}
		for _, column := range some {
			b.cursors = append(b.cursors, cursor{column: column})
		}
		for b.FirstRow < c.rows {
			rows := math.MaxInt
			for i := range b.cursors {
				if err := c.fill(&b.cursors[i]); err != nil {
					return err
				}
				rows = min(rows, b.cursors[i].batch.Rows-b.cursors[i].row)
			}
			for i, at := range b.cursors {
				b.Numbers[i] = at.batch.Numbers[at.row:][:rows]
			}
			if err := take(b); err != nil {
				return err
			} else if c.ctx.Err() != nil {
				return context.Cause(c.ctx)
			}
			for i := range b.cursors {
				b.cursors[i].row += rows
			}
			b.FirstRow += rows
		}
		for _, at := range b.cursors {
			if at.read.Release != nil {
				at.read.Release()
			}
		}
	}
	return nil
}

// SpellFloat gives the cell for a float of 32 or 64 bits: the fewest digits that parse back to it, as programs write it in CSV.
func SpellFloat(n float64, bits int) string {
	switch {
	case math.IsNaN(n):
		return Gap
	case n == math.Trunc(n) && math.Abs(n) < 1e21: // a class is named 1000000, not 1e+06
		return strconv.FormatFloat(n, 'f', -1, bits)
	}
	return strconv.FormatFloat(n, 'g', -1, bits)
}

// RowSet is a set of rows, counted from 0. It is empty until one is added.
type RowSet []bool

// Add takes rows in rising order.
func (s *RowSet) Add(row int) { *s = append(append(*s, make([]bool, row-len(*s))...), true) }

// Has reports whether a row was added.
func (s RowSet) Has(row int) bool { return row < len(s) && s[row] }
