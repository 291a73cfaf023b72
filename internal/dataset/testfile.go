package dataset

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// WithTest returns a copy of the set in which the rows of another source, encoded
// by the same schema, are every trial's test part. The split's third share must then be 0.
// The options may be those of the training file: its --class or --regress is not applied again.
func (s *Set) WithTest(source string, o Options) (*Set, error) {
	return s.WithTestContext(context.Background(), source, o)
}

// WithTestContext is like WithTest, but stops with the context's cause once it ends.
func (s *Set) WithTestContext(ctx context.Context, source string, o Options) (*Set, error) {
	if source == "-" && s.Source == "-" {
		return nil, &Error{Cause: "standard input cannot give both the training and the test rows", Remedy: "name a file for one of them"}
	}
	o.Class, o.Regress = "", ""
	r, err := OpenContext(ctx, source, s.Schema, nil, o)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if !r.HasClass() {
		class := s.Schema.class()
		return nil, &Error{File: r.source.label,
			Cause:  "the test file lacks the " + s.Schema.Columns[class].Role + ", " + columnLabel(class, s.Schema.Columns[class].Name),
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
		return nil, &Error{File: r.source.label, Cause: "the test file has no row with a " + r.class.Role, Remedy: "give a file with labelled rows"}
	}
	joined.TestRows, joined.beforeTest = joined.TestRows+added, s.WithoutTest()
	joined.notes = append(slices.Clone(s.notes), fmt.Sprintf("the test file %q gives %d of the rows", r.source.label, added))
	if ofKnownGroups > 0 {
		joined.notes = append(joined.notes, sharedGroupsNotice(ofKnownGroups))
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
func (s *Set) TestFileRows() []int32 { return firstRows(len(s.Data.Labels))[s.ownRows():] }
