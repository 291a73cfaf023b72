package dataset

import (
	"fmt"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/table"
)

// recordRanges completes the schema's Seen from the training rows.
func (s *Set) recordRanges() {
	inf := float32(math.Inf(1))
	low, high := slices.Repeat([]float32{inf}, s.Data.Inputs), slices.Repeat([]float32{-inf}, s.Data.Inputs)
	for row := range s.OwnRows() {
		for i, raw := range s.Data.Row(row) {
			if raw < low[i] {
				low[i] = raw
			}
			if raw > high[i] {
				high[i] = raw
			}
		}
	}
	for _, a := range s.Schema.Attributes() {
		if seen := &s.Schema.Seen[a.Column]; low[a.First] == inf {
			seen.Empty = true
		} else if !a.Nominal && a.Part == "" {
			seen.Low, seen.High = low[a.First], high[a.First]
		}
	}
	if s.Regression() {
		seen := &s.Schema.Seen[s.Schema.OutputColumn()]
		seen.Low, seen.High = slices.Min(s.Data.Targets), slices.Max(s.Data.Targets)
	}
}

// checkPositions refuses columns that were matched by position, if four in five of an input's first cells are unlike any in training.
func (r *Reader) checkPositions() error {
	for _, f := range r.inputs {
		// Time stamps are expected to leave their range.
		if f.Unused || f.seen.Empty || f.Parts != nil || f.categories == nil && (f.seen.Low == f.seen.High || f.Origin != 0) {
			continue
		}
		cells := slices.DeleteFunc(r.table.Head(f.cell), func(cell string) bool { return table.MissingAmongNumbers(cell) || r.missing.Marked(cell) })
		unlike := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return r.isLikeTraining(f, cell) })
		// One row may well have a new category, or an extreme value.
		if len(cells) < 5 && (f.categories != nil || !slices.ContainsFunc(unlike, func(cell string) bool { return r.spansOutside(f, cell) > 10 })) ||
			len(unlike) == 0 || 5*len(unlike) < 4*len(cells) {
			continue
		}
		had := english.QuoteSome(f.Categories, 3)
		if f.categories == nil {
			had = fmt.Sprintf("numbers from %g to %g", f.seen.Low, f.seen.High)
		}
		return &api.InputError{File: r.table.Name, Column: f.cell + 1,
			Cause:  fmt.Sprintf("taken by its position, the column is training's %s, but it has %s where that had %s", english.Column(f.index, f.Name), english.QuoteSome(unlike, 3), had),
			Remedy: "put the columns in training's order, or name them in a header; --header no confirms that they are right as they stand"}
	}
	return nil
}

func (r *Reader) isLikeTraining(f *field, cell string) bool {
	if f.categories == nil {
		return r.spansOutside(f, cell) <= 1
	}
	_, found := f.categories.Find(cell)
	other, _ := f.categories.FindOther(cell)
	return found || other >= 0
}

// spansOutside is a number's distance from training's range, in lengths of that range. A word gives 0, since reading it fails anyway.
func (r *Reader) spansOutside(f *field, cell string) float64 {
	n, reading := r.table.Decimal.Parse(cell)
	if reading != table.Number {
		return 0
	}
	low, high := float64(f.seen.Low), float64(f.seen.High)
	return max(low-n, n-high, 0) / (high - low)
}
