package report

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/gradsweep/gradsweep/internal/study"
)

// none is a table's cell for a figure that is not available.
const none = "-"

// printable replaces what could move a terminal's cursor, break a line or reverse the direction of text.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}

func joinText(a, between, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + between + b
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return whole(float64(n)) + " " + noun
}

func significant(v float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64) // FormatFloat's output always parses
	return rounded
}

// fixed never writes a negative zero.
func fixed(v float64, decimals int) string {
	if math.IsNaN(v) {
		return none
	}
	text := strconv.FormatFloat(v, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

// points gives an accuracy in per cent, without the % sign.
func points(accuracy float64) string { return fixed(100*accuracy, 1) }

// finePoints has the digits to show which side of the safe accuracy a peak is on.
func finePoints(accuracy float64) string { return fixed(100*accuracy, 2) }

func finePercent(accuracy float64) string {
	if math.IsNaN(accuracy) {
		return none
	}
	return finePoints(accuracy) + "%"
}

func percent(accuracy float64) string {
	if math.IsNaN(accuracy) {
		return none
	}
	return points(accuracy) + "%"
}

func signedPoints(difference float64) string {
	if text := points(difference); difference < 0 || text == none || text == "0.0" {
		return text
	}
	return "+" + points(difference)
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

// threeDigits keeps three significant digits of a number from 1 to 999.
func threeDigits(v float64) string {
	switch v = significant(v, 3); {
	case v < 10:
		return fixed(v, 2)
	case v < 100:
		return fixed(v, 1)
	}
	return fixed(v, 0)
}

func scaled(count float64, units []string) string {
	if count < 1e5 || math.IsNaN(count) {
		return whole(count)
	}
	unit := 0
	for count = significant(count, 3) / 1000; count >= 1000 && unit < len(units)-1; unit++ {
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
		return strconv.FormatFloat(significant(times, 2), 'f', -1, 64)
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
	return strconv.FormatFloat(significant(s, 2), 'f', -1, 64)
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
