package dataset

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/source"
	"github.com/gradsweep/gradsweep/internal/table"
)

// WithTest returns a copy of the set in which the rows of another source, encoded
// by the same schema, are every trial's test part. The split's third share must then be 0.
// The options may be those of the training file: its --class or --regress is not applied again.
func (s *Set) WithTest(ctx context.Context, src *source.Source, o api.ReadOptions) (*Set, error) {
	if src.Path == "-" && s.Source == "-" {
		return nil, &api.InputError{Cause: "standard input cannot give both the training and the test rows", Remedy: "name a file for one of them"}
	}
	o.Class, o.Regress = "", ""
	r, err := openReader(ctx, src, s.Schema, table.Options{ReadOptions: o, EarlierRules: s.earlierRules})
	if err != nil {
		return nil, err
	}
	if !r.HasClass() {
		class := s.Schema.OutputColumn()
		return nil, &api.InputError{File: r.table.Name,
			Cause:  "the test file lacks the " + s.Schema.Columns[class].Role + ", " + s.label(class),
			Remedy: "add that column, or use `gradsweep predict` for rows with no class"}
	}
	var needed []int
	if s.time != nil {
		needed = append(needed, r.cellOf[s.time.Column])
	}
	r.setNumbersAside(needed)
	joined, data := *s, *s.Data
	data.Raw, data.Labels, data.Targets = slices.Clip(data.Raw), slices.Clip(data.Labels), slices.Clip(data.Targets)
	joined.Data, joined.gaps = &data, slices.Clone(s.gaps)
	joined.knownTestRows = slices.Clone(s.knownTestRows)
	err = joined.appendRows(r, func() { joined.knownTestRows = append(joined.knownTestRows, s.coversRow(r)) })
	if err != nil {
		return nil, err
	}
	added := len(data.Labels) - len(s.Data.Labels)
	if added == 0 {
		return nil, &api.InputError{File: r.table.Name, Cause: "the test file has no row with a " + r.class.Role, Remedy: "give a file with labelled rows"}
	}
	joined.TestRows, joined.beforeTest = joined.TestRows+added, s.WithoutTest()
	for _, copies := range joined.identify(ctx) {
		for _, row := range copies {
			if i := int(row) - s.OwnRows(); i >= 0 && int(copies[0]) < s.OwnRows() {
				joined.knownTestRows[i] = true
			}
		}
	}
	joined.notes = append(slices.Clone(s.notes), fmt.Sprintf("the test file %q gives %d of the rows", r.table.Name, added))
	if known := joined.TestRows - len(joined.newTestRows()); known > 0 {
		joined.notes = append(joined.notes, fmt.Sprintf("training has seen %s, %s; only a split by row scores those", english.Count(known, "test row"), s.howRowsAreKnown()))
	}
	for _, notice := range r.Notices() {
		joined.notes = append(joined.notes, "in it, "+notice)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return &joined, nil
}

// coversRow reports whether a test file's row is of one of the set's groups, or within its stretches of time.
func (s *Set) coversRow(r *Reader) bool {
	if s.time != nil {
		time := s.time.read(r)
		return s.time.first <= time && time <= s.time.last
	}
	return s.groups != nil && s.groups.has(r)
}

func (s *Set) howRowsAreKnown() string {
	switch {
	case s.time != nil:
		return "as a copy or as a neighbour by " + s.label(s.time.Column)
	case s.groups != nil:
		return "as a copy or by " + s.label(s.groups.column)
	}
	return "as a copy"
}

// WithoutTest returns the set as it was before any test file.
func (s *Set) WithoutTest() *Set { return cmp.Or(s.beforeTest, s) }

// TestFileRows lists the rows that came from a test file.
func (s *Set) TestFileRows() []int32 { return Consecutive(s.OwnRows(), s.TestRows) }

func (s *Set) newTestRows() []int32 {
	return slices.DeleteFunc(s.TestFileRows(), func(row int32) bool { return s.knownTestRows[int(row)-s.OwnRows()] })
}

// NewTestRows is TestFileRows without those that a split would keep with training rows. It is an error if under a tenth are left.
func (s *Set) NewTestRows() ([]int32, error) {
	rows := s.newTestRows()
	if 10*len(rows) >= s.TestRows {
		return rows, nil
	}
	fault := &api.InputError{File: s.Name,
		Cause:  fmt.Sprintf("training has seen %d of the %s, %s, so they cannot test the model", s.TestRows-len(rows), english.Count(s.TestRows, "test row"), s.howRowsAreKnown()),
		Remedy: "give new rows to --test, or score these with `gradsweep predict`"}
	if s.groups != nil && s.groups.guessed {
		fault.Flags = []string{"--nominal", strconv.Itoa(s.groups.column + 1)}
		fault.Remedy += ", or add --nominal " + fault.Flags[1] + " if the model is for these subjects"
	}
	return nil, fault
}
