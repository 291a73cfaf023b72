package dataset

import (
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/table"
)

// The values of Row.Class that are not among the schema's classes.
const (
	NoClass     = -1 // the file has no class column, or the cell is missing
	UnseenClass = -2 // a label that the schema lacks
)

// Row is one encoded row. Its slices are reused by the next call to Next.
type Row struct {
	Line   int
	Inputs []float32 // not scaled; NaN is missing
	Class  int       // an index into the class names, NoClass or UnseenClass
	Target float32   // of a regression, whose Class is 0 if it is there
	Kept   []string  // the cells of the columns to keep
}

// Reader encodes a file by a schema, one row at a time.
type Reader struct {
	KeptNames []string // the names of the columns to keep

	table         *table.Table
	inputs        []*field
	byCell        []*field // the field that each cell feeds, or nil
	sparse        bool     // the table omits cells, and their inputs stay 0
	class         *field   // nil if the file has no class column
	cellOf        []int    // for each column of the schema, its index in the file or -1
	keep          []int
	missing       *table.MissingRule
	marks         []string // of --missing
	markSpellings *table.Spellings
	cells         []string // of the current row
	row           Row

	training        bool     // the rows are those from which the schema was inferred
	earlierRules    bool     // as in table.Options
	ownMarks        []string // the marks that were given for this file alone
	headerIsGuessed bool     // the first row was taken as a header, though its names are not used
}

// field joins a column of the schema to the cell that feeds it.
type field struct {
	schema.Column
	index, cell   int // in the schema, and in the file
	offset, width int // of its network inputs
	seen          schema.Seen
	// perCent says whether its numbers have a per cent sign, if perCentKnown.
	perCent, perCentKnown bool
	numbers               *table.Cursor // if the table gives its numbers, and not their cells
	categories            *table.Spellings
	gaps                  int
	unseen                occurrences // values that training never saw
	respelt               occurrences // values taken for another spelling of a known one
}

// newReader takes, for each column of the schema, its index in the table or -1.
func newReader(t *table.Table, s schema.Schema, cells []int, o table.Options) *Reader {
	r := &Reader{
		table: t, cellOf: cells, byCell: make([]*field, len(t.Columns)), row: Row{Inputs: make([]float32, s.Inputs())},
		missing: t.MissingRule(s.Missing, o.NotMissing), earlierRules: o.EarlierRules, marks: slices.Compact(slices.Sorted(slices.Values(s.Missing))),
	}
	r.markSpellings = table.NewSpellings(r.marks, nil, t.Decimal)
	offset := 0
	for i, c := range s.Columns {
		if c.Role == api.RoleIgnored || cells[i] < 0 {
			continue
		}
		f := &field{Column: c, index: i, cell: cells[i], offset: offset, width: c.Width()}
		f.seen, f.perCentKnown = s.SeenIn(i)
		f.perCent = strings.ContainsAny(f.seen.Signs, "%％")
		offset += c.Width()
		if c.Type == api.TypeNominal {
			f.categories = table.NewSpellings(c.Categories, f.seen.Spellings, t.Decimal)
		}
		r.byCell[f.cell] = f
		if c.IsOutput() {
			r.class = f
		} else {
			r.inputs = append(r.inputs, f)
		}
	}
	r.sparse = t.Sparse && !slices.ContainsFunc(r.inputs, func(f *field) bool { return f.Type == api.TypeNominal || f.Origin != 0 }) && !r.missing.Marked("0")
	return r
}

// Next returns the next row, or io.EOF.
func (r *Reader) Next() (Row, error) {
	if err := r.advance(); err != nil {
		return Row{}, err
	}
	clear(r.row.Inputs)
	if err := r.encodeInputs(r.row.Inputs); err != nil {
		return Row{}, err
	}
	r.row.Kept = r.row.Kept[:0]
	gapText := "?" // as ARFF has it
	if r.table.Format == "parquet" {
		gapText = ""
	}
	for _, i := range r.keep {
		r.row.Kept = append(r.row.Kept, strings.ReplaceAll(r.cells[i], table.Gap, gapText))
	}
	return r.row, nil
}

// advance moves to the next row and finds its class or target.
func (r *Reader) advance() (err error) {
	if r.cells, err = r.table.Next(); err != nil {
		return err
	}
	r.row.Line, r.row.Class = r.table.Line, NoClass
	switch {
	case r.class == nil:
	case r.class.Role == api.RoleClass:
		r.row.Class = r.category(r.class, r.cells[r.class.cell])
	default:
		if r.row.Target, err = r.number(r.class, r.cells[r.class.cell]); r.row.Target == r.row.Target {
			r.row.Class = 0
		}
	}
	return err
}

// encodeInputs writes the current row to inputs, which must be all zeros.
func (r *Reader) encodeInputs(inputs []float32) error {
	if r.sparse {
		for _, i := range r.table.Present {
			if f := r.byCell[i]; f != nil && f != r.class {
				if err := r.encode(f, inputs[f.offset:][:1]); err != nil {
					return err
				}
			}
		}
		return nil
	}
	for _, f := range r.inputs {
		if err := r.encode(f, inputs[f.offset:][:f.width]); err != nil {
			return err
		}
	}
	return nil
}

// HasClass reports whether the file has a class column.
func (r *Reader) HasClass() bool { return r.class != nil }

// Name names the file in messages.
func (r *Reader) Name() string { return r.table.Name }
