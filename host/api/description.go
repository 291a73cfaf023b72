package api

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
)

// The values of a [Column]'s Type.
const (
	TypeNumeric = "numeric"
	TypeNominal = "nominal"
	TypeDate    = "date" // dates, times of day, or both
	TypeText    = "text" // too varied to be categories; never encoded
)

// The values of a [Column]'s Role.
const (
	RoleInput   = "input"
	RoleClass   = "class"
	RoleTarget  = "target" // what a regression has in place of a class
	RoleIgnored = "ignored"
)

// Description says how data was read.
type Description struct {
	Name       string `json:"name"`
	Format     string `json:"format"`
	Rows       int    `json:"rows"`
	Attributes int    `json:"attributes"` // columns before encoding, without the class and those ignored
	Inputs     int    `json:"inputs"`
	Classes    int    `json:"classes"` // 0 in a regression, whose ClassColumn is its target
	// ClassColumn and Ignored give a column as the flags take it: by name, or by number if it has none.
	ClassColumn string       `json:"class_column"`
	Ignored     []string     `json:"ignored"`
	Missing     int          `json:"missing"`     // cells of the attributes
	Unlabelled  int          `json:"unlabelled"`  // rows left out for having no class
	PassedOver  int          `json:"passed_over"` // lines that are not data, and LIBSVM values that training lacks; Notes lists them
	TestRows    int          `json:"test_rows"`   // those of Rows that came from a test file
	Columns     []Column     `json:"columns"`
	ClassCounts []ClassCount `json:"class_counts"`
	Notes       []string     `json:"notes"` // whatever else was passed over or assumed
}

// Column says how one column of a file was read.
type Column struct {
	Number     int      `json:"number"` // from 1
	Name       string   `json:"name"`   // empty if the file gave none
	Type       string   `json:"type"`   // numeric, nominal, date or text
	Role       string   `json:"role"`   // input, class, target or ignored
	Categories []string `json:"categories,omitempty"`
	Missing    int      `json:"missing"`
	Reason     string   `json:"reason,omitempty"` // why it is ignored
}

// ClassCount is the number of rows in a class.
type ClassCount struct {
	Class string `json:"class"`
	Rows  int    `json:"rows"`
}

// Line says in one line what was taken as the class, what was left out, and what was assumed.
func (d Description) Line() string {
	const mostListed = 6
	var output, role string
	var leftOut []string
	for _, c := range d.Columns {
		if label := english.Column(c.Number-1, c.Name); c.Role == RoleClass || c.Role == RoleTarget {
			output, role = label, c.Role
		} else if c.Role == RoleIgnored {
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
	figures := fmt.Sprintf("%s: %s, %s", english.FileName(d.Name), english.Count(d.Rows, "row"), english.Count(d.Attributes, "attribute"))
	if role == RoleClass {
		figures += fmt.Sprintf(", %d classes", d.Classes)
	}
	return strings.Join(slices.Concat([]string{figures}, clauses, d.Notes), "; ")
}
