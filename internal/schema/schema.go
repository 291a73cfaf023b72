// Package schema describes how the columns of a table become inputs and a class or a target. Model files store it.
package schema

import (
	"fmt"
	"math"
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
	// Seen has an entry for each column. It is nil in a model of format 1 or 2.
	Seen []Seen `json:"-"`
}

// Seen describes a column's cells in training, so that a later file can be checked against them, and read alike.
type Seen struct {
	// Low and High are the least and the greatest of a numeric column's values, less its origin.
	Low  float32 `json:"low,omitempty"`
	High float32 `json:"high,omitempty"`
	// Empty says that every cell was missing.
	Empty bool `json:"empty,omitempty"`
	// Signs lists the characters of its numbers that a plain number lacks, such as "$," or "%".
	Signs string `json:"signs,omitempty"`
	// DecimalComma says that a comma among the Signs stood before decimals.
	DecimalComma bool `json:"decimal_comma,omitempty"`
	// Clocks lists those that its times named: UTC, local time, or both.
	Clocks []string `json:"clocks,omitempty"`
	// Spellings maps other spellings to their categories.
	Spellings map[string]string `json:"spellings,omitempty"`
}

// SeenIn returns the entry of Seen for a column, and whether there is one.
func (s Schema) SeenIn(column int) (Seen, bool) {
	if s.Seen == nil {
		return Seen{}, false
	}
	return s.Seen[column], true
}

// LeastPrediction is the bound below which a regression does not predict, less the target's origin: 0, if the target was never negative.
func (s Schema) LeastPrediction() float32 {
	i := s.OutputColumn()
	zero := float32(0 - s.Columns[i].Origin)
	if seen, known := s.SeenIn(i); !known || !s.Regression() || seen.Low < zero {
		return float32(math.Inf(-1))
	}
	if float64(zero)+s.Columns[i].Origin < 0 {
		return math.Nextafter32(zero, 0)
	}
	return zero
}

// Column is one column of a file. A numeric input is one network input; a
// nominal one is one for each category. The class's categories are the class names.
type Column struct {
	Name       string   `json:"name"` // empty if the file gave none
	Type       string   `json:"type"` // numeric, nominal, date or text
	Role       string   `json:"role"` // input, class, target or ignored
	Categories []string `json:"categories,omitempty"`
	// Origin is subtracted from a number, or from a date's days since 1970, before it is rounded to float32.
	Origin float64 `json:"origin,omitempty"`
	// Unit may follow a number in its cell.
	Unit string `json:"unit,omitempty"`
	// Sentinels are numbers such as -999 that mark a missing value in this column alone.
	Sentinels []float64 `json:"sentinels,omitempty"`
	// Parts names the inputs that a date becomes, and DateOrder says whether its day or its month comes first, if that can be in doubt.
	Parts     []string `json:"parts,omitempty"`
	DateOrder string   `json:"date_order,omitempty"`
	// Unused marks an input that cannot change a prediction, and so may hold anything.
	Unused bool `json:"-"`
}

// The parts of a date.
const (
	Elapsed = "elapsed" // days since the origin
	Weekday = "weekday" // one input for each, from Monday
	Month   = "month"   // likewise, from January
	Hour    = "hour"    // hours since midnight
)

// PartWidths gives each part's number of inputs.
var PartWidths = map[string]int{Elapsed: 1, Weekday: 7, Month: 12, Hour: 1}

// Attribute is a number or a set of categories among the inputs: a column, or one part of a date.
type Attribute struct {
	Column       int    // its index in the schema
	Part         string // of a date
	First, Width int    // its inputs
	Nominal      bool   // they are one for each category
}

// Attributes lists the attributes in the order of the inputs.
func (s Schema) Attributes() (all []Attribute) {
	first := 0
	for i, c := range s.Columns {
		if !c.IsInput() {
			continue
		}
		if c.Type != api.TypeDate {
			all, first = append(all, Attribute{i, "", first, c.Width(), c.Type == api.TypeNominal}), first+c.Width()
		}
		for _, part := range c.Parts {
			width := PartWidths[part]
			all, first = append(all, Attribute{i, part, first, width, width > 1}), first+width
		}
	}
	return all
}

// OriginOf returns the number to subtract from a column with these sorted values: their median if they lie so
// far from 0 that float32 would spend its digits on the distance, and otherwise 0.
func OriginOf(sorted []float64) float64 {
	if sorted = slices.Compact(sorted); len(sorted) < 2 {
		return 0
	}
	const noise, exactUpTo = 1e-14, 1 << 24 // 0.30000000000000004 was meant to be 0.3
	outer, median := len(sorted)/20, sorted[len(sorted)/2]
	span, distance := sorted[len(sorted)-1-outer]-sorted[outer], math.Abs(median)
	rounded := slices.ContainsFunc(sorted, func(n float64) bool { return float64(float32(n)) != n })
	if rounded && span > noise*distance && distance < 1e30 && (distance > 1024*span || distance > max(16*span, exactUpTo)) {
		return median
	}
	return 0
}

// Width is the number of network inputs that the column becomes.
func (c Column) Width() int {
	switch {
	case c.Role != api.RoleInput:
		return 0
	case c.Type == api.TypeNominal:
		return len(c.Categories)
	case c.Type == api.TypeDate:
		width := 0
		for _, part := range c.Parts {
			width += PartWidths[part]
		}
		return width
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
func (s Schema) MissingNumbers() (numbers []float64) {
	for _, mark := range s.Missing {
		if value, reading := table.Point.Parse(mark); reading == table.Number {
			numbers = append(numbers, value)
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

// OutputOrigin is the origin of a regression's target, and otherwise 0.
func (s Schema) OutputOrigin() float64 { return s.Columns[s.OutputColumn()].Origin }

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
	if s.Seen != nil && len(s.Seen) != len(s.Columns) {
		return fmt.Sprintf("it has %d columns, and describes the cells of %d", len(s.Columns), len(s.Seen))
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
	case c.Type == api.TypeDate || c.Parts != nil:
		unknown := slices.ContainsFunc(c.Parts, func(part string) bool { return PartWidths[part] == 0 })
		if c.Type != api.TypeDate || !c.IsInput() || len(c.Parts) == 0 || c.Categories != nil || unknown {
			return fmt.Sprintf("has the type %s, the role %s and the parts %.20q", english.Quote(c.Type), c.Role, c.Parts)
		}
		return ""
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
		return &api.InputError{File: file, Cause: "no column is left as an input", Remedy: "give at least one column beside the class; --numeric or --nominal keeps one that looks like an ID"}
	case inputs > maxInputs:
		return &api.InputError{File: file, Cause: fmt.Sprintf("the columns make %d inputs, and the limit is %d", inputs, maxInputs), Remedy: "leave out those with many categories with --ignore"}
	case rows > table.MaxCells/inputs:
		return &api.InputError{File: file, Cause: fmt.Sprintf("%d rows of %d inputs are more than the limit of %d values", rows, inputs, table.MaxCells), Remedy: "use a sample of the rows, or leave out columns with --ignore"}
	}
	return nil
}

// IsSentinel compares as float32, since that is how the sentinels were found.
func (c *Column) IsSentinel(n float64) bool {
	return slices.ContainsFunc(c.Sentinels, func(mark float64) bool { return float32(mark) == float32(n) })
}
