// Package schema describes how the columns of a table become inputs and a class or a target. Model files store it.
package schema

import (
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/table"
)

// maxInputs is a limit that docs/data.md lists.
const maxInputs = 100_000

// Schema lists a table's columns, and the values of --missing.
type Schema struct {
	Columns []Column `json:"columns"` // every column of the file, in its order
	Missing []string `json:"missing_marks,omitempty"`
}

// Column is one column of a file. A numeric input is one network input; a
// nominal one is one for each category. The class's categories are the class names.
type Column struct {
	Name       string   `json:"name"` // empty if the file gave none
	Type       string   `json:"type"` // numeric, nominal or text
	Role       string   `json:"role"` // input, class, target or ignored
	Categories []string `json:"categories,omitempty"`
}

// Width is the number of network inputs that the column becomes.
func (c Column) Width() int {
	switch {
	case c.Role != api.RoleInput:
		return 0
	case c.Type == api.TypeNominal:
		return len(c.Categories)
	}
	return 1
}

// Inputs is the number of network inputs.
func (s Schema) Inputs() int {
	inputs := 0
	for _, c := range s.Columns {
		inputs += c.Width()
	}
	return inputs
}

// ClassNames lists the classes in the order of the outputs. The schema must be valid.
func (s Schema) ClassNames() []string { return s.Columns[s.OutputColumn()].Categories }

// MissingNumbers gives those of the marks of a missing cell that are numbers.
func (s Schema) MissingNumbers() (numbers []float32) {
	for _, mark := range s.Missing {
		if value, reading := table.Point.Parse(mark); reading == table.Number {
			numbers = append(numbers, float32(value))
		}
	}
	return numbers
}

// Regression reports whether the schema, which must be valid, has a target and not a class.
func (s Schema) Regression() bool { return s.Columns[s.OutputColumn()].Role == api.RoleTarget }

// Outputs is the number of network outputs. The schema must be valid.
func (s Schema) Outputs() int { return max(1, len(s.ClassNames())) }

// OutputColumn is the index of the class or the target.
func (s Schema) OutputColumn() int { return slices.IndexFunc(s.Columns, Column.IsOutput) }

// IsOutput reports whether the column is the class or the target.
func (c Column) IsOutput() bool { return c.Role == api.RoleClass || c.Role == api.RoleTarget }

// IsInput reports whether the column feeds the network.
func (c Column) IsInput() bool { return c.Role == api.RoleInput }

// Validate checks a schema that came from outside, such as from a model file.
func (s Schema) Validate() error {
	if cause := s.flaw(); cause != "" {
		return &api.InputError{Cause: "the description of the columns is damaged: " + cause, Remedy: "train the model again"}
	}
	return nil
}

func (s Schema) flaw() string {
	classes := 0
	for i, c := range s.Columns {
		if flaw := c.flaw(); flaw != "" {
			return fmt.Sprintf("column %d %s", i+1, flaw)
		}
		if c.IsOutput() {
			classes++
		}
	}
	if classes != 1 {
		return "it has " + english.Count(classes, "class column")
	}
	if inputs := s.Inputs(); inputs < 1 || inputs > maxInputs {
		return "it has " + english.Count(inputs, "input")
	}
	return ""
}

func (c Column) flaw() string {
	switch {
	case c.Role == api.RoleIgnored:
		return ""
	case c.Role != api.RoleInput && !c.IsOutput():
		return "has the role " + english.Quote(c.Role)
	case c.Role != api.RoleClass && c.Type == api.TypeNumeric && len(c.Categories) == 0:
		return ""
	case c.Type != api.TypeNominal, c.Role == api.RoleTarget:
		return fmt.Sprintf("has the type %s, the role %s and %d categories", english.Quote(c.Type), c.Role, len(c.Categories))
	case len(c.Categories) == 0, len(c.Categories) > table.MaxCategories, c.Role == api.RoleClass && len(c.Categories) < 2:
		return fmt.Sprintf("has %d categories", len(c.Categories))
	}
	for i := 1; i < len(c.Categories); i++ {
		if c.Categories[i-1] >= c.Categories[i] {
			return "has categories that repeat or are out of order"
		}
	}
	return ""
}

// CheckSize refuses encoded data that has no input, or exceeds the limits.
func CheckSize(file string, rows, inputs int) error {
	switch {
	case inputs == 0:
		return &api.InputError{File: file, Cause: "no column is left as an input", Remedy: "give at least one column beside the class; --numeric or --nominal keeps one that looks like an ID or a date"}
	case inputs > maxInputs:
		return &api.InputError{File: file, Cause: fmt.Sprintf("the columns make %d inputs, and the limit is %d", inputs, maxInputs), Remedy: "leave out those with many categories with --ignore"}
	case rows > table.MaxCells/inputs:
		return &api.InputError{File: file, Cause: fmt.Sprintf("%d rows of %d inputs are more than the limit of %d values", rows, inputs, table.MaxCells), Remedy: "use a sample of the rows, or leave out columns with --ignore"}
	}
	return nil
}
