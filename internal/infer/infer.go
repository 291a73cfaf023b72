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
	// Group is the index of the column that makes the groups, or -1.
	Group int
	// Times lists the columns that may put the rows in order of time, whatever their roles.
	Times []Order
	// DoubtfulIDs lists the columns that could be IDs or measurements.
	DoubtfulIDs []Order
	// MaybeSubjects lists the inputs that have enough values to be subjects' names or numbers, and that no flag names.
	MaybeSubjects []int
	// MaybeSentinels lists the numeric inputs that no flag names.
	MaybeSentinels []int
	// Ignored describes the columns that are left out, by their indices.
	Ignored map[int]Ignored
	// Notices say what was assumed, and what in the columns may spoil a result.
	Notices []string
}

// Order is a column of dates or numbers by which the rows can be sorted.
type Order struct {
	Column    int
	IsDate    bool
	DateOrder string
}

// Ignored describes a column that is left out.
type Ignored struct {
	Reason  string
	Missing int // cells
}

// Columns reads a table from one to three times. open must give it from its start each time.
func Columns(open func() (*table.Table, error), o table.Options) (*Result, error) {
	s, err := surveyTable(open, o)
	if err != nil {
		return nil, err
	}
	r := &Result{Schema: schema.Schema{Missing: o.Missing}, Rows: s.rows, Group: -1, Ignored: map[int]Ignored{}}
	problems := s.findSubjects()
	if s.group != nil {
		r.Group = s.group.index
	}
	for i, p := range s.columns {
		c, found := s.column(p)
		r.Schema.Seen = append(r.Schema.Seen, schema.Seen{Spellings: p.spellings})
		if time, counts := s.timeIn(p); counts && len(r.Times) < mostTimes {
			r.Times = append(r.Times, time)
		}
		switch r.Schema.Columns = append(r.Schema.Columns, c); {
		case found != nil:
			problems = append(problems, found)
		case c.IsInput() && s.mayNameSubjects(p, c):
			r.MaybeSubjects = append(r.MaybeSubjects, i)
		case c.Role == api.RoleIgnored:
			r.Ignored[i] = Ignored{p.leftOut, s.labelled - p.numbers - p.words}
		}
		if p.doubtfulID && p != s.class {
			r.DoubtfulIDs = append(r.DoubtfulIDs, Order{Column: i})
		}
		if c.IsInput() && c.Type == api.TypeNumeric && s.mayGuessAt(p) {
			r.MaybeSentinels = append(r.MaybeSentinels, i)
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
		return schema.Column{Name: p.Name, Type: api.TypeNumeric, Role: api.RoleTarget, Origin: p.origin()}, s.checkTarget()
	case p == s.class:
		classes := p.categories()
		return schema.Column{Name: p.Name, Type: api.TypeNominal, Role: api.RoleClass, Categories: classes}, cmp.Or(s.classProblem, s.checkClass(classes))
	case s.mayBeDayNumbers(p):
		return schema.Column{}, s.askAboutDayNumbers(p)
	case p.leftOut == "":
		return s.inputColumn(p)
	case p.holdsWords():
		return schema.Column{Name: p.Name, Type: api.TypeText, Role: api.RoleIgnored}, nil
	}
	return schema.Column{Name: p.Name, Type: api.TypeNumeric, Role: api.RoleIgnored}, nil
}
