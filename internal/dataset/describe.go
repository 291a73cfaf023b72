package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gradsweep/gradsweep/internal/english"
)

// Description says how a data set was read.
type Description struct {
	Name       string `json:"name"`
	Format     string `json:"format"`
	Rows       int    `json:"rows"`
	Attributes int    `json:"attributes"` // columns before encoding, without the class and those ignored
	Inputs     int    `json:"inputs"`
	Classes    int    `json:"classes"` // 0 in a regression
	// ClassColumn and Ignored give a column as the flags take it: by name, or by number if it has none.
	ClassColumn string              `json:"class_column"`
	Ignored     []string            `json:"ignored"`
	Missing     int                 `json:"missing"`     // cells of the attributes
	Unlabelled  int                 `json:"unlabelled"`  // rows left out for having no class
	PassedOver  int                 `json:"passed_over"` // lines that are not data, and LIBSVM values that training lacks; Notes lists them
	TestRows    int                 `json:"test_rows"`   // those of Rows that came from a test file
	Columns     []ColumnDescription `json:"columns"`
	ClassCounts []ClassCount        `json:"class_counts"`
	Notes       []string            `json:"notes"` // whatever else was passed over or assumed
}

// ColumnDescription says how one column was read.
type ColumnDescription struct {
	Number int `json:"number"` // from 1
	Column
	Missing int    `json:"missing"`
	Reason  string `json:"reason,omitempty"` // why it is ignored
}

// ClassCount is the number of rows in a class.
type ClassCount struct {
	Class string `json:"class"`
	Rows  int    `json:"rows"`
}

// Describe says how the set was read.
func (s *Set) Describe() Description {
	d := Description{
		Name: s.Name, Format: s.format, Rows: len(s.Data.Labels), Inputs: s.Data.Inputs, Classes: len(s.ClassNames),
		Unlabelled: s.unlabelled, PassedOver: s.passedOver, TestRows: s.TestRows, Ignored: []string{}, ClassCounts: []ClassCount{}, Notes: append([]string{}, s.notes...),
	}
	for i, c := range s.Schema.Columns {
		d.Columns = append(d.Columns, ColumnDescription{i + 1, c, s.gaps[i], s.reasons[i]})
		handle := c.Name
		if handle == "" {
			handle = strconv.Itoa(i + 1)
		}
		switch c.Role {
		case roleInput:
			d.Attributes++
			d.Missing += s.gaps[i]
		case roleClass, roleTarget:
			d.ClassColumn = handle
		case roleIgnored:
			d.Ignored = append(d.Ignored, handle)
		}
	}
	for i, name := range s.ClassNames {
		d.ClassCounts = append(d.ClassCounts, ClassCount{name, s.ClassCounts[i]})
	}
	return d
}

// Line says in one line what was taken as the class, what was left out, and what was assumed.
func (d Description) Line() string {
	const mostListed = 6
	var output, role string
	var leftOut []string
	for _, c := range d.Columns {
		if label := columnLabel(c.Number-1, c.Name); c.isOutput() {
			output, role = label, c.Role
		} else if c.Role == roleIgnored {
			leftOut = append(leftOut, label+" ["+c.Reason+"]")
		}
	}
	if more := len(leftOut) - mostListed; more > 0 {
		leftOut = append(leftOut[:mostListed], english.Count(more, "more column"))
	}
	if d.Unlabelled > 0 {
		leftOut = append(leftOut, english.Count(d.Unlabelled, "row")+" with no "+role)
	}
	clauses := []string{"the " + role + " is " + output}
	if len(leftOut) > 0 {
		clauses = append(clauses, "left out "+strings.Join(leftOut, ", "))
	} else if d.PassedOver == 0 {
		clauses = append(clauses, "nothing left out")
	}
	name := d.Name
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		name = strconv.Quote(name)
	}
	figures := fmt.Sprintf("%s: %s, %s", name, english.Count(d.Rows, "row"), english.Count(d.Attributes, "attribute"))
	if role == roleClass {
		figures += fmt.Sprintf(", %d classes", d.Classes)
	}
	return strings.Join(slices.Concat([]string{figures}, clauses, d.Notes), "; ")
}
