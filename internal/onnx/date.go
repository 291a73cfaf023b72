package onnx

import (
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/table"
)

// dateParts reads a column's cells as [table.ParseDate] does, and gives each of its parts: a number, or a weekday's or a month's index.
// The calendar's numbers are whole and small, so float32 holds them exactly.
func (g *graph) dateParts(cells string, c schema.Column) map[string]string {
	words, fields := g.dateWords(cells), 0
	if slices.Contains(c.Parts, schema.Weekday) {
		fields = 3
	} else if slices.Contains(c.Parts, schema.Month) {
		fields = 2
	}
	seconds := g.secondsOf(cells, words[fields:])
	hours := func() string {
		return g.cast(g.apply("Div", g.cast(seconds, doubleType), vector(g, 3600.0)), floatType)
	}
	if fields == 0 {
		return map[string]string{schema.Hour: g.apply("Where", g.matches(cells, ` *\d\d?:\d\d.*`), hours(), vector(g, gap))}
	}
	year, month, day := g.calendarOf(words[:fields], c.DateOrder)

	isCompact, date, clock := g.matches(cells, ` *\d{8}(\.0|[T ]\d{6}Z?)? *`), g.digitPairs(words[0]), g.digitPairs(words[1])
	year, month, day = g.apply("Where", isCompact, date[0], year), g.apply("Where", isCompact, date[1], month), g.apply("Where", isCompact, date[2], day)
	seconds = g.apply("Where", isCompact, g.apply("Sum", g.times(clock[0], 3600), g.times(clock[1], 60), clock[2]), seconds)
	month = g.apply("Where", g.apply("And", g.above(month, 0), g.apply("Not", g.above(month, 12))), month, vector(g, gap))
	days := g.daysSince1970(year, month, day)

	isSerial, fraction := g.matches(cells, ` *\d{5}([.,]\d*)? *`), g.parse(g.join(vector(g, "0."), words[1]), "0")
	days = g.apply("Where", isSerial, g.plus(g.cast(g.parse(words[0], "0"), floatType), -table.SerialOf1970), days)
	seconds = g.apply("Where", isSerial, g.cast(g.apply("Round", g.apply("Mul", fraction, vector[float64](g, table.SecondsPerDay))), floatType), seconds)

	days, seconds = g.apply("Add", days, g.quotient(seconds, table.SecondsPerDay)), g.modulo(seconds, table.SecondsPerDay)
	moment := g.apply("Add", g.cast(days, doubleType), g.apply("Div", g.cast(seconds, doubleType), vector[float64](g, table.SecondsPerDay)))
	return map[string]string{
		schema.Elapsed: g.cast(g.apply("Sub", moment, vector(g, c.Origin)), floatType),
		schema.Weekday: g.modulo(g.plus(days, 3), 7),
		schema.Month:   g.monthOf(days),
		schema.Hour:    g.apply("Add", hours(), g.times(days, 0)), // NaN for a cell that is no date
	}
}

// digitPairs cuts 20240131 into 2024, 1 and 31.
func (g *graph) digitPairs(word string) [3]string {
	whole := g.parse(word, "0")
	first := g.apply("Floor", g.apply("Div", g.apply("Add", whole, vector(g, 0.5)), vector(g, 10_000.0)))
	rest := g.cast(g.apply("Sub", whole, g.apply("Mul", first, vector(g, 10_000.0))), floatType)
	return [3]string{g.cast(first, floatType), g.quotient(rest, 100), g.modulo(rest, 100)}
}

// monthOf gives the month of a day since 1970, with January as 0. Its cycles of 400 and of 4 years start in March.
func (g *graph) monthOf(days string) string {
	day := g.modulo(g.plus(days, 719468), 146097)
	for _, cycle := range []float32{146097, 1461} {
		day = g.quotient(g.modulo(g.plus(g.times(day, 4), 3), cycle), 4)
	}
	return g.modulo(g.plus(g.quotient(g.plus(g.times(day, 5), 2), 153), 2), 12)
}

// dateWords cuts a cell into the three fields of its date and the three of its time, after any day of the week. "0" fills the end.
func (g *graph) dateWords(cells string) []string {
	text := g.apply("Where", g.matches(cells, `.*\dT\d.*`), g.replaceBySpace(cells, "T", 1), cells)
	for _, mark := range []string{"-", "/", ".", ",", ":"} {
		text = g.replaceBySpace(text, mark, 3)
	}
	for _, mark := range []string{"+", "Z", "AM", "PM", "am", "pm", "年", "月", "日", "년", "월", "일"} {
		text = g.replaceBySpace(text, mark, 1)
	}
	words, weekdayFirst := g.pieces(text, "", " 0", 7), g.matches(cells, `(?i) *(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? .*`)
	for i := range 6 {
		words[i] = g.apply("Where", weekdayFirst, words[i+1], words[i])
	}
	return words[:6]
}

func (g *graph) secondsOf(cells string, words []string) string {
	number := func(i int) string { return g.cast(g.parse(words[i], "0"), floatType) }
	hour := number(0)
	hour = g.apply("Where", g.matches(cells, `(?i).*\d ?[ap]m.*`), g.modulo(hour, 12), hour)
	hour = g.apply("Where", g.matches(cells, `(?i).*\d ?pm.*`), g.plus(hour, 12), hour)
	second := g.apply("Where", g.matches(cells, `[^:]*:\d\d:\d\d.*`), number(2), vector[float32](g, 0))
	return g.apply("Sum", g.times(hour, 3600), g.times(number(1), 60), second)
}

// calendarOf finds the year, the month and the day among a date's two or three fields.
func (g *graph) calendarOf(words []string, order string) (year, month, day string) {
	months := map[string]float32{}
	for m := time.January; m <= time.December; m++ {
		for length := 3; length <= len(m.String()); length++ {
			for _, name := range cases(m.String()[:length]) {
				months[name] = float32(m)
			}
		}
	}
	var values, isNumber []string
	for _, word := range words {
		named := g.lookUp(word, months)
		isNumber = append(isNumber, g.apply("IsNaN", named))
		values = append(values, g.apply("Where", g.apply("IsNaN", named), g.cast(g.parse(word, "nan"), floatType), named))
	}
	a, b, yearFirst := values[0], values[1], g.above(values[0], 31)
	if len(words) == 2 {
		year, month, day = g.apply("Where", yearFirst, a, b), g.apply("Where", yearFirst, b, a), vector[float32](g, 1)
	} else {
		monthFirst := g.apply("Or", g.apply("Not", isNumber[0]), g.above(b, 12))
		if order == table.MonthFirst {
			monthFirst = g.apply("And", isNumber[1], g.apply("Not", g.above(a, 12)))
		}
		year, month = g.apply("Where", yearFirst, a, values[2]), g.apply("Where", monthFirst, a, b)
		day = g.apply("Where", yearFirst, values[2], g.apply("Where", monthFirst, b, a))
	}
	return g.apply("Where", g.above(year, 99), year, g.plus(g.modulo(g.plus(year, 31), 100), 1969)), month, day
}

// daysSince1970 counts years from March, so that a leap day comes last.
func (g *graph) daysSince1970(year, month, day string) string {
	year = g.apply("Where", g.above(month, 2), year, g.plus(year, -1))
	beforeMonth := g.quotient(g.plus(g.times(g.modulo(g.plus(month, 9), 12), 153), 2), 5)
	return g.plus(g.apply("Sum", g.times(year, 365), g.quotient(year, 4), g.times(g.quotient(year, 100), -1), g.quotient(year, 400), beforeMonth, day), -719469)
}

func (g *graph) plus(values string, n float32) string  { return g.apply("Add", values, vector(g, n)) }
func (g *graph) times(values string, n float32) string { return g.apply("Mul", values, vector(g, n)) }
func (g *graph) above(values string, n float32) string {
	return g.apply("Greater", values, vector(g, n))
}

// quotient rounds down. The half keeps a whole quotient from falling short if a runtime multiplies by the reciprocal.
func (g *graph) quotient(values string, n float32) string {
	return g.apply("Floor", g.apply("Div", g.plus(values, 0.5), vector(g, n)))
}

func (g *graph) modulo(values string, n float32) string {
	return g.apply("Sub", values, g.times(g.quotient(values, n), n))
}
