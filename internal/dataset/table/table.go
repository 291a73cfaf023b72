// Package table turns a data file into rows of text cells, whatever its format.
// It reads one row at a time, and leaves what the columns mean to its caller.
package table

import (
	"io"
)

// Limits on what is read. docs/data.md lists them.
const (
	MaxColumns = 100_000
	MaxCells   = 1 << 30
	maxLine    = 16 << 20
	maxText    = 16 << 30
)

// Options settle what a file leaves open. A zero value means "infer".
type Options struct {
	Encoding, Format, Separator, Header, Decimal string
	Skip                                         int
	// Expect names the columns that a known model was trained on, with its class at ExpectClass.
	Expect      []string
	ExpectClass int
}

// Kind is the type that a file declares for a column.
type Kind int

// The kinds. Delimited text declares none.
const (
	Undeclared Kind = iota
	Numeric
	Nominal
	Text
)

// Column is what a file says of one of its columns.
type Column struct {
	Name       string // empty if the file gives none
	Kind       Kind
	Categories []string // of a Nominal column
	Unused     bool     // the file declares it neither an input nor an output
}

// Table is an open file, positioned at its first row.
type Table struct {
	Format  string
	Columns []Column
	Named   bool // the file names its columns
	Class   int  // index of the column that the format makes the class, or -1
	Decimal Decimal
	Notes   []string // what was passed over

	lines *lines
	line  int // where the last row began
	next  func() ([]string, error)
}

// Open reads the start of a file, gzipped or not, and works out its form. The name is for messages.
func Open(name string, r io.Reader, o Options) (*Table, error) {
	lines, err := openLines(name, r, o.Encoding)
	if err != nil {
		return nil, err
	}
	t := &Table{Class: -1, lines: lines, Format: "csv", Named: true}
	t.next = func() ([]string, error) {
		l, err := lines.next()
		t.line = l.number
		if err != nil {
			return nil, err
		}
		cells := splitPlain(nil, l.text, ",")
		if t.Columns != nil && len(cells) != len(t.Columns) {
			return nil, t.Fault(0, "the row has another number of cells than the header", "mend it")
		}
		return cells, nil
	}
	names, err := t.Next()
	if err == io.EOF {
		return nil, t.Fault(0, "the file is empty", "give a file with data")
	}
	for _, name := range names {
		t.Columns = append(t.Columns, Column{Name: name})
	}
	return t, err
}

// Next returns a row with one cell for each column, valid until the next call, or io.EOF.
func (t *Table) Next() ([]string, error) { return t.next() }

// Line is the line on which the last row began.
func (t *Table) Line() int { return t.line }

// Fault describes a fault in the last row, at a column counted from 1 or at 0 for the whole row.
func (t *Table) Fault(column int, cause, remedy string) *Error {
	return &Error{File: t.lines.name, Line: t.line, Column: column, Cause: cause, Remedy: remedy}
}
