package host

import "github.com/gradsweep/gradsweep/internal/dataset"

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

	line string
}

// Column says how one column of a file was read.
type Column struct {
	Number     int      `json:"number"` // from 1
	Name       string   `json:"name"`   // empty if the file gave none
	Type       string   `json:"type"`   // numeric, nominal or text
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

// Describe says how the data was read.
func (d *Data) Describe() Description {
	from := d.set.Describe()
	description := Description{
		Name: from.Name, Format: from.Format, Rows: from.Rows, Attributes: from.Attributes, Inputs: from.Inputs, Classes: from.Classes,
		ClassColumn: from.ClassColumn, Ignored: from.Ignored, Missing: from.Missing, Unlabelled: from.Unlabelled,
		PassedOver: from.PassedOver, TestRows: from.TestRows, Notes: from.Notes, line: from.Line(),
	}
	for _, c := range from.Columns {
		description.Columns = append(description.Columns, Column{c.Number, c.Name, c.Type, c.Role, c.Categories, c.Missing, c.Reason})
	}
	for _, count := range from.ClassCounts {
		description.ClassCounts = append(description.ClassCounts, ClassCount(count))
	}
	return description
}

// Line says in one line what was taken as the class, what was left out, and what was assumed.
func (d Description) Line() string { return d.line }

// Bundle describes a data set that [Load] knows by name.
type Bundle struct {
	Name       string `json:"name"`
	Rows       int    `json:"rows"`
	Attributes int    `json:"attributes"`
	Classes    int    `json:"classes"`
	Credit     string `json:"credit"`
	Licence    string `json:"licence"`
	Generated  bool   `json:"generated"` // trains on all its rows, and is not part of `bundled`
}

// Bundled lists the data sets that [Load] knows by name.
func Bundled() []Bundle {
	var bundles []Bundle
	for _, b := range dataset.Bundled() {
		bundles = append(bundles, Bundle(b))
	}
	return bundles
}
