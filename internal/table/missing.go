package table

import (
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/english"
)

// MissingRule decides which cells of a file are missing.
type MissingRule struct {
	marks         []missingMark // from --missing
	leadingDigits uint16        // a bit for each mark's leadingDigit, which spares most cells from being parsed
	notMissing    []string
	table         *Table
}

type missingMark struct {
	text, key string
	value     float64 // NaN unless the mark is a number
	matched   bool
}

// MissingRule takes the values of --missing and --not-missing.
func (t *Table) MissingRule(marks, notMissing []string) *MissingRule {
	m := &MissingRule{notMissing: notMissing, table: t}
	for _, text := range marks {
		// A model keeps its marks, so their values must not depend on this file's decimal mark.
		value, reading := Point.Parse(text)
		if reading != Number {
			value = math.NaN()
		}
		m.marks = append(m.marks, missingMark{text: text, key: Point.SameKey(text), value: value})
		m.leadingDigits |= 1 << leadingDigit(text)
	}
	return m
}

// Marked reports whether --missing names a cell. A number matches by value, so -999 matches -999.0.
func (m *MissingRule) Marked(cell string) bool { return len(m.marks) > 0 && m.match(cell) }

// HasMarks reports whether --missing was given.
func (m *MissingRule) HasMarks() bool { return len(m.marks) > 0 }

// MayMark reports whether the cell of a Batch's number could be Marked. It compares in float32, because 0.1 is also the cell of the nearest float32.
func (m *MissingRule) MayMark(n float64) bool {
	for i := range m.marks {
		if float32(n) == float32(m.marks[i].value) || math.IsInf(n, 0) {
			return true
		}
	}
	return false
}

func (m *MissingRule) match(cell string) (matched bool) {
	if m.leadingDigits&(1<<leadingDigit(cell)) == 0 {
		return false
	}
	value, key := math.NaN(), cell
	if n, reading := m.table.Decimal.Parse(cell); reading == Number {
		value = n
	} else {
		key = m.table.Decimal.SameKey(cell)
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

// AlwaysMissing reports whether a cell such as NA is missing even in a column of words.
func (m *MissingRule) AlwaysMissing(cell string) bool {
	return cell == Gap || IsGap(cell) && !m.IsCategory(cell) && (cell == "" || !m.table.DeclaresGaps)
}

// IsCategory reports whether a cell such as NA is a category, because its column is typed or --not-missing says so.
func (m *MissingRule) IsCategory(cell string) bool {
	return m.table.columnar != nil && cell != Gap || slices.Contains(m.notMissing, cell)
}

// MissingAmongNumbers reports whether a cell is missing in a column of numbers, where it cannot be a category.
func MissingAmongNumbers(cell string) bool { return IsGap(cell) || IsNumericGap(cell) }

// UnmatchedNotices names those of the given marks that no cell has matched.
func (m *MissingRule) UnmatchedNotices(given []string) (notices []string) {
	for _, mark := range m.marks {
		if !mark.matched && !IsGap(mark.text) && slices.Contains(given, mark.text) {
			notices = append(notices, "--missing "+english.Quote(mark.text)+" matches no cell")
		}
	}
	return notices
}
