package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
)

// Decimal is a file's decimal mark. It matters only for a cell such as
// 1,234, which reads as a number under both.
type Decimal int

// The marks.
const (
	Undecided   Decimal = iota // 1.234 and 1,234 are both ambiguous
	LikelyPoint                // only 1,234 is
	Point
	Comma
)

// Reading says what a cell turned out to be.
type Reading int

// The readings.
const (
	Word Reading = iota
	Number
	Ambiguous // a number whose value depends on the decimal mark
)

// Gap is the cell for a value that the format itself marks as missing. No text in a file equals it.
const Gap = "\x00"

// IsGap reports whether a cell marks a missing value in any column.
func IsGap(cell string) bool {
	switch cell {
	case "", Gap, "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "<null>", `\N`:
		return true
	}
	return false
}

// IsNumericGap reports whether a cell marks a missing value among numbers, though it may be a category among words.
func IsNumericGap(cell string) bool {
	switch cell {
	case "-", "--", "–", "—", ".", "None", "na", "n.a.", "NAN", "-nan", "Null":
		return true
	}
	return isFormulaError(cell)
}

func isFormulaError(cell string) bool {
	switch cell {
	case "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!":
		return true
	}
	return false
}

// WasWord reports whether the earlier rules took for a word a cell that may now be a number or a gap.
func WasWord(cell string) bool {
	return isFormulaError(cell) || hasFinalMinus(cell) || width.Fold.String(cell) != cell && !strings.ContainsAny(cell, "0123456789")
}

// hasFinalMinus is true for 12.50-, as accounting programs write it, and false for the grade 2-.
func hasFinalMinus(cell string) bool {
	n := len(cell)
	return n > 2 && cell[n-1] == '-' && cell[n-2]-'0' <= 9
}

// IsNumber tells whether Parse would find a number, ambiguous or not, at less cost.
func (d Decimal) IsNumber(cell string) bool {
	if d.IsPlain(cell) {
		return true
	}
	_, reading := d.Parse(cell)
	return reading != Word
}

// IsPlain reports whether a cell is digits with at most a sign, this decimal mark and an exponent.
func (d Decimal) IsPlain(cell string) bool { return isPlain(cell, d.mark()) }

func (d Decimal) mark() byte {
	if d == Comma {
		return ','
	}
	return '.'
}

// Parse reads a cell as a number. One too large for float64 is infinite.
func (d Decimal) Parse(cell string) (float64, Reading) {
	if d == Undecided && strings.Contains(cell, ".") {
		return d.parseFormatted(cell)
	}
	if value, ok := parseShort(cell, d.mark()); ok {
		return value, Number
	}
	if d.IsPlain(cell) {
		return parsePlain(cell), Number
	}
	return d.parseFormatted(cell)
}

func (d Decimal) parseFormatted(cell string) (float64, Reading) {
	withPoint, withComma := readings(cell)
	switch {
	case math.IsNaN(withPoint) && math.IsNaN(withComma):
		return 0, Word
	case math.IsNaN(withPoint), d == Comma && !math.IsNaN(withComma):
		return withComma, Number
	case math.IsNaN(withComma), withComma == withPoint:
	case d == Undecided, d == LikelyPoint && strings.Contains(cell, ","):
		return 0, Ambiguous
	}
	return withPoint, Number
}

func isPlain(cell string, mark byte) bool {
	start := skipSign(cell, 0)
	end := skipDigits(cell, start)
	digits := end - start
	if end < len(cell) && cell[end] == mark {
		start, end = end+1, skipDigits(cell, end+1)
		digits += end - start
	}
	if digits > 0 && end < len(cell) && (cell[end] == 'e' || cell[end] == 'E') {
		start = skipSign(cell, end+1)
		end = skipDigits(cell, start)
		digits = end - start
	}
	return digits > 0 && end == len(cell)
}

func skipSign(cell string, i int) int {
	if i < len(cell) && (cell[i] == '-' || cell[i] == '+') {
		return i + 1
	}
	return i
}

func skipDigits(cell string, i int) int {
	for i < len(cell) && cell[i]-'0' <= 9 {
		i++
	}
	return i
}

// parseShort takes the usual cell, of at most 15 digits and no exponent, in a third of strconv's
// time. The digits and the power of ten are both exact in float64, so their quotient is rounded correctly.
func parseShort(cell string, mark byte) (float64, bool) {
	start := skipSign(cell, 0)
	if len(cell)-start > 15 {
		return 0, false
	}
	var digits int64
	count, decimals := 0, -1
	for i := start; i < len(cell); i++ {
		if digit := cell[i] - '0'; digit <= 9 {
			digits = 10*digits + int64(digit)
			count++
		} else if cell[i] == mark && decimals < 0 {
			decimals = len(cell) - 1 - i
		} else {
			return 0, false
		}
	}
	if count == 0 {
		return 0, false
	}
	value := float64(digits) / math.Pow10(max(decimals, 0))
	if cell[0] == '-' {
		value = -value
	}
	return value, true
}

func parsePlain(cell string) float64 {
	value, _ := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64) // the only error left is of range, which gives an infinity
	return value
}

var (
	groupedWithPoint = regexp.MustCompile(`^[1-9]\d{0,2}((,\d\d)*([,'’\p{Zs}]\d{3})+)(\.\d*)?$`)
	groupedWithComma = regexp.MustCompile(`^[1-9]\d{0,2}([.'’\p{Zs}]\d{3})+(,\d*)?$`)
)

// readings gives a cell's value under each decimal mark, or NaN. It takes numbers as
// spreadsheets show them: grouped, with a currency or per cent sign, or negative in brackets. The digits may be wide.
func readings(cell string) (withPoint, withComma float64) {
	if !strings.ContainsAny(cell, "0123456789") {
		if narrow := width.Fold.String(cell); narrow != cell {
			return readings(narrow)
		}
		if word := cell[skipSign(cell, 0):]; strings.EqualFold(word, "inf") || strings.EqualFold(word, "infinity") {
			return math.Inf(1), math.Inf(1)
		}
		return math.NaN(), math.NaN()
	}
	if strings.ContainsFunc(cell, func(r rune) bool { return r != 'e' && r != 'E' && unicode.IsLetter(r) }) { // a short cut for IDs
		return math.NaN(), math.NaN()
	}
	decoration := func(r rune) bool { return unicode.In(r, unicode.Sc, unicode.Zs) }
	divisor := 1.0
	if strings.HasPrefix(cell, "(") && strings.HasSuffix(cell, ")") {
		cell, divisor = cell[1:len(cell)-1], -1
	} else if hasFinalMinus(cell) {
		cell = "-" + cell[:len(cell)-1]
	}
	cell = strings.TrimFunc(strings.ReplaceAll(cell, "−", "-"), decoration)
	if rest, negative := strings.CutPrefix(cell, "-"); negative {
		cell, divisor = rest, -1
	} else {
		cell = strings.TrimPrefix(cell, "+")
	}
	if rest, perCent := strings.CutSuffix(cell, "%"); perCent {
		cell, divisor = rest, divisor*100
	}
	cell = strings.TrimFunc(cell, decoration)
	return unsigned(cell, '.', groupedWithPoint) / divisor, unsigned(cell, ',', groupedWithComma) / divisor
}

func unsigned(cell string, mark byte, grouped *regexp.Regexp) float64 {
	switch {
	case skipSign(cell, 0) > 0:
		return math.NaN()
	case isPlain(cell, mark):
		return parsePlain(cell)
	case !grouped.MatchString(cell):
		return math.NaN()
	}
	return parsePlain(strings.Map(func(r rune) rune {
		switch {
		case r == rune(mark):
			return '.'
		case '0' <= r && r <= '9':
			return r
		}
		return -1
	}, cell))
}

// Float32 rounds a number to float32, if it fits. Zero loses its sign, so that -0.0 and 0 are the same data.
func Float32(n float64) (float32, bool) {
	const overflows = 0x1.ffffffp127 // the least that rounds to infinity
	if math.Abs(n) >= overflows {
		return 0, false
	}
	return float32(n) + 0, true // -0 + 0 is 0, and a test for zero would often be mispredicted
}

// BadNumber describes a cell of a numeric column that is a word, or too large.
func (t *Table) BadNumber(line, index int, cell string) *api.InputError {
	fault := &api.InputError{File: t.Name, Line: line, Column: index + 1,
		Cause:  english.Quote(cell) + " is not a number, in a column of numbers",
		Remedy: "correct it, or pass it to --missing if it marks a missing value"}
	if isNumber := Point.IsNumber(cell); isNumber && !strings.ContainsFunc(cell, unicode.IsDigit) {
		fault.Cause, fault.Remedy = english.Quote(cell)+" is infinite, and may mean a very large value or an unknown one", "write a finite number, or pass it to --missing"
	} else if isNumber {
		fault.Cause, fault.Remedy = english.Quote(cell)+" is beyond the range of float32, 3.4e38", "rescale the column, or pass the value to --missing"
	}
	if name := t.Columns[index].Name; name != "" {
		fault.Cause += " (" + english.Quote(name) + ")"
	}
	return fault
}

// WithoutUnit takes a unit off the end of a cell.
func WithoutUnit(cell, unit string) string { return strings.TrimSpace(strings.TrimSuffix(cell, unit)) }
