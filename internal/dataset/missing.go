package dataset

import (
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
)

// missingRule decides which cells of a file are missing.
type missingRule struct {
	marks         []missingMark // from --missing
	leadingDigits uint16        // a bit for each mark's leadingDigit, which spares most cells from being parsed
	notMissing    []string
	declaresGaps  bool // as in table.Table
	decimal       table.Decimal
}

type missingMark struct {
	text, key string
	value     float64 // NaN unless the mark is a number
	matched   bool
}

func newMissingRule(t *table.Table, marks, notMissing []string) *missingRule {
	m := &missingRule{notMissing: notMissing, declaresGaps: t.DeclaresGaps, decimal: t.Decimal}
	for _, text := range marks {
		// A model keeps its marks, so their values must not depend on this file's decimal mark.
		value, reading := table.Point.Parse(text)
		if reading != table.Number {
			value = math.NaN()
		}
		m.marks = append(m.marks, missingMark{text: text, key: sameKey(table.Point, text), value: value})
		m.leadingDigits |= 1 << leadingDigit(text)
	}
	return m
}

// marked reports whether --missing names a cell. A number matches by value, so -999 matches -999.0.
func (m *missingRule) marked(cell string) bool { return len(m.marks) > 0 && m.match(cell) }

func (m *missingRule) match(cell string) (matched bool) {
	if m.leadingDigits&(1<<leadingDigit(cell)) == 0 {
		return false
	}
	value, key := math.NaN(), cell
	if n, reading := m.decimal.Parse(cell); reading == table.Number {
		value = n
	} else {
		key = sameKey(m.decimal, cell)
	}
	for i := range m.marks {
		if mark := &m.marks[i]; value == mark.value || cell == mark.text || key == mark.key && math.IsNaN(mark.value) {
			mark.matched, matched = true, true
		}
	}
	return matched
}

// leadingDigit is the first digit from 1 to 9 before any exponent, or 0. All spellings of a value share it.
func leadingDigit(cell string) byte {
	for i := 0; i < len(cell) && cell[i] != 'e' && cell[i] != 'E'; i++ {
		if '1' <= cell[i] && cell[i] <= '9' {
			return cell[i] - '0'
		}
	}
	return 0
}

// alwaysMissing reports whether a cell such as NA is missing even in a column of words.
func (m *missingRule) alwaysMissing(cell string) bool {
	return cell == table.Gap || table.IsGap(cell) && !m.kept(cell) && (cell == "" || !m.declaresGaps)
}

// kept reports whether --not-missing makes a cell a category.
func (m *missingRule) kept(cell string) bool { return slices.Contains(m.notMissing, cell) }

// missingAmongNumbers reports whether a cell is missing in a column of numbers, where it cannot be a category.
func missingAmongNumbers(cell string) bool { return table.IsGap(cell) || table.IsNumericGap(cell) }

// unmatchedNotices names those of the given marks that no cell has matched.
func (m *missingRule) unmatchedNotices(given []string) (notices []string) {
	for _, mark := range m.marks {
		if !mark.matched && !table.IsGap(mark.text) && slices.Contains(given, mark.text) {
			notices = append(notices, "--missing "+table.Quote(mark.text)+" matches no cell")
		}
	}
	return notices
}
