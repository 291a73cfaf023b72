// Package dataset takes a data file to the trials that networks train on.
//
// A file is read twice. The first pass profiles its columns and infers a
// Schema; the second encodes the rows by that schema, through the same Reader
// that serves test files and predictions. docs/data.md gives the rules.
package dataset

import "github.com/gradsweep/gradsweep/internal/dataset/table"

// Error is a fault in the user's data or options, with its place, cause and remedy.
type Error = table.Error

// Limits on what is encoded, beside those of package table. docs/data.md lists them.
const (
	maxInputs     = 100_000
	maxCategories = 10_000 // in one column, the class included
)
