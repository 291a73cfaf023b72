// Package parquet reads Parquet files as tables of typed columns, a page at a time. docs/formats.md gives the rules.
package parquet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/table"
)

// footers is what the footers of a table's files say of it.
type footers struct {
	name    string
	columns []column
	groups  []rowGroup
	rows    int
}

// column is a column at the top of the schema.
type column struct {
	table.Column
	leaf     int // its index among a row group's chunks
	declared string
	valueType
}

type rowGroup struct {
	table.File
	parquet.RowGroup
	file  *parquet.File
	index int // in the file
}

// Open reads the footers of a table's parts, which must have the same columns.
func Open(name string, parts ...table.File) (table.Opener, error) {
	f := &footers{name: name}
	for _, part := range parts {
		if err := f.add(part); err != nil {
			return nil, err
		}
	}
	return f.table, nil
}

func (f *footers) add(part table.File) (err error) {
	defer explain(&err, part.Name)
	file, err := parquet.OpenFile(part.Content, part.Content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), boundedCodecs)
	if err != nil {
		return err
	}
	columns := columnsOf(file)
	if len(columns) == 0 {
		return &api.InputError{File: part.Name, Cause: "the file has no columns", Remedy: "give a table with a column for each input"}
	}
	if f.columns == nil {
		f.columns = columns
	} else if !slices.EqualFunc(f.columns, columns, func(a, b column) bool { return a.declared == b.declared && a.leaf == b.leaf }) {
		return &api.InputError{File: part.Name, Cause: "its columns or their types differ from those of the folder's first part", Remedy: "write the table again, into an empty folder"}
	}
	rows := int64(0)
	for i, group := range file.RowGroups() {
		if group.NumRows() < 0 || group.NumRows() > file.NumRows()-rows {
			return errRowCount
		}
		if rows += group.NumRows(); group.NumRows() > 0 {
			f.groups = append(f.groups, rowGroup{part, group, file, i})
		}
	}
	if rows != file.NumRows() || rows > 1<<40 {
		return errRowCount
	}
	f.rows += int(rows)
	return nil
}

var errRowCount = errors.New("its counts of rows disagree")

// columnsOf lists a file's columns, with pandas' index first, as pandas shows it and writes it in CSV.
func columnsOf(file *parquet.File) []column {
	var index, others []column
	notes := readWriterNotes(file)
	for _, c := range file.Root().Columns() {
		made := column{leaf: c.Index(), valueType: typeOf(c, notes.zones[c.Name()]), declared: c.Name()}
		if made.kind != table.Nested {
			made.declared += " " + c.Type().String()
		}
		if made.convert != nil && notes.categorical[c.Name()] {
			made.kind, made.convert = table.Text, nil
		}
		made.Name, _ = table.CleanText(c.Name())
		made.Kind, made.Unused = made.kind, slices.Contains(notes.index, any(c.Name()))
		if !made.Unused {
			others = append(others, made)
			continue
		}
		if unnamedIndex.MatchString(made.Name) {
			made.Name = ""
		}
		index = append(index, made)
	}
	return append(index, others...)
}

// table starts a pass over the rows.
func (f *footers) table(ctx context.Context, o table.Options) (*table.Table, error) {
	columns := make([]table.Column, len(f.columns))
	for i, c := range f.columns {
		columns[i] = c.Column
	}
	memory := &pageMemory{}
	t, err := table.NewColumnar(ctx, f.name, "parquet", columns, f.rows, func(i int) table.ColumnReader {
		if f.columns[i].spell == nil {
			return gaps()
		}
		r := &columnReader{column: &f.columns[i], groups: f.groups, memory: memory}
		return table.ColumnReader{Next: r.next, Release: r.close}
	})
	t.Named = t.Named && o.Header != "no"
	return t, cmp.Or(o.Check(), err)
}

// explain turns the library's error, or its panic, into a refusal. It must be deferred.
func explain(err *error, file string) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
	if *err != nil && !errors.Is(*err, badinput.Err) {
		*err = &api.InputError{File: file,
			Cause:  "the Parquet file is cut short, damaged or in a form that cannot be read (" + english.Printable(fmt.Sprintf("%.200v", *err)) + ")",
			Remedy: "download or write it again, unencrypted, with snappy, zstd or gzip"}
	}
}
