package parquet

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/gradsweep/gradsweep/internal/table"
)

// columnReader cuts a column's pages into batches.
type columnReader struct {
	*column
	groups   []rowGroup // from the one being read
	pages    parquet.Pages
	rowsLeft int64 // in the row group, after this page
	memory   *pageMemory
	held     int64 // this column's part of it

	page       parquet.Page
	values     encoding.Values // those that are not null, or else their places in the dictionary
	dictionary *dictionary     // the row group's, once a page has used it
	row, value int             // the next ones in the page

	first   int     // the index in values of the batch's first
	places  []int32 // if the page has nulls, each row's index in values, or -1
	numbers []float64
}

// dictionary holds a row group's different values, so that each is converted once.
type dictionary struct {
	values  encoding.Values
	numbers []float64
	cells   []string // spelt when they are first needed
}

// gaps stands for a column that is not read, because it is nested or has no type.
func gaps() table.ColumnReader {
	one := table.Batch{Rows: 1, Numbers: []float64{math.NaN()}, Cell: func(int) string { return table.Gap }}
	return table.ColumnReader{Next: func() (table.Batch, error) { return one, nil }}
}

func (r *columnReader) next() (batch table.Batch, err error) {
	if r.pages != nil && r.rowsLeft == 0 && r.row == int(r.page.NumValues()) {
		r.close()
		r.groups = r.groups[1:]
	}
	defer explain(&err, r.groups[0].Name)
	for r.page == nil || r.row == int(r.page.NumValues()) {
		if err := r.nextPage(); err != nil {
			return batch, err
		}
	}
	rows := min(table.BatchRows, int(r.page.NumValues())-r.row)
	r.first, r.places = r.value, r.places[:0]
	if r.page.NumNulls() == 0 {
		r.value += rows
	} else {
		for _, defined := range r.page.DefinitionLevels()[r.row:][:rows] {
			if defined == 1 {
				r.places, r.value = append(r.places, int32(r.value)), r.value+1
			} else {
				r.places = append(r.places, -1)
			}
		}
	}
	if r.row += rows; r.value > count(&r.values) {
		return batch, fmt.Errorf("a page of column %q has too few values", r.Name)
	}
	if r.convert != nil {
		r.convertBatch(rows)
	}
	return table.Batch{Rows: rows, Numbers: r.numbers, Cell: r.cell}, nil
}

func (r *columnReader) nextPage() (err error) {
	if r.pages == nil {
		group := r.groups[0]
		if r.held, err = group.checkPages(r.leaf); err != nil {
			return err
		}
		if err := r.memory.take(r.held, group.Name); err != nil {
			return err
		}
		r.pages, r.rowsLeft = group.ColumnChunks()[r.leaf].Pages(), group.NumRows()
	}
	parquet.Release(r.page)
	if r.page, err = r.pages.ReadPage(); err == io.EOF {
		return errRowCount
	} else if err != nil {
		return err
	}
	r.values, r.row, r.value = r.page.Data(), 0, 0
	if r.rowsLeft -= r.page.NumValues(); r.rowsLeft < 0 {
		return errRowCount
	}
	if stored := r.page.Dictionary(); stored != nil && r.dictionary == nil {
		r.dictionary = &dictionary{values: stored.Page().Data()}
		if stored.Len() > count(&r.dictionary.values) {
			return errors.New("the dictionary has too few values")
		}
		if r.convert != nil {
			r.dictionary.numbers = make([]float64, stored.Len())
			r.convert(r.dictionary.numbers, &r.dictionary.values, 0)
		}
	}
	return nil
}

// close hands the row group's buffers back to the library.
func (r *columnReader) close() {
	parquet.Release(r.page)
	r.pages.Close()
	r.memory.held -= r.held
	r.page, r.pages, r.dictionary = nil, nil, nil
}

// convertBatch fills numbers.
func (r *columnReader) convertBatch(rows int) {
	const spare = 8 // buffers of exactly 8 KiB would all compete for the same sets of the processor's cache
	r.numbers = slices.Grow(r.numbers[:0], rows+spare)[:rows]
	present := r.numbers[:r.value-r.first]
	if r.page.Dictionary() == nil {
		r.convert(present, &r.values, r.first)
	} else {
		known := r.dictionary.numbers
		for i, place := range r.values.Int32()[r.first:][:len(present)] {
			present[i] = known[place]
		}
	}
	for row, place := range slices.Backward(r.places) {
		if place < 0 {
			r.numbers[row] = math.NaN()
		} else {
			r.numbers[row] = present[int(place)-r.first]
		}
	}
}

func (r *columnReader) cell(row int) string {
	i := r.first + row
	if len(r.places) > 0 {
		if i = int(r.places[row]); i < 0 {
			return table.Gap
		}
	}
	if r.page.Dictionary() == nil {
		return r.spell(&r.values, i)
	}
	d, place := r.dictionary, int(r.values.Int32()[i])
	if place >= len(d.cells) {
		d.cells = append(d.cells, make([]string, place+1-len(d.cells))...)
	}
	if d.cells[place] == "" {
		d.cells[place] = r.spell(&d.values, place)
	}
	return d.cells[place]
}

// count is the most values that there are bytes for.
func count(values *encoding.Values) int {
	data, offsets := values.Data()
	switch values.Kind() {
	case encoding.Boolean:
		return 8 * len(data)
	case encoding.Int32, encoding.Float:
		return len(data) / 4
	case encoding.Int64, encoding.Double:
		return len(data) / 8
	case encoding.Int96:
		return len(data) / 12
	case encoding.FixedLenByteArray:
		_, size := values.FixedLenByteArray()
		return len(data) / size
	}
	return max(len(offsets)-1, 0)
}
