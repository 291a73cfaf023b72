package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Axis is a range of values, widened as they are included.
type Axis struct {
	Label string
	Log   bool
	// Binary puts a Log axis's ticks at powers of two, as suits batch sizes.
	Binary bool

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

// scale is an axis laid along the pixels from..to. An upright one has from > to.
type scale struct {
	Axis
	from, to float64
	ticks    []float64
}

// along fits the axis to its values, with a margin that keeps symbols off the frame, and takes the densest ticks whose labels have room.
func (a Axis) along(from, to float64) scale {
	const margin = 0.045
	const leastRatio = 5 // any such range has two of the ticks 1, 2, 5, 10
	if !a.used {
		a.Include(1)
	}
	s := scale{Axis: a, from: from, to: to}
	if a.Log {
		ratio := a.high / a.low
		room := max(math.Pow(ratio, margin), math.Sqrt(leastRatio/ratio))
		s.low, s.high = a.low/room, a.high*room
	} else {
		if a.high-a.low <= 1e-5*math.Abs(a.high) { // widen towards zero, so as to stay in the range of a score
			a.low, a.high = min(a.low, 0.99*a.low), max(a.high, 0.99*a.high)
		}
		if a.high == a.low {
			a.high++
		}
		room := margin * (a.high - a.low)
		s.low, s.high = a.low-room, a.high+room
	}
	for sparseness := 0; sparseness == 0 || s.crowded(); sparseness++ {
		ticks := slices.DeleteFunc(s.candidates(sparseness), func(v float64) bool { return v < s.low || v > s.high })
		if len(ticks) < 2 && sparseness > 0 {
			break
		}
		s.ticks = ticks
	}
	return s
}

// candidates are round values that cover the range.
func (s scale) candidates(sparseness int) (ticks []float64) {
	if !s.Log {
		step := math.Pow10(int(math.Floor(math.Log10(s.high-s.low)))-1+sparseness/3) * []float64{1, 2, 5}[sparseness%3]
		for i := math.Floor(s.low / step); i*step <= s.high; i++ {
			ticks = append(ticks, i*step)
		}
		return ticks
	}
	base, digits, every := 10.0, []float64{1}, max(1, sparseness-1)
	if s.Binary {
		if base, every = 2, 1<<sparseness; s.high > 32*s.low {
			every *= 2
		}
	} else if sparseness < 2 {
		digits = [][]float64{{1, 2, 5}, {1, 3}}[sparseness]
	}
	for power := every * int(math.Floor(math.Log(s.low)/math.Log(base)/float64(every))); math.Pow(base, float64(power)) <= s.high; power += every {
		for _, digit := range digits {
			if !s.Binary || power >= 0 {
				ticks = append(ticks, digit*math.Pow(base, float64(power)))
			}
		}
	}
	return ticks
}

func (s scale) crowded() bool {
	for i := 1; i < len(s.ticks); i++ {
		a, b, needed := s.ticks[i-1], s.ticks[i], 24.0
		if s.from < s.to {
			needed = max(30, (textWidth(s.tickLabel(a))+textWidth(s.tickLabel(b)))/2+9)
		}
		if math.Abs(s.at(b)-s.at(a)) < needed {
			return true
		}
	}
	return false
}

// at is a value's pixel.
func (s scale) at(v float64) float64 {
	share := (v - s.low) / (s.high - s.low)
	if s.Log {
		share = math.Log(v/s.low) / math.Log(s.high/s.low)
	}
	return s.from + share*(s.to-s.from)
}

// tickLabel shortens large counts as the tables do, as in "10k".
func (s scale) tickLabel(v float64) string {
	suffix := ""
	for _, unit := range "kMGTPE" {
		if v >= 1000 && s.high >= 1e4 && !s.Binary {
			v, suffix = v/1000, string(unit)
		}
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 9, 64), 64) // FormatFloat's output always parses
	if s.Log && rounded < 1e-4 {
		return strings.Replace(strconv.FormatFloat(rounded, 'g', -1, 64), "e-0", "e-", 1)
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64) + suffix
}
