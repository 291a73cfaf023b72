package metric

import (
	"math"
	"strconv"
	"strings"
)

// Shown converts a value to the unit in which tables and charts give it.
func (m Metric) Shown(value float64) float64 {
	if definitions[m].inPercent {
		return 100 * value
	}
	return value
}

// Unit is "%", or empty for a metric that is shown as it is.
func (m Metric) Unit() string {
	if definitions[m].inPercent {
		return "%"
	}
	return ""
}

// Number prints a value without its unit, to so many decimals of a hundredth. NaN is "-", and zero has no sign.
func (m Metric) Number(value float64, decimals int) string {
	if math.IsNaN(value) {
		return "-"
	}
	if !definitions[m].inPercent {
		decimals += 2
	}
	text := strconv.FormatFloat(m.Shown(value), 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

// Text is Number with the unit, as in "95.0%".
func (m Metric) Text(value float64, decimals int) string {
	if math.IsNaN(value) {
		return m.Number(value, decimals)
	}
	return m.Number(value, decimals) + m.Unit()
}

// Difference prints the difference of two values with its sign, as in "+1.2".
func (m Metric) Difference(difference float64) string {
	text := m.Number(difference, 1)
	if difference > 0 && text != m.Number(0, 1) {
		return "+" + text
	}
	return text
}

// Append is like Number, but several times as fast, for tables with millions of cells. It rounds a tie up.
func (m Metric) Append(text []byte, value float64, decimals int) []byte {
	if !definitions[m].inPercent || !(0 <= value && value <= 1) {
		return append(text, m.Number(value, decimals)...)
	}
	unit := int64(math.Pow10(decimals))
	scaled := int64(math.Round(value * float64(100*unit)))
	text = strconv.AppendInt(text, scaled/unit, 10)
	point := len(text)
	text = strconv.AppendInt(text, unit+scaled%unit, 10) // the leading 1 pads with zeros, and is then replaced by the point
	text[point] = '.'
	return text
}
