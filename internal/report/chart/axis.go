package chart

import (
	"math"
	"strconv"
	"strings"
)

// Axis is a range of values, widened as they are included.
type Axis struct {
	Label string
	Log   bool

	low, high float64
	used      bool
}

// Include makes room for the values that the axis can show.
func (a *Axis) Include(values ...float64) {
	for _, v := range values {
		if !a.shows(v) {
			continue
		}
		if !a.used {
			a.low, a.high, a.used = v, v, true
		}
		a.low, a.high = min(a.low, v), max(a.high, v)
	}
}

func (a Axis) shows(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) && (!a.Log || v > 0) }

// scale is an axis with round ends, laid along the pixels from..to.
type scale struct {
	Axis
	from, to     float64
	major, minor []float64
}

func (a Axis) along(from, to float64) scale {
	if !a.used {
		a.Include(1)
	}
	s := scale{Axis: a, from: from, to: to}
	if a.Log {
		s.logTicks()
	} else {
		s.linearTicks()
	}
	return s
}

func (s *scale) linearTicks() {
	span := max(s.high-s.low, 1)
	step := math.Pow10(int(math.Floor(math.Log10(span / 7))))
	for _, times := range []float64{1, 2, 5, 10} {
		if span/(step*times) <= 7 {
			step *= times
			break
		}
	}
	first, last := math.Floor(s.low/step+1e-9), math.Ceil(s.high/step-1e-9)
	if first == last {
		first, last = max(0, first-1), max(1, last)
	}
	s.low, s.high = first*step, last*step
	for i := first; i <= last; i++ {
		s.major = append(s.major, i*step)
	}
}

// logTicks ends the axis on single digits, and labels decades, with 2 and 5 if there are few.
func (s *scale) logTicks() {
	if s.high < 4*s.low {
		s.high = 4 * s.low
	}
	unit := func(v float64) float64 { return math.Pow10(int(math.Floor(math.Log10(v) + 1e-9))) }
	s.low = math.Floor(s.low/unit(s.low)+1e-9) * unit(s.low)
	s.high = math.Ceil(s.high/unit(s.high)-1e-9) * unit(s.high)
	decades := math.Log10(s.high / s.low)
	every := int(decades/7) + 1
	for power := int(math.Floor(math.Log10(s.low))); math.Pow10(power) <= s.high*1.001; power++ {
		for digit := 1; digit <= 9; digit++ {
			switch v := float64(digit) * math.Pow10(power); {
			case v < s.low*0.999 || v > s.high*1.001:
			case digit == 1 && power%every == 0, decades < 2 && (digit == 2 || digit == 5):
				s.major = append(s.major, v)
			case digit == 1 || every == 1:
				s.minor = append(s.minor, v)
			}
		}
	}
}

// at is a value's pixel. A value beyond an end is drawn at that end.
func (s scale) at(v float64) float64 {
	v = min(max(v, s.low), s.high)
	share := (v - s.low) / (s.high - s.low)
	if s.Log {
		share = math.Log(v/s.low) / math.Log(s.high/s.low)
	}
	return s.from + share*(s.to-s.from)
}

var superscripts = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹", "-", "⁻")

func (s scale) tickLabel(v float64) string {
	upright := s.from > s.to // its margin has room for four digits
	if s.high <= 1e5 && !(s.Log && (s.low < 1e-3 || upright && s.high >= 1e4)) {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 6, 64), 64) // FormatFloat's output always parses
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	power := int(math.Floor(math.Log10(v) + 1e-9))
	label := "10" + superscripts.Replace(strconv.Itoa(power))
	if digit := math.Round(v / math.Pow10(power)); digit != 1 {
		return number(digit) + "×" + label
	}
	return label
}
