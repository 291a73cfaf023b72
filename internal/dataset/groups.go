package dataset

import (
	"fmt"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
)

// groupNumbers gives each value of the --group column a number, in the order of their first rows.
type groupNumbers struct {
	column int // in the schema
	byCell map[string]int32
	byKey  map[string]int32 // by sameKey, which is slow
	count  int32
}

// add numbers the group of the reader's row. A row whose cell is missing is a group by itself.
func (g *groupNumbers) add(r *Reader) int32 {
	cell := r.cells[r.cellOf[g.column]]
	if number, known := g.byCell[cell]; known {
		return number
	}
	if r.missing.marked(cell) || r.missing.alwaysMissing(cell) {
		g.count++
		return g.count - 1
	}
	cell = strings.Clone(cell)
	key := sameKey(r.table.Decimal, cell)
	number, known := g.byKey[key]
	if !known {
		number, g.byKey[key], g.count = g.count, g.count, g.count+1
	}
	g.byCell[cell] = number
	return number
}

// has reports whether the reader's row, of another file, is of a known group.
func (g *groupNumbers) has(r *Reader) bool {
	if r.cellOf[g.column] < 0 {
		return false
	}
	_, known := g.byKey[sameKey(r.table.Decimal, r.cells[r.cellOf[g.column]])]
	return known
}

func sharedGroupsNotice(rows int) string {
	return fmt.Sprintf("the test file has %s of groups that the training file has too, so its figures may flatter the model", english.Count(rows, "row"))
}
