package dataset

import (
	"fmt"
	"io"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Load reads and encodes a bundled set, a file, or standard input for "-".
func Load(source string, o Options) (*Set, error) {
	src, err := openSource(source, o.Stdin)
	if err != nil {
		return nil, err
	}
	defer func() { src.close() }()
	rewind, err := src.rewindable()
	if err != nil {
		return nil, err
	}
	open := func() (*table.Table, error) {
		if err := rewind(); err != nil {
			return nil, unreadable(src.label, err)
		}
		return table.Open(src.label, src.content, o.table())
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
	s.notes = append(surveyed.table.Notes, surveyed.lookalikes(s.Schema)...)
	t, err := open()
	if err != nil {
		return nil, err
	}
	if err := s.encode(src, t, surveyed); err != nil {
		return nil, err
	}
	s.seal()
	return s, nil
}

// encode is the second pass.
func (s *Set) encode(src *source, t *table.Table, surveyed *survey) error {
	if len(t.Columns) != len(s.Schema.Columns) {
		return changedWhileRead(src.label)
	}
	inputs := s.Schema.Inputs()
	s.Data = &mlp.Data{
		Inputs: inputs, Classes: len(s.Schema.ClassNames()),
		Raw: make([]float32, 0, surveyed.rows*inputs), Labels: make([]int32, 0, surveyed.rows),
	}
	s.gaps = make([]int, len(t.Columns))
	cells := make([]int, len(t.Columns))
	for i, p := range surveyed.columns {
		cells[i] = i
		if s.reasons[i] != "" {
			s.gaps[i] = surveyed.class.sampled - p.numbers - p.words
		}
	}
	if err := s.appendRows(newReader(src, t, s.Schema, cells)); err != nil {
		return err
	}
	if len(s.Data.Labels)+s.unlabelled != surveyed.rows {
		return changedWhileRead(src.label)
	}
	return nil
}

func changedWhileRead(file string) *Error {
	return &Error{File: file, Cause: "the file changed while it was being read", Remedy: "try again once it is complete"}
}

// appendRows adds all the rows that have a class.
func (s *Set) appendRows(r *Reader) error {
	r.labelledOnly = true
	for {
		row, err := r.Next()
		switch {
		case err == io.EOF:
			for _, f := range append(r.inputs, r.class) {
				s.gaps[f.index] += f.gaps + f.unseen
			}
			return nil
		case err != nil:
			return err
		case row.Class == NoClass:
			s.unlabelled++
			continue
		case row.Class == UnseenClass:
			return r.table.Fault(r.class.cell+1,
				fmt.Sprintf("the class %s is not among those trained on, %s", r.class.firstUnseen, quoteList(r.class.Categories, 8)),
				"correct it, or remove the rows of that class")
		case len(s.Data.Raw) > table.MaxCells-len(row.Inputs):
			return checkSize(r.source.label, len(s.Data.Labels)+1, s.Data.Inputs)
		}
		s.Data.Raw = append(s.Data.Raw, row.Inputs...)
		s.Data.Labels = append(s.Data.Labels, int32(row.Class))
	}
}
