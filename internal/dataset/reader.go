package dataset

import (
	"fmt"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
)

// Row.Class where a row has no class of the schema's.
const (
	NoClass     = -1 // the file has no class column, or the cell is missing
	UnseenClass = -2 // a label that the schema lacks
)

// Row is one encoded row. Its slices are reused by the next call to Next.
type Row struct {
	Line   int
	Inputs []float32 // not scaled; NaN is missing
	Class  int       // an index into the class names, NoClass or UnseenClass
	Kept   []string  // the cells of the columns to keep
}

// Reader encodes a file by a schema, one row at a time.
type Reader struct {
	KeptNames []string // the names of the columns to keep

	source  *source
	table   *table.Table
	inputs  []*field
	class   *field // nil if the file has no class column
	keep    []int
	missing []string
	row     Row
	// labelledOnly leaves the inputs of a row with no class unread.
	labelledOnly bool
}

// field joins a column of the schema to the cell that feeds it.
type field struct {
	Column
	index, cell int // in the schema, and in the file
	inputs      []float32
	categories  map[string]int
	integers    map[float64]int // those of the categories that are integers
	gaps        int
	unseen      int
	firstUnseen string
}

// newReader takes, for each column of the schema, its index in the table or -1.
func newReader(src *source, t *table.Table, schema Schema, cells []int) *Reader {
	r := &Reader{source: src, table: t, missing: schema.Missing, row: Row{Inputs: make([]float32, schema.Inputs())}}
	rest := r.row.Inputs
	for i, c := range schema.Columns {
		if c.Role == roleIgnored || cells[i] < 0 {
			continue
		}
		f := &field{Column: c, index: i, cell: cells[i], inputs: rest[:c.width()]}
		rest = rest[c.width():]
		if c.Type == nominal {
			f.categories, f.integers = indexCategories(c.Categories, t.Decimal)
		}
		if c.Role == roleClass {
			r.class = f
		} else {
			r.inputs = append(r.inputs, f)
		}
	}
	return r
}

func indexCategories(names []string, decimal table.Decimal) (bySpelling map[string]int, byValue map[float64]int) {
	bySpelling, byValue = map[string]int{}, map[float64]int{}
	for i, name := range names {
		bySpelling[name] = i
		if n, ok := integer(decimal, name); ok {
			byValue[n] = i
		}
	}
	return bySpelling, byValue
}

// Next returns the next row, or io.EOF.
func (r *Reader) Next() (Row, error) {
	cells, err := r.table.Next()
	if err != nil {
		return Row{}, err
	}
	r.row.Line, r.row.Class = r.table.Line(), NoClass
	if r.class != nil {
		r.row.Class = r.category(r.class, cells[r.class.cell])
	}
	if r.labelledOnly && r.row.Class == NoClass {
		return r.row, nil
	}
	for _, f := range r.inputs {
		if f.categories != nil {
			oneHot(f.inputs, r.category(f, cells[f.cell]))
		} else if f.inputs[0], err = r.number(f, cells[f.cell]); err != nil {
			return Row{}, err
		}
	}
	r.row.Kept = r.row.Kept[:0]
	for _, i := range r.keep {
		r.row.Kept = append(r.row.Kept, cells[i])
	}
	return r.row, nil
}

var gap = math.Float32frombits(0x7fc00000)

func oneHot(inputs []float32, category int) {
	if category >= 0 {
		clear(inputs)
		inputs[category] = 1
		return
	}
	for i := range inputs {
		inputs[i] = gap
	}
}

// category returns a cell's index among the categories, NoClass or UnseenClass.
func (r *Reader) category(f *field, cell string) int {
	if i, ok := f.categories[cell]; ok {
		return i
	}
	if table.IsGap(cell) || table.IsNumericGap(cell) || slices.Contains(r.missing, cell) {
		f.gaps++
		return NoClass
	}
	if n, ok := integer(r.table.Decimal, cell); ok {
		if i, ok := f.integers[n]; ok {
			return i
		}
	}
	if f.unseen++; f.unseen == 1 {
		f.firstUnseen = fmt.Sprintf("%s on line %d", table.Quote(cell), r.table.Line())
	}
	return UnseenClass
}

func (r *Reader) number(f *field, cell string) (float32, error) {
	n, reading := r.table.Decimal.Parse(cell)
	switch {
	case slices.Contains(r.missing, cell), reading == table.Word && (table.IsGap(cell) || table.IsNumericGap(cell)):
		f.gaps++
		return gap, nil
	case reading == table.Word:
		return 0, notANumber(r.source.label, r.table.Line(), f.cell, f.Name, cell)
	case reading == table.Ambiguous:
		return 0, r.table.Fault(f.cell+1, "the mark in "+table.Quote(cell)+" may stand before decimals or between thousands", "give --decimal comma or --decimal point")
	}
	raw, ok := toRaw(n)
	if !ok {
		return 0, r.table.Fault(f.cell+1, table.Quote(cell)+" is beyond the range of float32 (3.4e38)", "rescale the column, or pass the value to --missing")
	}
	return raw, nil
}

// toRaw rounds a number to float32, if it fits. Zero loses its sign, so that -0.0 and 0 are the same data.
func toRaw(n float64) (float32, bool) {
	const overflows = 0x1.ffffffp127 // the least that rounds to infinity
	if math.Abs(n) >= overflows {
		return 0, false
	}
	if raw := float32(n); raw != 0 {
		return raw, true
	}
	return 0, true
}
