package workbook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/memlimit"
)

// eachRow hands take the rows that are not empty, without the empty cells at their ends, until it returns an error or io.EOF.
func (w *workbook) eachRow(sheet string, take func(number int, cells []string) error) error {
	rows, err := w.Rows(sheet)
	if err != nil {
		return err
	}
	defer rows.Close()
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns()
		if err != nil || w.ctx.Err() != nil {
			return cmp.Or(err, context.Cause(w.ctx))
		}
		width := 0
		for i, cell := range cells {
			if cells[i] = w.value(cell); cells[i] != "" {
				width = i + 1
			}
		}
		if width == 0 {
			continue
		}
		if err := take(number, cells[:width]); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
	return rows.Error()
}

// writtenRow is a row whose text has been written, but not padded.
type writtenRow struct{ number, cells, end int }

// columnUse counts a column's cells that are not empty.
type columnUse struct{ cells, lastRow int }

// sheetAsCSV pads every row to the width of the widest, as a spreadsheet does when it saves CSV.
func (w *workbook) sheetAsCSV(sheet string) ([]byte, error) {
	var (
		unpadded bytes.Buffer
		rows     []writtenRow
		columns  []columnUse
	)
	writer := csv.NewWriter(&unpadded)
	err := w.eachRow(sheet, func(number int, cells []string) error {
		columns = append(columns, make([]columnUse, max(len(cells)-len(columns), 0))...)
		size := unpadded.Len()
		for i, cell := range cells {
			if size += len(cell); cell != "" {
				columns[i] = columnUse{columns[i].cells + 1, number}
			}
		}
		if size+len(rows)*len(columns) > maxUnzipped { // one stored string can fill many cells
			return w.tooLarge()
		}
		if size > unpadded.Cap() && size > 8<<20 {
			if err := w.checkMemory(2 * size); err != nil {
				return err
			}
		}
		writer.Write(cells) // a buffer takes every write
		writer.Flush()
		rows = append(rows, writtenRow{number, len(cells), unpadded.Len()})
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, w.fault("the sheet "+english.Quote(sheet)+" is empty", "name another with --sheet")
	}
	lastRow := rows[len(rows)-1].number
	size := unpadded.Len() + lastRow
	for _, row := range rows {
		size += len(columns) - row.cells
	}
	if err := cmp.Or(w.checkFormulas(sheet, columns, lastRow), w.checkMemory(size)); err != nil {
		return nil, err
	}
	text, commas, above := make([]byte, 0, size), slices.Repeat([]byte{','}, len(columns)), writtenRow{}
	for _, row := range rows {
		text = append(text, slices.Repeat([]byte{'\n'}, row.number-above.number-1)...)
		text = append(text, unpadded.Bytes()[above.end:row.end-1]...)
		text, above = append(append(text, commas[row.cells:]...), '\n'), row
	}
	return text, nil
}

func (w *workbook) checkMemory(bytes int) error {
	return memlimit.Check(float64(bytes), "reading "+english.FileName(w.name), "save the sheet as CSV")
}

// checkFormulas refuses a column of formulas that were never calculated, as openpyxl leaves them, since it would seem empty.
// Asking for a formula makes the library parse the whole sheet, so only a column with little more than its name is checked.
func (w *workbook) checkFormulas(sheet string, columns []columnUse, lastRow int) error {
	const headings = 3 // a title, a name and a unit
	for i, use := range columns {
		if use.cells == 0 || use.cells > headings || use.lastRow == lastRow {
			continue
		}
		cell, err := excelize.CoordinatesToCellName(i+1, use.lastRow+1)
		if err != nil {
			return err
		}
		formula, err := w.GetCellFormula(sheet, cell)
		if err != nil {
			return err
		}
		// The type of a formula whose stored result is text, even empty text, is CellTypeFormula.
		if kind, _ := w.GetCellType(sheet, cell); formula != "" && kind != excelize.CellTypeFormula {
			fault := w.fault("the formula in "+cell+" has no stored result", "open the workbook in a spreadsheet program and save it, so that its formulas are calculated")
			fault.Line, fault.Column = use.lastRow+1, i+1
			return fault
		}
	}
	return nil
}
