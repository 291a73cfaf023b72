package dataset

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Load reads and encodes a bundled set, a file, or standard input for "-".
func Load(source string, o Options) (*Set, error) {
	return LoadContext(context.Background(), source, o)
}

// LoadContext is like Load, but stops with the context's cause once it ends.
func LoadContext(ctx context.Context, source string, o Options) (*Set, error) {
	src, err := openSource(source, o.Stdin)
	if err != nil {
		return nil, err
	}
	defer func() { src.close() }()
	rewind, err := src.rewindable(ctx)
	if err != nil {
		return nil, err
	}
	open := func() (*table.Table, error) {
		if err := rewind(); err != nil {
			return nil, unreadable(src.label, err)
		}
		return table.Open(ctx, src.label, src.content, o.table())
	}
	surveyed, err := surveyTable(src.label, open, o)
	if err != nil {
		return nil, err
	}
	bundle, _ := findBundle(src.path)
	s := &Set{Name: src.name, Source: src.path, TrainsOnAll: bundle.Generated, format: surveyed.table.Format}
	if s.Schema, s.reasons, err = surveyed.schema(); err != nil {
		return nil, err
	}
	s.Schema.Missing = o.Missing
	t, err := open()
	if err != nil {
		return nil, err
	}
	if err := s.encode(src, t, surveyed); err != nil {
		return nil, err
	}
	s.notes = slices.Concat(s.notes, surveyed.missing.unmatchedNotices(o.Missing), surveyed.notices(s.Schema))
	if err := s.finish(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// encode is the second pass.
func (s *Set) encode(src *source, t *table.Table, surveyed *survey) error {
	if len(t.Columns) != len(s.Schema.Columns) {
		return changedWhileRead(src.label)
	}
	inputs := s.Schema.Inputs()
	s.Data = &mlp.Data{
		Inputs: inputs, Classes: s.Schema.Outputs(),
		Raw: make([]float32, 0, surveyed.rows*inputs), Labels: make([]int32, 0, surveyed.rows),
	}
	s.gaps, s.possibleRows = make([]int, len(t.Columns)), 1
	cells := make([]int, len(t.Columns))
	for i, p := range surveyed.columns {
		cells[i] = i
		if s.reasons[i] != "" {
			s.gaps[i] = surveyed.labelled - p.numbers - p.words
		} else if p != surveyed.class {
			s.possibleRows *= float64(max(len(p.values), 1))
		}
	}
	r := newReader(src, t, s.Schema, cells, surveyed.missing.notMissing)
	if surveyed.group != nil {
		s.groups = &groupNumbers{column: surveyed.group.index, byCell: map[string]int32{}, byKey: map[string]int32{}}
	}
	err := s.appendRows(r, func() {
		if s.groups != nil {
			s.Groups = append(s.Groups, s.groups.add(r))
		}
	})
	if err != nil {
		return err
	}
	s.notes = r.notes()
	if len(s.Data.Labels)+s.unlabelled != surveyed.rows {
		return changedWhileRead(src.label)
	}
	return s.checkTargetVaries(src.label)
}

func changedWhileRead(file string) *Error {
	return &Error{File: file, Cause: "the file changed while it was being read", Remedy: "try again once it is complete"}
}

// appendRows adds all the rows that have a class or a target, and calls added after each.
func (s *Set) appendRows(r *Reader, added func()) error {
	data := s.Data
	for {
		err := r.advance()
		switch {
		case err == io.EOF:
			for _, f := range r.fields() {
				s.gaps[f.index] += f.gaps + f.unseen.rows
			}
			for _, skipped := range r.table.Skipped {
				s.passedOver += skipped.Count
			}
			return nil
		case err != nil:
			return err
		case r.row.Class == NoClass:
			s.unlabelled++
			continue
		case r.row.Class == UnseenClass:
			return r.table.Fault(r.class.cell+1,
				fmt.Sprintf("the class %s is not among those trained on, %s", r.class.unseen.first, quoteList(r.class.Categories, 8)),
				"correct it, or remove the rows of that class")
		case len(data.Raw) > table.MaxCells-data.Inputs:
			return checkSize(r.source.label, len(data.Labels)+1, data.Inputs)
		}
		// Spare capacity is zero already. Not clearing it leaves the pages of a sparse table untouched.
		start := len(data.Raw)
		data.Raw = slices.Grow(data.Raw, data.Inputs)[:start+data.Inputs]
		data.Labels = append(data.Labels, int32(r.row.Class))
		if r.class.Role == roleTarget {
			data.Targets = append(data.Targets, r.row.Target)
		}
		if err := r.encodeInputs(data.Raw[start:]); err != nil {
			return err
		}
		added()
	}
}
