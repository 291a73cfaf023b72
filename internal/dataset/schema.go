package dataset

import (
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
	"github.com/gradsweep/gradsweep/internal/english"
)

// The types of a column.
const (
	numeric = "numeric"
	nominal = "nominal"
	text    = "text" // too varied to be categories; never encoded
)

// The roles of a column.
const (
	roleInput   = "input"
	roleClass   = "class"
	roleTarget  = "target" // what a regression has in place of a class
	roleIgnored = "ignored"
)

// Schema says how the columns of a file become inputs and a class.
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

// width is the number of network inputs that the column becomes.
func (c Column) width() int {
	switch {
	case c.Role != roleInput:
		return 0
	case c.Type == nominal:
		return len(c.Categories)
	}
	return 1
}

// Inputs is the number of network inputs.
func (s Schema) Inputs() int {
	inputs := 0
	for _, c := range s.Columns {
		inputs += c.width()
	}
	return inputs
}

// ClassNames lists the classes in the order of the outputs. The schema must be valid.
func (s Schema) ClassNames() []string { return s.Columns[s.class()].Categories }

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
func (s Schema) Regression() bool { return s.Columns[s.class()].Role == roleTarget }

// Outputs is the number of network outputs. The schema must be valid.
func (s Schema) Outputs() int { return max(1, len(s.ClassNames())) }

// class finds the class or the target.
func (s Schema) class() int { return slices.IndexFunc(s.Columns, Column.isOutput) }

func (c Column) isOutput() bool { return c.Role == roleClass || c.Role == roleTarget }

// IsInput reports whether the column feeds the network.
func (c Column) IsInput() bool { return c.Role == roleInput }

// Validate checks a schema that came from outside, such as from a model file.
func (s Schema) Validate() error {
	if cause := s.flaw(); cause != "" {
		return &Error{Cause: "the description of the columns is damaged: " + cause, Remedy: "train the model again"}
	}
	return nil
}

func (s Schema) flaw() string {
	classes := 0
	for i, c := range s.Columns {
		if flaw := c.flaw(); flaw != "" {
			return fmt.Sprintf("column %d %s", i+1, flaw)
		}
		if c.isOutput() {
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
	case c.Role == roleIgnored:
		return ""
	case c.Role != roleInput && !c.isOutput():
		return "has the role " + table.Quote(c.Role)
	case c.Role != roleClass && c.Type == numeric && len(c.Categories) == 0:
		return ""
	case c.Type != nominal, c.Role == roleTarget:
		return fmt.Sprintf("has the type %s, the role %s and %d categories", table.Quote(c.Type), c.Role, len(c.Categories))
	case len(c.Categories) == 0, len(c.Categories) > maxCategories, c.Role == roleClass && len(c.Categories) < 2:
		return fmt.Sprintf("has %d categories", len(c.Categories))
	}
	for i := 1; i < len(c.Categories); i++ {
		if c.Categories[i-1] >= c.Categories[i] {
			return "has categories that repeat or are out of order"
		}
	}
	return ""
}

// columnLabel names the column at an index in a sentence.
func columnLabel(index int, name string) string {
	if name == "" {
		return fmt.Sprint("column ", index+1)
	}
	return fmt.Sprintf("%s (column %d)", table.Quote(name), index+1)
}
