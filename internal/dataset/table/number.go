package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Decimal is a file's decimal mark. It matters only for a cell such as
// 1,234, which reads as a number under both.
type Decimal int

// The marks. Undecided takes 1.234 as a fraction and refuses 1,234.
const (
	Undecided Decimal = iota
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

// IsGap reports whether a cell marks a missing value in any column.
func IsGap(cell string) bool {
	switch cell {
	case "", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "<null>", `\N`:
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
	return false
}

// Read tells what a cell is, at less cost than Parse.
func (d Decimal) Read(cell string) Reading {
	if isPlain(cell, '.') || d == Comma && isPlain(cell, ',') {
		return Number
	}
	_, reading := d.Parse(cell)
	return reading
}

// Parse reads a cell as a number. One too large for float64 is infinite.
func (d Decimal) Parse(cell string) (float64, Reading) {
	switch {
	case d != Comma && isPlain(cell, '.'):
		return parsePlain(cell), Number
	case d == Comma && isPlain(cell, ','):
		return parsePlain(strings.Replace(cell, ",", ".", 1)), Number
	}
	withPoint, withComma := readings(cell)
	switch {
	case math.IsNaN(withPoint) && math.IsNaN(withComma):
		return 0, Word
	case math.IsNaN(withPoint), d == Comma && !math.IsNaN(withComma):
		return withComma, Number
	case d == Undecided && !math.IsNaN(withComma) && strings.Contains(cell, ","):
		return 0, Ambiguous
	}
	return withPoint, Number
}

// isPlain reports whether a cell is digits with at most a sign, a mark and an exponent.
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

func parsePlain(cell string) float64 {
	value, _ := strconv.ParseFloat(cell, 64) // the only error left is of range, which gives an infinity
	return value
}

var (
	groupedWithPoint = regexp.MustCompile(`^[1-9]\d{0,2}((,\d\d)*([,'’\p{Zs}]\d{3})+)(\.\d*)?$`)
	groupedWithComma = regexp.MustCompile(`^[1-9]\d{0,2}([.'’\p{Zs}]\d{3})+(,\d*)?$`)
)

// readings gives a cell's value under each decimal mark, or NaN. It takes numbers as
// spreadsheets show them: grouped, with a currency or per cent sign, or negative in brackets.
func readings(cell string) (withPoint, withComma float64) {
	if !strings.ContainsAny(cell, "0123456789") {
		if word := cell[skipSign(cell, 0):]; strings.EqualFold(word, "inf") || strings.EqualFold(word, "infinity") {
			return math.Inf(1), math.Inf(1)
		}
		return math.NaN(), math.NaN()
	}
	decoration := func(r rune) bool { return unicode.In(r, unicode.Sc, unicode.Zs) }
	divisor := 1.0
	if strings.HasPrefix(cell, "(") && strings.HasSuffix(cell, ")") {
		cell, divisor = cell[1:len(cell)-1], -1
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
		return parsePlain(strings.Replace(cell, ",", ".", 1))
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
