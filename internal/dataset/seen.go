package dataset

import (
	"fmt"
	"math"
	"slices"
	"strings"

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
		cells := r.firstCells(f)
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
	n, reading := r.table.Decimal.Parse(table.WithoutUnit(cell, f.Unit))
	if reading != table.Number || f.IsSentinel(n) {
		return 0
	}
	low, high := float64(f.seen.Low), float64(f.seen.High)
	return max(low-n, n-high, 0) / (high - low)
}

// checkCategories refuses an input of a few categories whose first cells are all spelt otherwise, as M and F are for male and female.
func (r *Reader) checkCategories() error {
	const leastCells, mostCategories = 10, 20
	for _, f := range r.inputs {
		if f.Unused || f.categories == nil || len(f.Categories) > mostCategories {
			continue
		}
		cells := r.firstCells(f)
		if len(cells) < leastCells || slices.ContainsFunc(cells, func(cell string) bool { return r.isLikeTraining(f, cell) }) {
			continue
		}
		// One new value, such as a later season, is no sign of another spelling.
		if unseen := slices.Compact(slices.Sorted(slices.Values(cells))); len(unseen) > 1 && len(unseen) <= len(f.Categories) {
			fault := &api.InputError{File: r.table.Name, Column: f.cell + 1,
				Cause:  fmt.Sprintf("%s has %s, where training had only %s", english.Column(f.cell, f.Name), english.QuoteSome(unseen, 3), english.QuoteSome(f.Categories, 3)),
				Remedy: "spell them as in training, or pass them to --missing if they are new categories"}
			if !strings.Contains(strings.Join(unseen, ""), ",") {
				fault.Flags = []string{"--missing", strings.Join(unseen, ",")}
			}
			return fault
		}
	}
	return nil
}

// firstCells gives those of a field's first cells that are not missing.
func (r *Reader) firstCells(f *field) []string {
	return slices.DeleteFunc(r.table.Head(f.cell), func(cell string) bool { return table.MissingAmongNumbers(cell) || r.missing.Marked(cell) })
}

// checkTimeStamps refuses milliseconds since 1970 in an input that had seconds, and the reverse.
func (r *Reader) checkTimeStamps() error {
	for _, f := range r.inputs {
		trained := table.StampUnit(float64(f.seen.Low)+f.Origin, float64(f.seen.High)+f.Origin)
		if trained == "" || f.Unused || f.Type != api.TypeNumeric {
			continue
		}
		for _, cell := range r.firstCells(f) {
			n, _ := r.table.Decimal.Parse(cell)
			if unit := table.StampUnit(n, n); unit != "" && unit != trained {
				return &api.InputError{File: r.table.Name, Column: f.cell + 1,
					Cause:  fmt.Sprintf("%s in %s looks like %s since 1970, and training had %s", english.Quote(cell), english.Column(f.cell, f.Name), unit, trained),
					Remedy: "write them in " + trained}
			}
		}
	}
	return nil
}
