package api

import "io"

// ReadOptions say how to read a file where that cannot be inferred. The zero value infers everything.
// Each field is named after its flag, which docs/data.md describes. A column is given by its name, or by its number from 1.
type ReadOptions struct {
	Class      string   `json:"class,omitempty"`
	Ignore     []string `json:"ignore,omitempty"`
	Nominal    []string `json:"nominal,omitempty"`
	Numeric    []string `json:"numeric,omitempty"`
	Missing    []string `json:"missing,omitempty"`     // further cells that mark a missing value
	NotMissing []string `json:"not_missing,omitempty"` // cells such as NA that are categories, not missing values
	AllInputs  bool     `json:"all_inputs,omitempty"`  // no column is taken for an ID or a subject's name, and declared strings are plain categories

	Encoding  string `json:"encoding,omitempty"`
	Format    string `json:"format,omitempty"`    // csv, arff, keel, libsvm, fann, parquet or xlsx
	Sheet     string `json:"sheet,omitempty"`     // of a workbook, by name or by number from 1
	Separator string `json:"separator,omitempty"` // comma, semicolon, tab, space, or one character
	Header    string `json:"header,omitempty"`    // yes or no
	Decimal   string `json:"decimal,omitempty"`   // point or comma
	Dates     string `json:"dates,omitempty"`     // day-first or month-first
	Skip      int    `json:"skip,omitempty"`      // lines to pass over at the top

	Regress string `json:"regress,omitempty"` // the target of a regression, in place of Class
	Group   string `json:"group,omitempty"`   // rows with the same value in this column stay on one side of every split

	Stdin io.Reader `json:"-"` // the source "-"; os.Stdin if nil
}

// TypedColumn is one column of a table in memory. Set either Numbers or Categories, with a value for each row.
type TypedColumn struct {
	Name string
	// Numbers makes a numeric column. NaN is a missing value.
	Numbers []float64
	// Categories makes a nominal column. Every string is a category, even "NA", "" or "12".
	Categories []string
	// Missing, unless it is nil, has an entry for each row, which is true where the value is missing.
	Missing []bool
}

// Bundle describes a data set that is built in, and is loaded by its name.
type Bundle struct {
	Name       string `json:"name"`
	Rows       int    `json:"rows"`
	Attributes int    `json:"attributes"`
	Classes    int    `json:"classes"`
	Credit     string `json:"credit"`
	Licence    string `json:"licence"`
	Generated  bool   `json:"generated"` // trains on all its rows, and is not part of `bundled`
}
