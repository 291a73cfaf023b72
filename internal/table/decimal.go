package table

import (
	"fmt"
	"math"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
)

// markEvidence holds the first cells that show how a file uses the point and the comma.
// "The other mark" is whichever of the two is not the file's decimal mark.
type markEvidence struct {
	decimal        line // can only be read with the file's decimal mark
	otherDecimal   line // can only be read with the other mark as its decimal mark
	otherThousands line // can be read both ways, and was read with the other mark between thousands
	ownThousands   line // can only be read with the file's decimal mark between thousands
}

// ShortNumber is a quick way to what Number gives for the usual cell: a few digits, with at most a sign and the decimal mark.
func (t *Table) ShortNumber(cell string) (value float64, ok bool) {
	value, ok = parseShort(cell, t.Decimal.mark())
	return value, ok && t.Decimal != Undecided && t.marks.ownThousands.number == 0
}

// Number reads a cell of the last row, in a column counted from 1. It reports false for a word.
// A number whose value the file leaves in doubt is an error.
func (t *Table) Number(column int, cell string) (value float64, ok bool, err error) {
	ownMarkGroupsDigits := t.marks.ownThousands.number > 0
	value, reading := t.Decimal.Parse(cell)
	switch {
	case reading == Ambiguous:
		return 0, false, t.AmbiguousNumber(t.Line, column-1, cell)
	case reading == Number && t.marks.decimal.number > 0 && (ownMarkGroupsDigits || !t.Decimal.IsPlain(cell)):
		err = t.checkMarks(column, cell)
	}
	return value, reading == Number, err
}

// AmbiguousNumber describes a cell such as 1,234.
func (t *Table) AmbiguousNumber(line, index int, cell string) *api.InputError {
	return &api.InputError{File: t.Name, Line: line, Column: index + 1,
		Cause:  "the mark in " + english.Quote(cell) + " may stand before decimals or between thousands",
		Remedy: "give --decimal comma or --decimal point"}
}

// checkMarks refuses a file in which one mark seems to stand before decimals in one cell and between thousands in another.
func (t *Table) checkMarks(column int, cell string) error {
	own, other := readings(cell)
	flag, otherMark := "point", ","
	if t.Decimal == Comma {
		own, other, flag, otherMark = other, own, "comma", "."
	}
	m := &t.marks
	if strings.IndexByte(cell, t.Decimal.mark()) >= 0 && !math.IsNaN(other) {
		if math.IsNaN(own) && m.ownThousands.number == 0 {
			m.ownThousands = line{number: t.Line, text: cell}
		} else if !math.IsNaN(own) && own != other && m.ownThousands.number > 0 {
			return t.bothMarks(column, m.ownThousands, line{number: t.Line, text: cell}, "comma or --decimal point")
		}
	}
	switch {
	case !strings.Contains(cell, otherMark) || math.IsNaN(other):
	case math.IsNaN(own) && m.otherDecimal.number == 0:
		m.otherDecimal = line{number: t.Line, text: cell}
	case !math.IsNaN(own) && m.otherThousands.number == 0:
		m.otherThousands = line{number: t.Line, text: cell}
	}
	if m.otherDecimal.number == 0 || m.otherThousands.number == 0 {
		return nil
	}
	return t.bothMarks(column, m.otherDecimal, m.otherThousands, fmt.Sprintf("%s if that %q stands between thousands", flag, otherMark))
}

// bothMarks refuses a cell that can be read in two ways, in a file where another cell, the example, has the other decimal mark.
func (t *Table) bothMarks(column int, example, doubtful line, flagValue string) error {
	place := func(l line) string { return fmt.Sprintf("%s on line %d", english.Quote(l.text), l.number) }
	return t.Fault(column,
		fmt.Sprintf("the file has both decimal marks, as in %s and %s, so %s can be read in two ways", place(t.marks.decimal), place(example), place(doubtful)),
		"save it with one decimal mark, or give --decimal "+flagValue)
}

// decimal returns the mark that most of the sample's unambiguous numbers have, and the first of those numbers.
func (s sample) decimal() (Decimal, line) {
	votes, first := map[Decimal]int{}, map[Decimal]line{}
	for _, r := range s.rows {
		for _, cell := range r.cells {
			if !strings.ContainsAny(cell, ".,") {
				continue
			}
			withPoint, withComma := readings(cell)
			if math.IsNaN(withPoint) == math.IsNaN(withComma) {
				continue
			}
			mark := Point
			if math.IsNaN(withPoint) {
				mark = Comma
			}
			if votes[mark]++; votes[mark] == 1 {
				first[mark] = line{number: r.number, text: cell}
			}
		}
	}
	switch {
	case votes[Point] > votes[Comma]:
		return Point, first[Point]
	case votes[Point] < votes[Comma]:
		return Comma, first[Comma]
	case s.separator == ';': // usual where decimals follow a comma
		return Undecided, line{}
	}
	return LikelyPoint, line{}
}
