package table

import (
	"cmp"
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
	// Release, unless it is nil, may be called once a batch has been read, and no more are needed.
	Release func()
}

// Cursor is a place in a column of a table that is stored a column at a time. It only moves forwards.
type Cursor struct {
	Batch
	First int // the row, from 0, with which the batch starts

	ctx    context.Context
	column int
	reader ColumnReader
}

// MoveTo reads on until the batch holds a row.
func (c *Cursor) MoveTo(row int) error {
	if row < c.First+c.Rows { // the usual case, which is inlined
		return nil
	}
	return c.readTo(row)
}

func (c *Cursor) readTo(row int) (err error) {
	for err == nil && row >= c.First+c.Rows {
		c.First += c.Rows
		c.Batch, err = c.reader.Next()
	}
	return cmp.Or(err, context.Cause(c.ctx))
}

// Close frees the memory of a column that has been read, so that it serves the next one.
func (c *Cursor) Close() {
	if c.reader.Release != nil {
		c.reader.Release()
	}
	*c = Cursor{}
}

// columnar reads a table that is stored a column at a time.
type columnar struct {
	rows   int
	open   func(column int) *Cursor
	inRows []*Cursor // the columns whose cells Next gives
}

// NewColumnar makes a table of typed columns. open starts reading one of them. A row's line is its number from 1.
func NewColumnar(ctx context.Context, name, format string, columns []Column, rows int, open func(column int) ColumnReader) (*Table, error) {
	c := &columnar{rows: rows, open: func(i int) *Cursor { return &Cursor{ctx: ctx, column: i, reader: open(i)} }}
	t := &Table{Name: name, Format: format, Columns: columns, Class: -1, Decimal: Point, DeclaresGaps: true, columnar: c}
	t.Named = slices.ContainsFunc(columns, func(c Column) bool { return c.Name != "" })
	for i := range columns {
		c.inRows = append(c.inRows, c.open(i))
	}
	cells := make([]string, len(columns))
	t.Next = func() ([]string, error) {
		row := t.Line
		if row == rows {
			return nil, io.EOF
		}
		t.Line++
		for _, at := range c.inRows {
			if err := at.MoveTo(row); err != nil {
				return nil, err
			}
			cells[at.column] = at.Cell(row - at.First)
		}
		return cells, context.Cause(ctx)
	}
	return t, t.CheckSize(rows, len(columns))
}

// head spells a column's first batch, without its gaps. A fault in it is left for the reading of the rows to report.
func (c *columnar) head(column int) (cells []string) {
	at := c.open(column)
	if c.rows == 0 || at.MoveTo(0) != nil {
		return nil
	}
	for row := range at.Rows {
		if cell := at.Cell(row); cell != Gap {
			cells = append(cells, cell)
		}
	}
	return cells
}

// SetNumbersAside takes out of the rows those Numeric columns of a columnar table for which wanted holds, and returns their cursors
// by column. Next then leaves their cells empty. Taking numbers from a cursor saves spelling and parsing them.
func (t *Table) SetNumbersAside(wanted func(column int) bool) map[int]*Cursor {
	aside := map[int]*Cursor{}
	if c := t.columnar; c != nil {
		for _, at := range c.inRows {
			if t.Columns[at.column].Kind == Numeric && wanted(at.column) {
				aside[at.column] = at
			}
		}
		c.inRows = slices.DeleteFunc(c.inRows, func(at *Cursor) bool { return aside[at.column] != nil })
	}
	return aside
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
