package workbook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"slices"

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

// sheetText is a sheet as CSV.
type sheetText struct {
	name                  string
	text                  []byte
	firstWideRow, lastRow int // the first with two cells, and the last with any
}

// sheetAsCSV pads every row to the width of the widest, as a spreadsheet does when it saves CSV.
func (w *workbook) sheetAsCSV(sheet string) (sheetText, error) {
	var (
		unpadded bytes.Buffer
		rows     []writtenRow
	)
	s, width, writer := sheetText{name: sheet}, 0, csv.NewWriter(&unpadded)
	err := w.eachRow(sheet, func(number int, cells []string) error {
		if s.lastRow, width = number, max(width, len(cells)); s.firstWideRow == 0 && isWide(cells) {
			s.firstWideRow = number
		}
		size := unpadded.Len()
		for _, cell := range cells {
			size += len(cell)
		}
		if size+len(rows)*width > maxUnzipped { // one stored string can fill many cells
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
		return s, err
	}
	if len(rows) == 0 {
		return s, w.fault("the sheet "+english.Quote(sheet)+" is empty", "name another with --sheet")
	}
	size := unpadded.Len() + s.lastRow
	for _, row := range rows {
		size += width - row.cells
	}
	if err := w.checkMemory(size); err != nil {
		return s, err
	}
	text, commas, above := make([]byte, 0, size), slices.Repeat([]byte{','}, width), writtenRow{}
	for _, row := range rows {
		text = append(text, slices.Repeat([]byte{'\n'}, row.number-above.number-1)...)
		text = append(text, unpadded.Bytes()[above.end:row.end-1]...)
		text, above = append(append(text, commas[row.cells:]...), '\n'), row
	}
	s.text = text
	return s, nil
}

// isWide reports whether a row that eachRow gave has a cell beside its last.
func isWide(cells []string) bool {
	return slices.ContainsFunc(cells[:len(cells)-1], func(cell string) bool { return cell != "" })
}

func (w *workbook) checkMemory(bytes int) error {
	return memlimit.Check(float64(bytes), "reading "+english.FileName(w.name), "save the sheet as CSV")
}
