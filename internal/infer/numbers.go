package infer

import (
	"math"

	"github.com/gradsweep/gradsweep/internal/table"
)

// profileNumbers adds the columns that the table has set aside, but for the rows that have no class.
// The profiles come out as if every cell had been added, though few are spelt.
func (s *survey) profileNumbers(columns []int, unlabelled table.RowSet) error {
	var counted []map[float64]*value // for each of the block's columns
	begun := 0
	return s.table.ReadNumbers(columns, func(b *table.NumberBlock) error {
		if b.FirstRow == 0 {
			counted = counted[:0]
			for range b.Columns {
				counted = append(counted, map[float64]*value{})
			}
			begun++
			if err := s.checkMemory(begun); err != nil {
				return err
			}
		}
		for i, column := range b.Columns {
			s.columns[column].addNumbers(b, i, counted[i], unlabelled)
		}
		return nil
	})
}

// addNumbers adds one column of a block. counted finds the profile's values by their numbers.
func (p *profile) addNumbers(b *table.NumberBlock, i int, counted map[float64]*value, unlabelled table.RowSet) {
	const exactBelow = 1 << 53 // larger integers may differ, and yet be one float64
	var last *value
	lastNumber, numbers := math.NaN(), b.Numbers[i]
	if p.countsOnly() && len(unlabelled) == 0 && !p.missing.HasMarks() {
		if present, ok := countFinite(numbers); ok {
			p.numbers += present
			return
		}
	}
	for row, n := range numbers {
		if unlabelled.Has(b.FirstRow + row) {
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
		cell := b.Cell(i, row)
		if p.addInOrder(cell, b.FirstRow+row+1); isUsual && !p.tooManyValues {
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
