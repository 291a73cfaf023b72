package dataset

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
)

// survey is the first pass over a file, from which its schema is inferred.
type survey struct {
	file     string
	table    *table.Table
	missing  *missingRule
	columns  []*profile
	rows     int
	labelled int      // the rows that the latest pass profiled
	group    *profile // of --group

	class        *profile // or the target; nil until a flag, the format or chooseClass names it
	classGuessed bool     // by its position alone
	classProblem *problem // another column is as likely
}

// fewRows is the number of rows under which values that all differ say nothing about a column.
const fewRows = 10

// surveyTable profiles a table and finds its class. It reads the table again if a column
// that seemed numeric turned out to hold codes, and if there are rows with no class, which must not affect any column.
func surveyTable(file string, open func() (*table.Table, error), o Options) (*survey, error) {
	s := &survey{file: file}
	if err := s.read(open, o, nil); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(s.columns, (*profile).lacksTally) {
		if err := s.read(open, o, nil); err != nil {
			return nil, err
		}
	}
	if s.class == nil {
		if s.class, s.classProblem = s.chooseClass(); s.class == nil {
			return nil, &Error{File: s.file, Cause: "no column can be the class", Remedy: "name one with --class"}
		}
		s.classGuessed = !namesClass(s.class.Name)
	}
	class := s.class
	labelled := class.numbers + class.words
	if !class.isTarget() {
		if class.dropDashes(); class.overflow {
			return s, nil
		}
		labelled = class.sampled
	}
	if labelled == 0 || labelled == s.rows {
		return s, nil
	}
	return s, s.read(open, o, class)
}

func (p *profile) isTarget() bool { return p.flag == "--regress" }

// isLabel reports whether a cell of the class's or the target's column is not missing.
func (p *profile) isLabel(cell string) bool {
	if p.isTarget() {
		return !p.missing.marked(cell) && !missingAmongNumbers(cell)
	}
	return p.values[cell] != nil
}

// lacksTally reports whether a column stopped counting its values as a numeric one does, yet has many words.
func (p *profile) lacksTally() bool {
	return p.overflow && p.allRows == nil && p.words > fewValues && p.flag == "" && p.Kind == table.Undeclared
}

// read makes one pass. Given the class's profile from an earlier pass, it looks only at the rows that have a class.
func (s *survey) read(open func() (*table.Table, error), o Options, class *profile) error {
	t, err := open()
	if err != nil {
		return err
	}
	earlier := s.columns
	if earlier == nil {
		s.missing = newMissingRule(t, o.Missing, o.NotMissing)
	} else if len(earlier) != len(t.Columns) {
		return changedWhileRead(s.file)
	}
	s.table, s.columns = t, nil
	for i, c := range t.Columns {
		p := &profile{Column: c, index: i, decimal: t.Decimal, missing: s.missing, values: map[string]*value{}}
		p.mayBeID = t.Class < 0 && (i < 2 || t.Named && c.Name == "" || idName.MatchString(c.Name))
		p.needsAllRows = earlier != nil && (earlier[i].needsAllRows || earlier[i].lacksTally())
		// To save memory, a wide table keeps few spellings of its numbers, except where the class or an ID may be.
		p.room = max(32, 50_000/len(t.Columns))
		if i < 3 || i >= len(t.Columns)-2 || c.Kind == table.Nominal || namesClass(c.Name) || p.mayBeID || p.needsAllRows {
			p.room = maxCategories
		}
		s.columns = append(s.columns, p)
	}
	if err := s.applyFlags(o); err != nil {
		return err
	}
	if class != nil {
		s.class = s.columns[class.index]
		s.class.hasNA = class.hasNA
	}
	if err := s.profileRows(class); err != nil {
		return err
	}
	for _, p := range s.columns {
		p.leftOut = s.reasonToIgnore(p)
	}
	return nil
}

// profileRows adds the table's cells to the profiles, and counts its rows, with or without a class.
func (s *survey) profileRows(class *profile) error {
	t, profiled := s.table, 0
	given := make([]int, len(s.columns)) // cells of a sparse table
	for s.rows = 0; ; {
		cells, err := t.Next()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		s.rows++
		if err := t.CheckSize(s.rows, len(cells)); err != nil {
			return err
		}
		if class != nil && !class.isLabel(cells[class.index]) {
			continue
		}
		profiled++
		if t.Sparse {
			for _, i := range t.Present() {
				s.columns[i].add(cells[i], t.Line(), 1)
				given[i]++
			}
			continue
		}
		for i, cell := range cells {
			s.columns[i].add(cell, t.Line(), 1)
		}
	}
	for i, p := range s.columns {
		if t.Sparse && given[i] < profiled {
			p.add("0", t.Line(), profiled-given[i])
		}
	}
	if s.labelled = profiled; s.rows == 0 {
		return &Error{File: s.file, Cause: "the file has no rows of data", Remedy: "give a file with a row for each example"}
	}
	return nil
}

func (s *survey) applyFlags(o Options) error {
	for _, given := range []struct {
		flag   string
		values []string
	}{{"--ignore", o.Ignore}, {"--nominal", o.Nominal}, {"--numeric", o.Numeric}} {
		indices, err := findColumns(s.file, s.table.Columns, given.flag, given.values)
		if err != nil {
			return err
		}
		for _, i := range indices {
			p := s.columns[i]
			if p.flag != "" && p.flag != given.flag {
				return s.fault(p, fmt.Sprintf("both %s and %s name %s", p.flag, given.flag, p.label()), "take it out of one")
			}
			p.flag, p.room = given.flag, maxCategories
		}
	}
	if o.Group != "" {
		i, err := findColumn(s.file, s.table.Columns, "--group", o.Group)
		if err != nil {
			return err
		}
		s.group = s.columns[i]
		s.group.flag = "--group"
	}
	return s.findOutput(o)
}

// findOutput finds the class or the target, if a flag or the format names it.
func (s *survey) findOutput(o Options) error {
	class := s.table.Class
	flag, column, err := o.output()
	if column != "" {
		class, err = findColumn(s.file, s.table.Columns, flag, column)
	}
	if err != nil || class < 0 {
		return err
	}
	s.class = s.columns[class]
	s.class.room = maxCategories
	role, agreeing := roleClass, "--nominal"
	if o.Regress != "" {
		role, agreeing = roleTarget, "--numeric"
	}
	if other := s.class.flag; other != "" && other != agreeing {
		return s.fault(s.class, fmt.Sprintf("%s is the %s, but %s names it", s.class.label(), role, other),
			fmt.Sprintf("take it out of %s, or name another %s with %s", other, role, flag))
	}
	if o.Regress != "" {
		s.class.flag = flag
	}
	return nil
}

// schema settles each column's type and role. It also says why each ignored column was left out.
func (s *survey) schema() (schema Schema, reasons []string, err error) {
	reasons = make([]string, len(s.columns))
	var problems []*problem
	for i, p := range s.columns {
		c := Column{Name: p.Name, Type: numeric, Role: roleIgnored}
		var found *problem
		switch {
		case p.isTarget():
			c.Role, found = roleTarget, s.checkTarget()
		case p == s.class:
			c = Column{p.Name, nominal, roleClass, p.categories()}
			found = cmp.Or(s.classProblem, s.checkClass(c.Categories))
		case p.leftOut == "":
			c, found = s.inputColumn(p)
		case p.wordy():
			c.Type = text
			fallthrough
		default:
			reasons[i] = p.leftOut
		}
		if found != nil {
			problems = append(problems, found)
		}
		schema.Columns = append(schema.Columns, c)
	}
	if len(problems) > 0 {
		return Schema{}, nil, s.refuse(problems)
	}
	return schema, reasons, checkSize(s.file, s.rows, schema.Inputs())
}

func checkSize(file string, rows, inputs int) error {
	switch {
	case inputs == 0:
		return &Error{File: file, Cause: "no column is left as an input", Remedy: "give at least one column beside the class; --numeric or --nominal keeps one that looks like an ID or a date"}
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
