package dataset

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/infer"
	"github.com/gradsweep/gradsweep/internal/schema"
)

// removeSentinels makes gaps of values such as -999 in some numeric inputs, which would otherwise squeeze the true values together.
func (s *Set) removeSentinels(columns []int) {
	var found []string
	for _, a := range s.Schema.Attributes() {
		if _, listed := slices.BinarySearch(columns, a.Column); listed && s.removeSentinelsOf(a) {
			c := s.Schema.Columns[a.Column]
			found = append(found, strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.10g", c.Sentinels), "[]"), " ", " and ")+" in "+s.label(a.Column))
		}
	}
	if found != nil {
		s.recordRanges()
		s.notes = append(s.notes, "values far from all others are taken as missing: "+english.Some(found, ", ", 3))
	}
}

func (s *Set) removeSentinelsOf(a schema.Attribute) bool {
	const leastRanges = 8 // a true 99, or a value at which amounts were cut off, lies nearer
	c, seen := &s.Schema.Columns[a.Column], s.Schema.Seen[a.Column]
	// asWritten undoes the rounding to float32 of a number with few digits.
	asWritten := func(raw float32) float64 {
		n := float64(float32(float64(raw) + c.Origin))
		if !infer.MayBeSentinel(n) {
			n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', -1, 32), 64)
		}
		return n
	}
	if !infer.MayBeSentinel(asWritten(seen.Low)) && !infer.MayBeSentinel(asWritten(seen.High)) {
		return false
	}
	rows := map[float32]int{}
	for row := range s.OwnRows() {
		if raw := s.Data.Row(row)[a.First]; raw == raw {
			rows[raw]++
		}
	}
	var values []float64
	for _, raw := range slices.Sorted(maps.Keys(rows)) {
		values = append(values, asWritten(raw))
	}
	marks, _, _ := infer.Sentinels(values, leastRanges)
	var raws []float32
	for _, n := range marks {
		// 99.99 is a price. A positive value in most rows has a meaning of its own, such as "never".
		isPrice := n > 0 && strings.HasSuffix(fmt.Sprint(n), ".99")
		if raw := float32(n - c.Origin); !isPrice && rows[raw] > 0 && (n < 0 || 2*rows[raw] < s.OwnRows()) {
			c.Sentinels, raws = append(c.Sentinels, n), append(raws, raw)
			s.gaps[a.Column] += rows[raw]
		}
	}
	for row := range s.OwnRows() {
		if raw := &s.Data.Row(row)[a.First]; slices.Contains(raws, *raw) {
			*raw = gap
		}
	}
	return raws != nil
}
