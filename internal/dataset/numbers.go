package dataset

import (
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/table"
)

// This file takes a typed table's numbers as they are, which is several times as fast as spelling and parsing them.

// takesPlainNumbers reports whether an input is just its number, rounded to float32. An origin must be
// subtracted from a float32's cell, such as 0.1, and not from its exact value, or the result would differ from CSV's.
func (f *field) takesPlainNumbers() bool {
	return f.IsInput() && f.Type == api.TypeNumeric && f.Origin == 0 && f.Sentinels == nil && !f.perCent && !f.seen.Empty
}

// setNumbersAside gives a cursor to each input that takes plain numbers. needed lists the cells that the caller reads.
// In training it also takes out of the rows the numbers that are not used, since an earlier pass has checked them.
func (r *Reader) setNumbersAside(needed []int) {
	aside := r.table.SetNumbersAside(func(cell int) bool {
		f := r.byCell[cell]
		return !slices.Contains(needed, cell) && (f == nil && r.training || f != nil && f.takesPlainNumbers())
	})
	for _, f := range r.inputs {
		f.numbers = aside[f.cell]
	}
}

// encodeNumbers writes a field that has a cursor to consecutive rows of inputs. rows lists them in the table, from 0.
func (r *Reader) encodeNumbers(f *field, inputs []float32, rows ...int) error {
	c, width := f.numbers, len(r.row.Inputs)
	for i, row := range rows {
		if err := c.MoveTo(row); err != nil {
			return err
		}
		n := c.Numbers[row-c.First]
		raw, fits := table.Float32(n)
		if n != n || !fits && f.Unused || r.missing.MayMark(n) && r.missing.Marked(c.Cell(row-c.First)) {
			raw = gap
			f.gaps++
		} else if !fits {
			return r.table.BadNumber(row+1, f.cell, c.Cell(row-c.First))
		}
		inputs[i*width] = raw
	}
	return nil
}

// fillInNumbers encodes the fields that have cursors, once the rows have been added. Going by rows would hold a page of every column.
func (s *Set) fillInNumbers(r *Reader, fields []*field, rows []int) error {
	const fieldsAtOnce, rowsAtOnce = 16, 256 // a cache line of float32 in each row, and few enough rows to stay in the cache
	for some := range slices.Chunk(fields, fieldsAtOnce) {
		for first := 0; first < len(rows); first += rowsAtOnce {
			for _, f := range some {
				if err := r.encodeNumbers(f, s.Data.Raw[first*s.Data.Inputs+f.offset:], rows[first:min(first+rowsAtOnce, len(rows))]...); err != nil {
					return err
				}
			}
		}
		for _, f := range some {
			s.gaps[f.index] += f.gaps
			f.numbers.Close()
		}
	}
	return nil
}
