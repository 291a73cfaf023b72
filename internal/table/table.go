// Package table turns a data file of any format, or typed columns, into rows of text cells. It says which cells are
// numbers, which are missing, and which spell the same value. What the columns are for is left to its caller.
package table

import (
	"context"
	"fmt"
	"io"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/memlimit"
)

// Limits on what is read. docs/data.md lists them.
const (
	maxColumns    = 100_000
	MaxCells      = 1 << 30
	maxLine       = 16 << 20
	maxText       = 16 << 30
	MaxCategories = 10_000 // in one column, the class included
)

// Kind is the type that a file declares for a column.
type Kind int

// The kinds. Delimited text declares none.
const (
	Undeclared Kind = iota
	Numeric
	Nominal // categories that the file lists
	Text    // strings, none of which is a number or a mark of a missing cell
	Date
	Nested // lists or records, which are not read: every cell is Gap
)

// Column is what a file says of one of its columns.
type Column struct {
	Name       string // empty if the file gives none
	Kind       Kind
	Categories []string // of a Nominal column
	Unused     bool     // the file declares it neither an input nor an output, or it is pandas' index
}

// Table is an open file or a list of typed columns, positioned at its first row.
type Table struct {
	Name    string // for messages
	Format  string
	Columns []Column
	Named   bool // the names come from the file, and are not made up
	Class   int  // index of the column that the format makes the class, or -1
	Decimal Decimal
	Notes   []string // what was assumed about the file's form
	// Sparse says that rows list only some of their cells, and that the others are "0".
	Sparse bool
	// DeclaresGaps says that the format has its own mark for a missing value, which comes as Gap.
	DeclaresGaps bool

	// Next returns a row with one cell for each column, valid until the next call, or io.EOF.
	Next    func() ([]string, error)
	Line    int   // where the last row began
	Present []int // in a Sparse table, the cells that the last row gave

	head     [][]string // the first rows of delimited text
	columnar *columnar  // of typed columns, in which Gap is the only missing cell
	lines    *lines
	restart  func() error // goes back to the first line; nil for a stream
	skipped  []skipped
	marks    markEvidence
}

// Opener starts a pass over a table.
type Opener func(context.Context, Options) (*Table, error)

// File is a file that can be read in any order.
type File struct {
	Name    string // for messages
	Content *io.SectionReader
}

// Open reads the start of a file, gzipped or not, and works out its form. The name is for messages.
// A LIBSVM file states no width, so it needs Options.Expect or a reader that can seek.
func Open(ctx context.Context, name string, r io.Reader, o Options) (_ *Table, err error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	t := &Table{Name: name, Format: o.Format, Class: -1, Decimal: Point}
	if seeker, ok := r.(io.Seeker); ok {
		if start, err := seeker.Seek(0, io.SeekCurrent); err == nil {
			t.restart = func() (err error) {
				if _, err = seeker.Seek(start, io.SeekStart); err == nil {
					t.lines, err = openLines(ctx, name, r, o)
				}
				return err
			}
		}
	}
	if t.lines, err = openLines(ctx, name, r, o); err != nil {
		return nil, err
	}
	t.skip(skippedByFlag, line{number: 1}, o.Skip)
	if t.Format == "" {
		if t.Format, err = t.guessFormat(o); err != nil {
			return nil, err
		}
	}
	switch t.Format {
	case "arff", "keel":
		err = t.openARFF()
	case "libsvm":
		err = t.openLIBSVM(o)
	case "fann":
		err = t.openFANN()
	case "parquet", "xlsx":
		err = t.Fault(0, "the file is text, and not "+t.Format, "leave out --format")
	default:
		err = t.openDelimited(o)
	}
	if err != nil {
		return nil, err
	}
	if o.Decimal != "" {
		t.Decimal, t.marks = decimals[o.Decimal], markEvidence{}
	}
	return t, nil
}

func (t *Table) guessFormat(o Options) (string, error) {
	switch head := t.lines.ahead; {
	case o.Separator != "":
		return "csv", nil
	case looksLikeARFF(head):
		return "arff", nil
	case looksLikeLIBSVM(head):
		return "libsvm", nil
	}
	if isFANN, err := t.looksLikeFANN(); isFANN || err != nil {
		return "fann", err
	}
	return "csv", nil
}

// Head returns a column's cells in the first rows of delimited text or of a columnar table, without reading on. Other formats give none.
func (t *Table) Head(column int) (cells []string) {
	if t.columnar != nil {
		return t.columnar.head(column)
	}
	for _, row := range t.head {
		cells = append(cells, row[column])
	}
	return cells
}

// Fault describes a fault in the last row, at a column counted from 1 or at 0 for the whole row.
func (t *Table) Fault(column int, cause, remedy string) *api.InputError {
	return &api.InputError{File: t.Name, Line: t.Line, Column: column, Cause: cause, Remedy: remedy}
}

// Changed describes a file that differs between two passes over it.
func (t *Table) Changed() *api.InputError {
	return &api.InputError{File: t.Name, Cause: "the file changed while it was being read", Remedy: "try again once it is complete"}
}

// NestedColumn describes a column of the kind Nested, where values are needed.
func (t *Table) NestedColumn(index int) *api.InputError {
	return &api.InputError{File: t.Name, Column: index + 1,
		Cause:  english.Column(index, t.Columns[index].Name) + " is nested: it holds lists, maps or records",
		Remedy: "give each of its values a column of its own"}
}

// CheckSize returns an error, placed at the last row, if a table of this size exceeds the limits.
func (t *Table) CheckSize(rows, columns int) error {
	switch {
	case columns > maxColumns:
		return t.Fault(0, fmt.Sprintf("the table has %d columns, and the limit is %d", columns, maxColumns), "select or hash the features down to fewer")
	case rows > MaxCells/max(columns, 1):
		return t.Fault(0, fmt.Sprintf("%d rows of %d columns are more than the limit of %d cells", rows, columns, MaxCells), "use a sample of the rows")
	}
	return nil
}

// CheckMemory returns an error if the process has no room for so many more bytes. what names the things that need them.
func (t *Table) CheckMemory(bytes int, what string) error {
	const negligible, forTheRuntime = 8 << 20, 16 << 20
	if bytes < negligible {
		return nil
	}
	return memlimit.Check(float64(bytes+bytes/8+forTheRuntime), "reading "+what+" from "+english.FileName(t.Name), "use a sample of the rows, or fewer columns")
}

// nextLine moves to the next line, which starts a row or a declaration.
func (t *Table) nextLine() (line, error) {
	l, err := t.lines.next()
	if err == nil {
		t.Line = l.number
	}
	return l, err
}

// nextDataLine is nextLine where a blank line could be a lost row, and so is counted.
func (t *Table) nextDataLine() (line, error) {
	l, err := t.nextLine()
	if l.blanksAbove > 0 {
		t.skip(emptyRow, line{number: l.number - l.blanksAbove}, l.blanksAbove)
	}
	return l, err
}
