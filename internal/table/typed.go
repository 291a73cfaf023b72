package table

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
)

// FromColumns makes a table of typed columns, which it does not copy. A row's line is its number from 1.
func FromColumns(ctx context.Context, name string, columns []api.TypedColumn) (*Table, error) {
	t := &Table{Name: name, Format: "memory", Class: -1, Decimal: Point, DeclaresGaps: true, typed: true}
	if len(columns) == 0 {
		return nil, t.Fault(0, "there are no columns", "give one for each input, and for the class or the target")
	}
	rows := len(columns[0].Numbers) + len(columns[0].Categories)
	for i, c := range columns {
		if err := t.addTypedColumn(c, rows); err != nil {
			return nil, err
		}
		t.Named = t.Named || t.Columns[i].Name != ""
	}
	cells := make([]string, len(columns))
	t.next = func() (_ []string, err error) {
		if t.line == rows {
			return nil, io.EOF
		}
		t.line++
		for i := 0; i < len(columns) && err == nil; i++ {
			cells[i], err = t.typedCell(&columns[i], i)
		}
		return cells, cmp.Or(context.Cause(ctx), err)
	}
	return t, t.CheckSize(rows, len(columns))
}

func (t *Table) addTypedColumn(c api.TypedColumn, rows int) error {
	number, kind, values := len(t.Columns)+1, Numeric, len(c.Numbers)+len(c.Categories)
	if c.Categories != nil {
		kind = Text
	}
	switch {
	case c.Numbers != nil && c.Categories != nil:
		return t.Fault(number, "the column has both Numbers and Categories", "set only one of them")
	case values != rows:
		return t.Fault(number, fmt.Sprintf("the column has %s, and the first has %d", english.Count(values, "value"), rows), "give every column a value for each row")
	case c.Missing != nil && len(c.Missing) != rows:
		return t.Fault(number, fmt.Sprintf("Missing has a length of %d, for %s", len(c.Missing), english.Count(rows, "row")), "give it an entry for each row, or leave it nil")
	}
	name, err := t.cleanText(number, c.Name)
	t.Columns = append(t.Columns, Column{Name: name, Kind: kind})
	return err
}

// typedCell spells a column's value in the current row. A number's spelling parses back to the same float64.
func (t *Table) typedCell(c *api.TypedColumn, index int) (string, error) {
	switch row := t.line - 1; {
	case c.Missing != nil && c.Missing[row], c.Numbers != nil && math.IsNaN(c.Numbers[row]):
		return Gap, nil
	case c.Numbers == nil:
		return t.cleanText(index+1, c.Categories[row])
	case c.Numbers[row] == math.Trunc(c.Numbers[row]) && math.Abs(c.Numbers[row]) < 1e21: // a class is named 1000000, not 1e+06
		return strconv.FormatFloat(c.Numbers[row], 'f', -1, 64), nil
	default:
		return strconv.FormatFloat(c.Numbers[row], 'g', -1, 64), nil
	}
}

// cleanText trims and normalises a name or a category as it would be in a file, so that both give the same model.
func (t *Table) cleanText(column int, text string) (string, error) {
	if !utf8.ValidString(text) || strings.Contains(text, Gap) {
		return "", t.Fault(column, english.Quote(text)+" is not valid text", "give UTF-8 with no NUL byte")
	}
	return norm.NFC.String(trim(text)), nil
}
