package dataset

import (
	"fmt"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
)

// survey is the first pass over a file, from which its schema is inferred.
type survey struct {
	file    string
	table   *table.Table
	columns []*profile
	class   *profile // nil until a flag, the format or chooseClass names it
	rows    int
}

// fewRows is the number of rows under which values that all differ say nothing about a column.
const fewRows = 10

// surveyTable profiles a table and finds its class. Rows with no class must shape
// no column, so if there are any, it opens the table again and passes them over.
func surveyTable(file string, open func() (*table.Table, error), o Options) (*survey, error) {
	s := &survey{file: file}
	if err := s.read(open, o, nil); err != nil {
		return nil, err
	}
	if s.class == nil {
		var err error
		if s.class, err = s.chooseClass(); err != nil {
			return nil, err
		}
	}
	class := s.class
	class.forgetDashes()
	if class.overflow || class.sampled == 0 || class.sampled == s.rows {
		return s, nil
	}
	return s, s.read(open, o, class)
}

// read makes one pass. Given the profile of the class, it looks only at the rows that have one.
func (s *survey) read(open func() (*table.Table, error), o Options, class *profile) error {
	t, err := open()
	if err != nil {
		return err
	}
	s.table, s.columns = t, nil
	for i, c := range t.Columns {
		// A wide table keeps few spellings of its numbers, except where the class or an ID may be.
		room := max(32, 50_000/len(t.Columns))
		if i < 3 || i >= len(t.Columns)-2 || c.Kind == table.Nominal || namesClass(c.Name) || idName.MatchString(c.Name) {
			room = maxCategories
		}
		s.columns = append(s.columns, &profile{Column: c, index: i, decimal: t.Decimal, values: map[string]*value{}, room: room})
	}
	if err := s.applyFlags(o); err != nil {
		return err
	}
	var unlabelled func(cells []string) bool
	if class != nil {
		if class.index >= len(s.columns) {
			return changedWhileRead(s.file)
		}
		s.class = s.columns[class.index]
		unlabelled = func(cells []string) bool { return class.values[cells[class.index]] == nil }
	}
	if s.rows, err = profileRows(t, s.columns, o.Missing, unlabelled); err == nil && s.rows == 0 {
		return &Error{File: s.file, Cause: "the file has no rows of data", Remedy: "give a file with a row for each example"}
	}
	return err
}

func (s *survey) applyFlags(o Options) error {
	for _, given := range []struct {
		flag   string
		values []string
	}{{"--ignore", o.Ignore}, {"--nominal", o.Nominal}, {"--numeric", o.Numeric}} {
		for _, value := range given.values {
			i, err := findColumn(s.file, s.table.Columns, given.flag, value)
			if err != nil {
				return err
			}
			p := s.columns[i]
			if p.flag != "" && p.flag != given.flag {
				return s.fault(p, fmt.Sprintf("both %s and %s name %s", p.flag, given.flag, p.label()), "take it out of one")
			}
			p.flag, p.room = given.flag, maxCategories
		}
	}
	class := s.table.Class
	if o.Class != "" {
		var err error
		if class, err = findColumn(s.file, s.table.Columns, "--class", o.Class); err != nil {
			return err
		}
	}
	if class >= 0 {
		s.class = s.columns[class]
		s.class.room = maxCategories
		if flag := s.class.flag; flag == "--ignore" || flag == "--numeric" {
			return s.fault(s.class, s.class.label()+" is the class, but "+flag+" names it", "take it out of "+flag+", or name another class with --class")
		}
	}
	return nil
}

// schema settles each column's type and role. It also says why each ignored column was left out.
func (s *survey) schema() (schema Schema, reasons []string, err error) {
	reasons = make([]string, len(s.columns))
	for i, p := range s.columns {
		c := Column{Name: p.Name, Type: numeric, Role: roleIgnored}
		if p != s.class {
			reasons[i] = s.reasonToIgnore(p)
		}
		switch {
		case p == s.class:
			c, err = Column{p.Name, nominal, roleClass, p.categories()}, s.checkClass()
		case reasons[i] == "":
			c, err = s.input(p)
		case p.wordy():
			c.Type = text
		}
		if err != nil {
			return Schema{}, nil, err
		}
		schema.Columns = append(schema.Columns, c)
	}
	return schema, reasons, checkSize(s.file, s.rows, schema.Inputs())
}

func checkSize(file string, rows, inputs int) error {
	switch {
	case inputs == 0:
		return &Error{File: file, Cause: "no column is left as an input", Remedy: "give at least one column beside the class; --numeric or --nominal keeps one that looks like an ID"}
	case inputs > maxInputs:
		return &Error{File: file, Cause: fmt.Sprintf("the columns make %d inputs, and the limit is %d", inputs, maxInputs), Remedy: "leave out those with many categories with --ignore"}
	case rows > table.MaxCells/inputs:
		return &Error{File: file, Cause: fmt.Sprintf("%d rows of %d inputs are more than the limit of %d values", rows, inputs, table.MaxCells), Remedy: "use a sample of the rows, or leave out columns with --ignore"}
	}
	return nil
}

func (s *survey) fault(p *profile, cause, remedy string) *Error {
	return &Error{File: s.file, Column: p.index + 1, Cause: cause, Remedy: remedy}
}
