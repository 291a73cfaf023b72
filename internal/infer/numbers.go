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
	const minusZero = 1 << 63  // it equals 0, but is spelt otherwise
	var last *value
	lastNumber, countsOnly := math.NaN(), p.countsOnly()
	for i, n := range c.Numbers {
		if unlabelled.Has(c.First+i) || n != n && p.steps.abandoned {
			continue
		}
		isUsual := math.Abs(n) < exactBelow && math.Float64bits(n) != minusZero && !p.missing.MayMark(n)
		if isUsual && countsOnly {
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
		countsOnly = p.countsOnly()
	}
}

// countsOnly reports whether nothing more is learnt from the column's numbers but how many there are.
func (p *profile) countsOnly() bool {
	return p.tooManyValues && p.allRows == nil && p.steps.abandoned && !p.isTarget()
}
