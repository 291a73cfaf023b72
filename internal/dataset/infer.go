package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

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

func surveyTable(file string, t *table.Table, o Options) (*survey, error) {
	s := &survey{file: file, table: t}
	for i, c := range t.Columns {
		// A wide table keeps few spellings of its numbers, except where the class or an ID may be.
		room := max(32, 200_000/len(t.Columns))
		if i < 3 || i >= len(t.Columns)-2 || c.Kind == table.Nominal || classRank(c.Name) >= 0 || idName.MatchString(c.Name) {
			room = maxCategories
		}
		s.columns = append(s.columns, &profile{Column: c, index: i, decimal: t.Decimal, values: map[string]*value{}, room: room})
	}
	if err := s.applyFlags(o); err != nil {
		return nil, err
	}
	var err error
	if s.rows, err = profileRows(t, s.columns, o.Missing); err == nil && s.rows == 0 {
		err = &Error{File: file, Cause: "the file has no rows of data", Remedy: "give a file with a row for each example"}
	}
	return s, err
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
	var candidates []*profile
	reasons = make([]string, len(s.columns))
	for i, p := range s.columns {
		if p != s.class {
			reasons[i] = s.reasonToIgnore(p)
		}
		if reasons[i] == "" && p.flag != "--numeric" {
			candidates = append(candidates, p)
		}
	}
	if s.class == nil {
		if s.class, err = s.chooseClass(candidates); err != nil {
			return Schema{}, nil, err
		}
	}
	for i, p := range s.columns {
		c := Column{Name: p.Name, Type: numeric, Role: roleIgnored}
		switch {
		case p == s.class:
			c, err = Column{p.Name, nominal, roleClass, p.categories()}, s.checkClass(candidates)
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

var (
	idName        = regexp.MustCompile(`(?i:(^|[^\pL])(id|uuid|identifier)$|^id[^\pL]|^(index|row|row.?names?|unnamed: 0)$)|\p{Ll}(Id|ID)$`)
	firstIDName   = regexp.MustCompile(`(?i)(^|[^\pL])(no|nr|number|code|key|#)\.?$`)
	startsAsValue = regexp.MustCompile(`^[^\pL\d]*\d`)
)

// reasonToIgnore says why a column is no input, or is empty if it is one.
func (s *survey) reasonToIgnore(p *profile) string {
	first := p.index == 0 || p.index == 1 && s.columns[0].sampled == 0
	switch {
	case p.flag == "--ignore":
		return "--ignore"
	case p.flag != "":
		return ""
	case p.Unused:
		return "not in @inputs"
	case p.Kind == table.Date:
		return "dates"
	case p.Name == "" && p.sampled == 0:
		return "empty"
	case s.table.Class >= 0 || p.Kind == table.Nominal && !idName.MatchString(p.Name) || !p.nearlyUnique() || !p.wordy() && !p.whole():
		return ""
	case first && s.table.Named && p.Name == "":
		return "row names"
	case idName.MatchString(p.Name):
		return "an ID"
	case p.sampled < fewRows:
		return ""
	case p.wordy() && !first && p.amountsWithUnits():
		return "" // refused later, since it may matter
	case p.wordy():
		return "an ID or free text"
	case first && (p.countsRows() || firstIDName.MatchString(p.Name) || !s.table.Named && p.longCodes()):
		return "an ID"
	}
	return ""
}

// countsRows reports whether the integers are 0, 1, 2... or 1, 2, 3..., each once.
func (p *profile) countsRows() bool {
	low, high := p.bounds()
	return (low == 0 || low == 1) && len(p.values) == p.sampled && high-low+1 == float64(p.sampled)
}

func (p *profile) longCodes() bool {
	low, _ := p.bounds()
	return low >= 10_000
}

var amountWithUnit = regexp.MustCompile(`^[-+]?[\d.,]+\s*[\pL°/²³]{1,8}$`)

func (p *profile) amountsWithUnits() bool { return p.allMatch(amountWithUnit) }

func (p *profile) allMatch(pattern *regexp.Regexp) bool {
	for spelling, v := range p.values {
		if v.kind == wordCell && !pattern.MatchString(spelling) {
			return false
		}
	}
	return true
}

// input types a column that feeds the network.
func (s *survey) input(p *profile) (Column, error) {
	asked := p.flag == "--nominal" || p.Kind == table.Nominal
	if p.flag == "--numeric" || p.sampled == 0 || !asked && (p.Kind == table.Numeric || p.words == 0) {
		return Column{Name: p.Name, Type: numeric, Role: roleInput}, nil
	}
	number := p.index + 1
	switch {
	case !asked && p.hasStrayWords():
		fault := notANumber(s.file, p.firstWordLine, p.index, p.Name, p.firstWord)
		fault.Remedy += fmt.Sprintf("; --nominal %d takes the column as categories", number)
		return Column{}, fault
	case p.overflow:
		return Column{}, s.fault(p, fmt.Sprintf("%s has more than the limit of %d categories", p.label(), maxCategories), fmt.Sprintf("leave it out with --ignore %d", number))
	case !asked && (len(p.values) > 20 || p.sampled >= fewRows && p.nearlyUnique()) && p.allMatch(startsAsValue):
		return Column{}, s.fault(p,
			fmt.Sprintf("%s has %d values such as %s, which look like dates or amounts with units", p.label(), len(p.values), table.Quote(p.firstWord)),
			fmt.Sprintf("make them plain numbers, leave them out with --ignore %d, or take them as categories with --nominal %[1]d", number))
	}
	return Column{p.Name, nominal, roleInput, p.categories()}, nil
}

// hasStrayWords tells a column of numbers with slips in it from categories such as 2, 4 and "more".
func (p *profile) hasStrayWords() bool {
	levels := p.distinct(numberCell)
	if p.words > p.numbers {
		return levels > 10 && levels > p.distinct(wordCell)
	}
	return levels > 10 || p.words < 5*p.distinct(wordCell) || 10*p.words < p.words+p.numbers
}

func notANumber(file string, line, index int, name, cell string) *Error {
	fault := &Error{File: file, Line: line, Column: index + 1,
		Cause:  table.Quote(cell) + " is not a number, in a column of numbers",
		Remedy: "correct it, or pass it to --missing if it marks a missing value"}
	if name != "" {
		fault.Cause += " (" + table.Quote(name) + ")"
	}
	return fault
}

// classRank orders the names that mark a class column, and is -1 for any other.
func classRank(name string) int {
	return slices.Index([]string{"class", "label", "target"}, strings.ToLower(name))
}

func (s *survey) fault(p *profile, cause, remedy string) *Error {
	return &Error{File: s.file, Column: p.index + 1, Cause: cause, Remedy: remedy}
}
