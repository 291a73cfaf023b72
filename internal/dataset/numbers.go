package dataset

import (
	"maps"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/table"
)

// setNumbersAside takes out of the rows the inputs that are a table's own numbers, rounded to float32, and the numbers that are not used.
// It returns the former by their cells. needed lists the columns whose cells the caller reads.
func (r *Reader) setNumbersAside(needed []int) (aside map[int]*field) {
	inputs := map[int]*field{}
	for _, f := range r.fields() {
		inputs[f.cell] = f
	}
	aside = map[int]*field{}
	for _, cell := range r.table.SetNumbersAside(func(cell int) bool {
		// An origin or a mark must meet a float32's cell, 0.1, and not its exact value.
		f := inputs[cell]
		return !slices.Contains(needed, cell) && (f == nil || f.IsInput() && f.Type == api.TypeNumeric && f.Origin == 0 && len(r.marks) == 0)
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
		for row := range b.Numbers[0] {
			if r.unlabelled.Has(b.FirstRow + row) {
				continue
			}
			inputs := s.Data.Row(next)
			next++
			for i, offset := range offsets {
				n := b.Numbers[i][row]
				raw, fits := table.Float32(n)
				if !fits {
					return r.table.BadNumber(b.FirstRow+row+1, b.Columns[i], b.Cell(i, row))
				} else if n != n {
					raw = gap
					s.gaps[b.Columns[i]]++
				}
				inputs[offset] = raw
			}
		}
		return nil
	})
}
