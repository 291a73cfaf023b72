package dataset

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/infer"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/source"
	"github.com/gradsweep/gradsweep/internal/table"
)

// Load reads and encodes a bundled set, a file, or standard input for "-".
func Load(name string, o api.ReadOptions) (*Set, error) {
	return load(context.Background(), name, table.Options{ReadOptions: o})
}

func load(ctx context.Context, name string, o table.Options) (*Set, error) {
	src, err := source.Open(name, o.Stdin)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	return read(ctx, src, o)
}

// Read infers a source's schema, and then reads it again to encode its rows. It stops with the context's cause once that ends.
func Read(ctx context.Context, src *source.Source, o api.ReadOptions) (*Set, error) {
	return read(ctx, src, table.Options{ReadOptions: o})
}

func read(ctx context.Context, src *source.Source, o table.Options) (*Set, error) {
	open, err := src.Passes(ctx, o)
	if err != nil {
		return nil, err
	}
	inferred, err := infer.Columns(open, o)
	if err != nil {
		return nil, err
	}
	t, err := open()
	if err != nil {
		return nil, err
	}
	s := &Set{
		Name: src.Name, Source: src.Path, TrainsOnAll: src.Generated, Schema: inferred.Schema,
		format: t.Format, ignored: inferred.Ignored, earlierRules: o.EarlierRules,
	}
	if err := s.encode(t, inferred, o); err != nil {
		return nil, err
	}
	if err := s.finish(ctx); err != nil {
		return nil, err
	}
	return s, s.checkSubjects(t.Name, inferred.MaybeSubjects)
}

func (s *Set) encode(t *table.Table, inferred *infer.Result, o table.Options) error {
	if len(t.Columns) != len(s.Schema.Columns) {
		return t.Changed()
	}
	inputs := s.Schema.Inputs()
	if err := checkMemory(t, inferred.Rows, inputs); err != nil {
		return err
	}
	s.Data = &mlp.Data{
		Inputs: inputs, Classes: s.Schema.Outputs(),
		Raw: mlp.NewRaw(inferred.Rows, inputs)[:0], Labels: make([]int32, 0, inferred.Rows),
	}
	s.gaps = make([]int, len(t.Columns))
	cells := make([]int, len(t.Columns))
	for i := range cells {
		cells[i] = i
	}
	r := newReader(t, s.Schema, cells, o)
	r.training = true
	for _, f := range r.fields() {
		f.perCentKnown = false
	}
	var orderings []*ordering // the times, and then any doubtful IDs
	needed := []int{inferred.Group}
	for _, by := range slices.Concat(inferred.Times, inferred.DoubtfulIDs) {
		orderings, needed = append(orderings, &ordering{Order: by}), append(needed, by.Column)
	}
	if inferred.Group >= 0 {
		s.groups = &groupNumbers{column: inferred.Group, guessed: o.Group == "", numbers: map[string]int32{}}
	}
	r.setNumbersAside(needed)
	aside := slices.DeleteFunc(slices.Clone(r.inputs), func(f *field) bool { return f.numbers == nil })
	r.inputs = slices.DeleteFunc(r.inputs, func(f *field) bool { return f.numbers != nil })
	var labelled []int // the table's rows that were added, if any numbers were set aside
	if len(aside) > 0 {
		labelled = make([]int, 0, inferred.Rows)
	}
	err := s.appendRows(r, func() {
		if labelled != nil {
			labelled = append(labelled, r.row.Line-1)
		}
		if s.groups != nil {
			s.Groups = append(s.Groups, s.groups.add(r))
		}
		for _, o := range orderings {
			o.add(r)
		}
	})
	if err != nil {
		return err
	}
	s.notes = append(r.notes(), inferred.Notices...)
	if len(s.Data.Labels)+s.unlabelled != inferred.Rows {
		return t.Changed()
	}
	if err := s.fillInNumbers(r, aside, labelled); err != nil {
		return err
	}
	for _, f := range r.fields() {
		s.Schema.Seen[f.index] = f.seen
	}
	s.recordRanges()
	s.removeSentinels(inferred.MaybeSentinels)
	s.findStretches(orderings[:len(inferred.Times)])
	for _, id := range orderings[len(inferred.Times):] {
		err = cmp.Or(err, s.checkID(t.Name, id))
	}
	return cmp.Or(s.checkTargetVaries(t.Name), err)
}

// checkMemory refuses rows that the process has no room for. A sparse table needs as much as a dense one.
func checkMemory(t *table.Table, rows, inputs int) error {
	const besideInputs = 48 // bytes for a row's label, its group, its time, and its hash while copies are sought
	return t.CheckMemory(rows*(4*inputs+besideInputs), english.Count(rows, "row")+" of "+english.Count(inputs, "input"))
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
			_, skipped := r.table.PassedOver()
			s.passedOver += skipped
			return nil
		case err != nil:
			return err
		case r.row.Class == NoClass:
			s.unlabelled++
			continue
		case r.row.Class == UnseenClass:
			return r.table.Fault(r.class.cell+1,
				fmt.Sprintf("the class %s is not among those trained on, %s", r.class.unseen.first, english.QuoteSome(r.class.Categories, 8)),
				"correct it, or remove the rows of that class")
		case len(data.Raw) > table.MaxCells-data.Inputs:
			return schema.CheckSize(r.table.Name, len(data.Labels)+1, data.Inputs)
		}
		if rows := len(data.Labels); cap(data.Raw)-len(data.Raw) < data.Inputs { // as for a test file; it grows by a quarter
			if err := checkMemory(r.table, rows+rows/4+1, data.Inputs); err != nil {
				return err
			}
		}
		// Spare capacity is zero already. Not clearing it leaves the pages of a sparse table untouched.
		start := len(data.Raw)
		data.Raw = slices.Grow(data.Raw, data.Inputs)[:start+data.Inputs]
		data.Labels = append(data.Labels, int32(r.row.Class))
		if r.class.Role == api.RoleTarget {
			data.Targets = append(data.Targets, r.row.Target)
		}
		if err := r.encodeInputs(data.Raw[start:]); err != nil {
			return err
		}
		added()
	}
}
