package infer

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/table"
)

// survey is the first pass over a file, from which its schema is inferred.
type survey struct {
	options  table.Options
	open     func() (*table.Table, error)
	table    *table.Table
	missing  *table.MissingRule
	columns  []*profile
	rows     int
	labelled int      // the rows that the latest pass profiled
	group    *profile // of --group

	class        *profile // or the target; nil until a flag, the format or chooseClass names it
	classGuessed bool     // by its position alone
	classProblem *problem // another column is as likely
}

// With fewer than fewRows rows, it means nothing that all the values of a column differ.
const fewRows = 10

// surveyTable profiles a table and finds its class. It reads the table again if a column
// that seemed numeric turned out to hold codes, and if there are rows with no class, which must not affect any column.
func surveyTable(open func() (*table.Table, error), o table.Options) (*survey, error) {
	s := &survey{options: o, open: open}
	if err := s.read(nil); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(s.columns, (*profile).needsAnotherPass) {
		if err := s.read(nil); err != nil {
			return nil, err
		}
	}
	if s.class == nil {
		if s.class, s.classProblem = s.chooseClass(); s.class == nil {
			return nil, &api.InputError{File: s.table.Name, Cause: "no column can be the class", Remedy: "name one with --class"}
		}
		s.classGuessed = !namesClass(s.class.Name)
		s.classProblem = cmp.Or(s.classProblem, s.rivalClass())
	}
	class := s.class
	labelled := class.numbers + class.words
	if !class.isTarget() {
		if class.dropDashes(); class.tooManyValues {
			return s, nil
		}
		labelled = class.counted
	}
	if labelled == 0 || labelled == s.rows {
		return s, nil
	}
	return s, s.read(class)
}

func (p *profile) isTarget() bool { return p.flag == "--regress" }

// isLabel reports whether a cell of the class's or the target's column is not missing.
func (p *profile) isLabel(cell string) bool {
	if p.isTarget() {
		return !p.missing.Marked(cell) && !table.MissingAmongNumbers(cell)
	}
	return p.values[cell] != nil
}

// needsAnotherPass reports whether a column stopped counting its values because it seemed numeric, but then had many words.
func (p *profile) needsAnotherPass() bool {
	return p.tooManyValues && p.allRows == nil && p.words > fewValues && p.flag == "" && p.Kind == table.Undeclared
}

// read makes one pass. Given the class's profile from an earlier pass, it looks only at the rows that have a class.
func (s *survey) read(class *profile) error {
	t, err := s.open()
	if err != nil {
		return err
	}
	earlier := s.columns
	if earlier == nil {
		s.missing = t.MissingRule(s.options.Missing, s.options.NotMissing)
	} else if len(earlier) != len(t.Columns) {
		return t.Changed()
	}
	const bytesPerColumn = 1500
	if err := t.CheckMemory(bytesPerColumn*len(t.Columns), english.Count(len(t.Columns), "column")); err != nil {
		return err
	}
	s.table, s.columns = t, nil
	for i, c := range t.Columns {
		p := &profile{Column: c, index: i, decimal: t.Decimal, missing: s.missing, values: map[string]*value{}, earlierRules: s.options.EarlierRules, allInputs: s.options.AllInputs}
		p.mayBeID = t.Class < 0 && (i < 2 || t.Named && c.Name == "" || idName.MatchString(c.Name) || subjectName.MatchString(c.Name))
		p.needsAllRows = earlier != nil && (earlier[i].needsAllRows || earlier[i].needsAnotherPass())
		// To save memory, a wide table keeps few spellings of its numbers, except where the class or an ID may be.
		p.mostValues = max(32, 50_000/len(t.Columns))
		if i < 3 || i >= len(t.Columns)-2 || c.Kind == table.Nominal || namesClass(c.Name) || p.mayBeID || p.needsAllRows {
			p.mostValues = table.MaxCategories
		}
		s.columns = append(s.columns, p)
	}
	if err := s.applyFlags(); err != nil {
		return err
	}
	if err := s.checkNested(); err != nil {
		return err
	}
	if class != nil {
		s.class = s.columns[class.index]
		s.class.cellsNA = class.cellsNA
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
	var unlabelled table.RowSet
	aside := t.SetNumbersAside(func(i int) bool { return class == nil || i != class.index })
	inRows := filter(s.columns, func(p *profile) bool { return aside[p.index] == nil })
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
		if err := s.checkMemory(s.rows); err != nil {
			return err
		}
		if class != nil && !class.isLabel(cells[class.index]) {
			unlabelled.Add(s.rows - 1)
			continue
		}
		profiled++
		if t.Sparse {
			for _, i := range t.Present {
				s.columns[i].add(cells[i], t.Line, 1)
				given[i]++
			}
			continue
		}
		for _, p := range inRows {
			p.addInOrder(cells[p.index], t.Line)
		}
	}
	if s.labelled = profiled; s.rows == 0 {
		return &api.InputError{File: s.table.Name, Cause: "the file has no rows of data", Remedy: "give a file with a row for each example"}
	}
	for i, p := range s.columns {
		if t.Sparse && given[i] < profiled {
			p.add("0", t.Line, profiled-given[i])
		}
		if aside[i] != nil {
			if err := cmp.Or(p.addNumbers(aside[i], s.rows, unlabelled), s.checkMemory(i+1)); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkMemory looks ahead whenever the count of what has been read has doubled, since the spellings that are kept may double too.
func (s *survey) checkMemory(read int) error {
	if read&(read-1) != 0 {
		return nil
	}
	const bytesPerSpelling = 200
	spellings := 0
	for _, p := range s.columns {
		if !p.tooManyValues {
			spellings += max(len(p.values), 1)
		}
	}
	return s.table.CheckMemory(bytesPerSpelling*spellings, english.Count(len(s.columns), "column"))
}

func (s *survey) applyFlags() error {
	o := s.options
	for _, given := range []struct {
		flag   string
		values []string
	}{{"--ignore", o.Ignore}, {"--nominal", o.Nominal}, {"--numeric", o.Numeric}} {
		indices, err := s.table.FindColumns(given.flag, given.values)
		if err != nil {
			return err
		}
		for _, i := range indices {
			p := s.columns[i]
			if p.flag != "" && p.flag != given.flag {
				return s.fault(p, fmt.Sprintf("both %s and %s name %s", p.flag, given.flag, p.label()), "take it out of one")
			}
			p.flag, p.mostValues = given.flag, table.MaxCategories
		}
	}
	if o.Group != "" {
		i, err := s.table.FindColumn("--group", o.Group)
		if err != nil {
			return err
		}
		s.group = s.columns[i]
		s.group.flag = "--group"
	}
	if err := s.findOutput(o.ReadOptions); err != nil {
		return err
	}
	for _, p := range s.columns {
		if o.AllInputs && p.Kind == table.Text && p.flag == "" && !p.Unused && p != s.class {
			p.flag = "--nominal" // so that no string is taken for a date, an amount or another's spelling
		}
	}
	return nil
}

// checkNested refuses nested columns, unless --ignore names them.
func (s *survey) checkNested() error {
	var problems []*problem
	for _, p := range filter(s.columns, func(p *profile) bool {
		return p.Kind == table.Nested && p.flag != "--ignore" && (!p.Unused || p.flag != "" || p == s.class)
	}) {
		found := &problem{fault: s.table.NestedColumn(p.index)}
		if p.flag == "" && p != s.class {
			found.fault.Remedy += ", or leave it out with --ignore " + s.flagValue(p)
			found = settledBy("--ignore", p, found.fault)
		}
		problems = append(problems, found)
	}
	if problems == nil {
		return nil
	}
	return s.refuse(problems)
}

// findOutput finds the class or the target, if a flag or the format names it.
func (s *survey) findOutput(o api.ReadOptions) error {
	class, err := s.table.OutputColumn(o)
	if err != nil || class < 0 {
		return err
	}
	s.class = s.columns[class]
	s.class.mostValues = table.MaxCategories
	role, flag, agreeing := api.RoleClass, "--class", "--nominal"
	if o.Regress != "" {
		role, flag, agreeing = api.RoleTarget, "--regress", "--numeric"
	}
	if other := s.class.flag; other != "" && other != agreeing {
		return s.fault(s.class, fmt.Sprintf("%s is the %s, but %s names it", s.class.label(), role, other),
			fmt.Sprintf("take it out of %s, or name another %s with %s", other, role, flag))
	}
	if o.Regress != "" {
		s.class.flag, s.class.confirmed = flag, s.class.flag != ""
	}
	return nil
}

func (s *survey) fault(p *profile, cause, remedy string) *api.InputError {
	return &api.InputError{File: s.table.Name, Column: p.index + 1, Cause: cause, Remedy: remedy}
}
