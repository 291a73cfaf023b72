package table

import (
	"math"
	"strconv"
	"testing"
)

var numberCases = []struct {
	cell    string
	decimal Decimal
	value   float64
	reading Reading
}{
	{"00202", Undecided, 202, Number},
	{"-.5", Undecided, -0.5, Number},
	{"+5.", Undecided, 5, Number},
	{"1E-3", Undecided, 0.001, Number},
	{"0.12345678901234567", Point, 0.12345678901234567, Number},
	{"1.234", LikelyPoint, 1.234, Number},
	{"1.234", Undecided, 0, Ambiguous},
	{"1,234", LikelyPoint, 0, Ambiguous},
	{"1.234", Comma, 1234, Number},
	{"1,234", Undecided, 0, Ambiguous},
	{"1,234", Point, 1234, Number},
	{"1,234", Comma, 1.234, Number},
	{"0,234", Undecided, 0.234, Number},
	{"1,5e3", Comma, 1500, Number},
	{"1.5", Comma, 1.5, Number},
	{"1,234.5", Undecided, 1234.5, Number},
	{"1.234,5", Undecided, 1234.5, Number},
	{"1\u00a0234", Undecided, 1234, Number},
	{"12,34,567", Undecided, 1234567, Number},
	{"−3", Point, -3, Number},
	{"($1,200.50)", Point, -1200.5, Number},
	{"-$4", Point, -4, Number},
	{"12,5 €", Comma, 12.5, Number},
	{"12.5%", Point, 0.125, Number},
	{"-Inf", Point, math.Inf(1), Number},
	{"", Point, 0, Word},
	{".", Point, 0, Word},
	{"1e", Point, 0, Word},
	{"--1", Point, 0, Word},
	{"0x10", Point, 0, Word},
	{"1_000", Point, 0, Word},
	{"1,2,3", Point, 0, Word},
	{"24.12.2026", Comma, 0, Word},
	{"5 kg", Point, 0, Word},
}

func TestParse(t *testing.T) {
	for _, c := range numberCases {
		if value, reading := c.decimal.Parse(c.cell); value != c.value || reading != c.reading {
			t.Errorf("%q with mark %d is %g (reading %d), want %g (%d)", c.cell, c.decimal, value, reading, c.value, c.reading)
		}
	}
}

func FuzzNumber(f *testing.F) {
	for _, c := range numberCases {
		f.Add(c.cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		for _, d := range []Decimal{Undecided, LikelyPoint, Point, Comma} {
			if value, reading := d.Parse(cell); math.IsNaN(value) || d.IsNumber(cell) != (reading != Word) {
				t.Fatalf("%q with mark %d is %g (reading %d), but IsNumber is %t", cell, d, value, reading, d.IsNumber(cell))
			}
		}
		want, _ := strconv.ParseFloat(cell, 64)
		if got, _ := Point.Parse(cell); isPlain(cell, '.') && math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%q is %v, but strconv gives %v", cell, got, want)
		}
	})
}
