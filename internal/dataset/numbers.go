package dataset

import (
	"maps"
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

// leaveNumbersUnspelt is for a table that is read a row at a time.
func (r *Reader) leaveNumbersUnspelt() {
	for _, f := range r.inputs {
		f.unspelt = f.takesPlainNumbers() && !slices.Contains(r.keep, f.cell) && r.table.LeaveUnspelt(f.cell)
	}
}

// encodeUnspelt reports false for a number that is missing, marked or too large, after putting its cell in the row.
func (r *Reader) encodeUnspelt(f *field, input *float32) bool {
	n := r.table.NumberIn(f.cell)
	if raw, fits := table.Float32(n); fits && n == n && !r.missing.MayMark(n) {
		*input = raw
		return true
	}
	r.cells[f.cell] = r.table.CellIn(f.cell)
	return false
}

// setNumbersAside takes out of the rows the inputs that take plain numbers, and the numbers that are not used.
// It returns the former by their cells. needed lists the columns whose cells the caller reads.
func (r *Reader) setNumbersAside(needed []int) (aside map[int]*field) {
	inputs := map[int]*field{}
	for _, f := range r.fields() {
		inputs[f.cell] = f
	}
	aside = map[int]*field{}
	for _, cell := range r.table.SetNumbersAside(func(cell int) bool {
		f := inputs[cell]
		return !slices.Contains(needed, cell) && (f == nil || f.takesPlainNumbers())
	}) {
		if f := inputs[cell]; f != nil {
			aside[cell] = f
		}
	}
	r.inputs = slices.DeleteFunc(r.inputs, func(f *field) bool { return aside[f.cell] != nil })
	return aside
}

// encodeNumbers fills in the inputs that were set aside, once the rows have been added.
func (s *Set) encodeNumbers(r *Reader, aside map[int]*field) error {
	var offsets []int
	next := 0 // the row of the data
	return r.table.ReadNumbers(slices.Sorted(maps.Keys(aside)), func(b *table.NumberBlock) error {
		if b.FirstRow == 0 {
			offsets, next = offsets[:0], 0
			for _, cell := range b.Columns {
				offsets = append(offsets, aside[cell].offset)
			}
		}
		hasMarks := r.missing.HasMarks()
		for row := range b.Numbers[0] {
			if r.unlabelled.Has(b.FirstRow + row) {
				continue
			}
			inputs := s.Data.Row(next)
			next++
			for i, offset := range offsets {
				n := b.Numbers[i][row]
				raw, fits := table.Float32(n)
				if n != n || hasMarks && r.missing.MayMark(n) && r.missing.Marked(b.Cell(i, row)) {
					raw = gap
					s.gaps[b.Columns[i]]++
				} else if !fits {
					return r.table.BadNumber(b.FirstRow+row+1, b.Columns[i], b.Cell(i, row))
				}
				inputs[offset] = raw
			}
		}
		return nil
	})
}
