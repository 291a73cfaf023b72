// Package infer decides each column's type and role from all of a table's rows, or says why it cannot and which flags
// would settle that. It believes the types that a table declares. docs/data.md gives the rules.
package infer

import (
	"cmp"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/table"
)

// Result is what was learnt of a table.
type Result struct {
	Schema schema.Schema
	// Rows counts all the rows, with or without a class.
	Rows int
	// Group is the index of the column of --group, or -1.
	Group int
	// Ignored describes the columns that are left out, by their indices.
	Ignored map[int]Ignored
	// PossibleRows is the product of the input columns' numbers of different values.
	PossibleRows float64
	// Notices say what was assumed, and what in the columns may spoil a result.
	Notices []string
}

// Ignored describes a column that is left out.
type Ignored struct {
	Reason  string
	Missing int // cells
}

// Columns reads a table from one to three times. open must give it from its start each time.
func Columns(open func() (*table.Table, error), o api.ReadOptions) (*Result, error) {
	s, err := surveyTable(open, o)
	if err != nil {
		return nil, err
	}
	r := &Result{Schema: schema.Schema{Missing: o.Missing}, Rows: s.rows, Group: -1, Ignored: map[int]Ignored{}, PossibleRows: 1}
	if s.group != nil {
		r.Group = s.group.index
	}
	var problems []*problem
	for i, p := range s.columns {
		c, found := s.column(p)
		switch r.Schema.Columns = append(r.Schema.Columns, c); {
		case found != nil:
			problems = append(problems, found)
		case c.IsInput():
			r.PossibleRows *= float64(max(len(p.values), 1))
		case c.Role == api.RoleIgnored:
			r.Ignored[i] = Ignored{p.leftOut, s.labelled - p.numbers - p.words}
		}
	}
	if len(problems) > 0 {
		return nil, s.refuse(problems)
	}
	r.Notices = append(s.missing.UnmatchedNotices(o.Missing), s.notices(r.Schema.Columns)...)
	return r, schema.CheckSize(s.table.Name, s.rows, r.Schema.Inputs())
}

// column settles one column's type and role.
func (s *survey) column(p *profile) (schema.Column, *problem) {
	switch {
	case p.isTarget():
		return schema.Column{Name: p.Name, Type: api.TypeNumeric, Role: api.RoleTarget}, s.checkTarget()
	case p == s.class:
		classes := p.categories()
		return schema.Column{Name: p.Name, Type: api.TypeNominal, Role: api.RoleClass, Categories: classes}, cmp.Or(s.classProblem, s.checkClass(classes))
	case p.leftOut == "":
		return s.inputColumn(p)
	case p.holdsWords():
		return schema.Column{Name: p.Name, Type: api.TypeText, Role: api.RoleIgnored}, nil
	}
	return schema.Column{Name: p.Name, Type: api.TypeNumeric, Role: api.RoleIgnored}, nil
}
