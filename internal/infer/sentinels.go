package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// float32 rounds eight nines or more up to a power of ten.
var sentinel = regexp.MustCompile(`^-?(9{2,}(\.9+)?|9{2,}[78]|8{3,}|7{3,}|3276[78]|65535|214748364[78]|429496729[56]|10{8,})$`)

func spellNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// MayBeSentinel reports whether a number is one that is often written for a missing value, such as -999.
func MayBeSentinel(n float64) bool {
	return (n <= -99 || n >= 99) && sentinel.MatchString(spellNumber(n))
}

// Sentinels finds, among a column's different values in order, those that may be sentinels and lie over so many times
// the others' range away from them. Below values that are never negative, any distance will do. It also returns that range.
func Sentinels(sorted []float64, ranges float64) (marks []float64, low, high float64) {
	usual := slices.DeleteFunc(slices.Clone(sorted), MayBeSentinel)
	if len(usual) < 3 {
		return nil, 0, 0
	}
	low, high = usual[0], usual[len(usual)-1]
	for _, n := range sorted {
		if max(low-n, n-high) > ranges*(high-low) || n < 0 && low >= 0 {
			marks = append(marks, n)
		}
	}
	return marks, low, high
}

// loneNegative finds a recurring value such as -1 or -200 among many that are not negative, if it is far commoner than they
// are, or far from them. It also returns their range.
func (p *profile) loneNegative() (marks []float64, low, high float64) {
	const leastRows, timesCommoner = 3, 5
	numbers, rows := p.countedNumbers(), 0
	if len(numbers) <= manyValues || numbers[0] >= 0 || numbers[1] < 0 {
		return nil, 0, 0
	}
	for _, v := range p.values {
		if v.kind == numberCell && v.number < 0 {
			rows = v.count
		}
	}
	low, high = numbers[1], numbers[len(numbers)-1]
	if rows < leastRows || rows*len(numbers) < timesCommoner*p.counted && 4*(low-numbers[0]) < high-low {
		return nil, 0, 0
	}
	return numbers[:1], low, high
}

// checkSentinels refuses a target that has any, since their rows would be lost if the guess were wrong.
func (s *survey) checkSentinels() *problem {
	p := s.class
	if p.earlierRules || p.confirmed {
		return nil
	}
	numbers, low, high := Sentinels(slices.Compact(slices.Sorted(slices.Values(append(p.countedNumbers(), p.extremes...)))), 1)
	if numbers == nil {
		numbers, low, high = p.loneNegative()
	}
	if numbers == nil {
		return nil
	}
	var marks []string
	for _, n := range numbers {
		marks = append(marks, spellNumber(n))
	}
	fault := s.fault(p, fmt.Sprintf("%s in the target, %s, looks like a mark of a missing value, since the others are from %g to %g", strings.Join(marks, " and "), p.label(), low, high),
		fmt.Sprintf("leave those rows out with --missing %s, or add --numeric %s if they are true values", strings.Join(marks, ","), p.number()))
	return &problem{fault, "--missing", marks}
}
