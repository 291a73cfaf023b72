package dataset

import (
	"cmp"
	"context"
	"fmt"
	"slices"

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
	r, err := openReader(ctx, src, s.Schema, nil, table.Options{ReadOptions: o, EarlierRules: s.earlierRules})
	if err != nil {
		return nil, err
	}
	if !r.HasClass() {
		class := s.Schema.OutputColumn()
		return nil, &api.InputError{File: r.table.Name,
			Cause:  "the test file lacks the " + s.Schema.Columns[class].Role + ", " + english.Column(class, s.Schema.Columns[class].Name),
			Remedy: "add that column, or use `gradsweep predict` for rows with no class"}
	}
	joined, data := *s, *s.Data
	data.Raw, data.Labels, data.Targets = slices.Clip(data.Raw), slices.Clip(data.Labels), slices.Clip(data.Targets)
	joined.Data, joined.gaps = &data, slices.Clone(s.gaps)
	ofKnownGroups := 0
	err = joined.appendRows(r, func() {
		if s.groups != nil && s.groups.has(r) {
			ofKnownGroups++
		}
	})
	if err != nil {
		return nil, err
	}
	added := len(data.Labels) - len(s.Data.Labels)
	if added == 0 {
		return nil, &api.InputError{File: r.table.Name, Cause: "the test file has no row with a " + r.class.Role, Remedy: "give a file with labelled rows"}
	}
	joined.TestRows, joined.beforeTest = joined.TestRows+added, s.WithoutTest()
	joined.notes = append(slices.Clone(s.notes), fmt.Sprintf("the test file %q gives %d of the rows", r.table.Name, added))
	if ofKnownGroups > 0 {
		joined.notes = append(joined.notes, fmt.Sprintf(
			"the test file has %s of groups that the training file has too, so its figures may flatter the model", english.Count(ofKnownGroups, "row")))
	}
	for _, notice := range r.Notices() {
		joined.notes = append(joined.notes, "in it, "+notice)
	}
	if err := joined.finish(ctx); err != nil {
		return nil, err
	}
	return &joined, nil
}

// WithoutTest returns the set as it was before any test file.
func (s *Set) WithoutTest() *Set { return cmp.Or(s.beforeTest, s) }

// TestFileRows lists the rows that came from a test file.
func (s *Set) TestFileRows() (rows []int32) {
	for row := range s.TestRows {
		rows = append(rows, int32(s.OwnRows()+row))
	}
	return rows
}
