package infer

import (
	"math"

	"github.com/gradsweep/gradsweep/internal/table"
)

// addNumbers adds a column that the table has set aside, but for the rows that have no class.
// The profile comes out as if every cell had been added, though few are spelt.
func (p *profile) addNumbers(c *table.Cursor, rows int, unlabelled table.RowSet) error {
	counted := map[float64]*value{} // finds the profile's values by their numbers
	for row := 0; row < rows; row += c.Rows {
		if err := c.MoveTo(row); err != nil {
			return err
		}
		p.addBatch(c, counted, unlabelled)
	}
	c.Close()
	return nil
}

func (p *profile) addBatch(c *table.Cursor, counted map[float64]*value, unlabelled table.RowSet) {
	const exactBelow = 1 << 53 // larger integers may differ, and yet be one float64
	var last *value
	lastNumber := math.NaN()
	if p.countsOnly() && len(unlabelled) == 0 && !p.missing.HasMarks() {
		if present, ok := countFinite(c.Numbers); ok {
			p.numbers += present
			return
		}
	}
	for i, n := range c.Numbers {
		if unlabelled.Has(c.First + i) {
			continue
		}
		isUsual := math.Abs(n) < exactBelow && (n != 0 || !math.Signbit(n)) && !p.missing.MayMark(n)
		if isUsual && p.countsOnly() {
			p.numbers++
			continue
		}
		if isUsual && p.steps.abandoned && !p.tooManyValues {
			if n != lastNumber {
				last, lastNumber = counted[n], n
			}
			if last != nil {
				last.count++
				p.counted++
				p.numbers++
				continue
			}
		}
		cell := c.Cell(i)
		if p.addInOrder(cell, c.First+i+1); isUsual && !p.tooManyValues {
			counted[n], lastNumber = p.values[cell], math.NaN()
		}
	}
}

// countsOnly reports whether nothing more is learnt from the column's numbers but how many there are.
func (p *profile) countsOnly() bool {
	return p.tooManyValues && p.allRows == nil && p.steps.abandoned && !p.isTarget()
}

// countFinite counts the numbers that are not NaN. It reports false if one is infinite.
func countFinite(numbers []float64) (count int, ok bool) {
	for _, n := range numbers {
		if n-n == 0 {
			count++
		} else if n == n {
			return 0, false
		}
	}
	return count, true
}
