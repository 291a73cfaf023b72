package dataset

import "strings"

// groupNumbers gives each value of the --group column a number, in the order of their first rows.
type groupNumbers struct {
	column  int              // in the schema
	guessed bool             // no flag names the column
	numbers map[string]int32 // by SameKey, and since that is slow, also by each spelling
	count   int32
}

// add numbers the group of the reader's row. A row whose cell is missing is a group by itself.
func (g *groupNumbers) add(r *Reader) int32 {
	cell := r.cells[r.cellOf[g.column]]
	if number, known := g.numbers[cell]; known {
		return number
	}
	if r.missing.Marked(cell) || r.missing.AlwaysMissing(cell) {
		g.count++
		return g.count - 1
	}
	cell = strings.Clone(cell)
	key := r.table.Decimal.SameKey(cell)
	number, known := g.numbers[key]
	if !known {
		number, g.numbers[key], g.count = g.count, g.count, g.count+1
	}
	g.numbers[cell] = number
	return number
}

// has reports whether the reader's row, of another file, is of a known group.
func (g *groupNumbers) has(r *Reader) bool {
	if r.cellOf[g.column] < 0 {
		return false
	}
	_, known := g.numbers[r.table.Decimal.SameKey(r.cells[r.cellOf[g.column]])]
	return known
}
