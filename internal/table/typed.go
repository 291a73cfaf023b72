package table

import (
	"context"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
)

// FromColumns makes a table of typed columns, which it does not copy. A row's line is its number from 1.
func FromColumns(ctx context.Context, name string, columns []api.TypedColumn) (*Table, error) {
	if len(columns) == 0 {
		return nil, &api.InputError{File: name, Cause: "there are no columns", Remedy: "give one for each input, and for the class or the target"}
	}
	rows := len(columns[0].Numbers) + len(columns[0].Categories)
	declared := make([]Column, len(columns))
	for i, c := range columns {
		if fault := checkTypedColumn(c, rows); fault != nil {
			fault.File, fault.Column = name, i+1
			return nil, fault
		}
		declared[i].Name, _ = CleanText(c.Name)
		if declared[i].Kind = Numeric; c.Categories != nil {
			declared[i].Kind = Text
		}
	}
	return NewColumnar(ctx, name, "memory", declared, rows, func(i int) ColumnReader { return readTypedColumn(columns[i], rows) })
}

func checkTypedColumn(c api.TypedColumn, rows int) *api.InputError {
	switch values := len(c.Numbers) + len(c.Categories); {
	case c.Numbers != nil && c.Categories != nil:
		return &api.InputError{Cause: "the column has both Numbers and Categories", Remedy: "set only one of them"}
	case values != rows:
		return &api.InputError{Cause: fmt.Sprintf("the column has %s, and the first has %d", english.Count(values, "value"), rows), Remedy: "give every column a value for each row"}
	case c.Missing != nil && len(c.Missing) != rows:
		return &api.InputError{Cause: fmt.Sprintf("Missing has a length of %d, for %s", len(c.Missing), english.Count(rows, "row")), Remedy: "give it an entry for each row, or leave it nil"}
	}
	notText := func(line int, text string) *api.InputError {
		return &api.InputError{Line: line, Cause: english.Quote(text) + " is not valid text", Remedy: "give UTF-8 with no NUL byte"}
	}
	if !isText(c.Name) {
		return notText(0, c.Name)
	}
	for row, category := range c.Categories {
		if !isText(category) && !RowSet(c.Missing).Has(row) {
			return notText(row+1, category)
		}
	}
	return nil
}

func readTypedColumn(c api.TypedColumn, rows int) ColumnReader {
	missing, first, batch := RowSet(c.Missing), 0, Batch{}
	batch.Cell = func(row int) string {
		if c.Numbers != nil {
			return SpellFloat(batch.Numbers[row], 64)
		} else if missing.Has(first + row) {
			return Gap
		}
		text, _ := CleanText(c.Categories[first+row])
		return text
	}
	return ColumnReader{Next: func() (Batch, error) {
		first += batch.Rows
		if batch.Rows = min(BatchRows, rows-first); c.Numbers != nil {
			batch.Numbers = append(batch.Numbers[:0], c.Numbers[first:][:batch.Rows]...)
		}
		for row := range batch.Numbers {
			if missing.Has(first + row) {
				batch.Numbers[row] = math.NaN()
			}
		}
		return batch, nil
	}}
}

func isText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, Gap) }

// CleanText trims and normalises a name or a category as it would be in a file of text, so that both give the same model.
func CleanText(text string) (clean string, valid bool) {
	if !isText(text) {
		return "", false
	}
	return norm.NFC.String(trim(text)), true
}
