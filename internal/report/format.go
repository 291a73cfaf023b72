package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/study"
)

// none is a table's cell for a figure that is not available.
const none = "-"

// Scores have rough decimals, or fine ones where the reader must see which side of the safe score a peak is on.
const rough, fine = 1, 2

// A score under hopeless, which only R² can be, gets no room: it would flatten a chart's other curves, and widen a table.
const hopeless = -1

// scoreCell leaves the decimals off a hopeless score.
func scoreCell(m metric.Metric, score float64, decimals int) string {
	if score < hopeless {
		decimals = 0
	}
	return m.Number(score, decimals)
}

// withUnit heads a column of scores, as in "peak %".
func withUnit(name string, m metric.Metric) string { return english.Join(" ", name, m.Unit()) }

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return whole(float64(n)) + " " + noun
}

func fixed(v float64, decimals int) string {
	if math.IsNaN(v) {
		return none
	}
	return strconv.FormatFloat(v, 'f', decimals, 64)
}

// span gives an interval's ends, as in "1.5 to 3.2".
func span(low, high float64, format func(float64) string) string {
	if math.IsNaN(low) {
		return none
	}
	return format(low) + " to " + format(high)
}

// whole rounds, and groups the thousands.
func whole(v float64) string {
	digits := fixed(v, 0)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// threeDigits shows three significant digits of a number from 1 to 999, even if they are zeros.
func threeDigits(v float64) string { return strings.TrimSuffix(fmt.Sprintf("%#.3g", v), ".") }

// significant shows at most so many significant digits, and no exponent.
func significant(v float64, digits int) string { return fixed(study.Significant(v, digits), -1) }

func scaled(count float64, units []string) string {
	if count < 1e5 || math.IsNaN(count) {
		return whole(count)
	}
	unit := 0
	for count = study.Significant(count, 3) / 1000; count >= 1000 && unit < len(units)-1; unit++ {
		count /= 1000
	}
	return threeDigits(count) + units[unit]
}

// short gives a count for a table, as in "1.93M".
func short(count float64) string { return scaled(count, []string{"k", "M", "G", "T", "P", "E"}) }

// spoken gives a count for a sentence, as in "1.93 million".
func spoken(count float64) string {
	return scaled(count, []string{",000", " million", " billion", " trillion", " quadrillion", " quintillion"})
}

func ratio(times float64) string {
	switch {
	case times < 1:
		return significant(times, 2)
	case times < 9.95:
		return fixed(times, 1)
	}
	return whole(times)
}

func seconds(s float64) string {
	if s >= 100 {
		return whole(s)
	}
	if s >= 1 {
		return threeDigits(s)
	}
	return significant(s, 2)
}

func rateText(rate float64) string {
	if !(rate > 0) {
		return none
	}
	return strconv.FormatFloat(rate, 'g', -1, 64)
}

func bounded(times float64, bound study.Bound) string {
	if !math.IsNaN(times) && !(study.SlowDown{Times: times, Bound: bound}).Informative() {
		return "unknown"
	}
	return map[study.Bound]string{study.Lower: "> ", study.Upper: "< "}[bound] + ratio(times)
}

// estimate is empty unless the slow-down is only a bound.
func estimate(s study.SlowDown) string {
	if s.Bound == "" {
		return ""
	}
	return ratio(s.Estimated)
}

func safeEpochs(s study.SafeRate) string {
	if !s.Reached {
		return "never"
	}
	return whole(float64(s.Epoch))
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// listSome names three items, or four, and counts the rest.
func listSome(items []string) string {
	const named = 3
	if more := len(items) - named; more > 1 {
		items = append(items[:named:named], fmt.Sprintf("%d more", more))
	}
	return english.And(items)
}

// mapped returns what convert makes of each item.
func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// filter returns the items that keep accepts, and leaves the slice as it is.
func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
