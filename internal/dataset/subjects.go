package dataset

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/gradsweep/gradsweep/internal/infer"
	"github.com/gradsweep/gradsweep/internal/schema"
)

// checkSubjects refuses a column that acts as the subjects' names, whatever it is called.
func (s *Set) checkSubjects(file string, columns []int) error {
	attributes := s.Schema.Attributes()
	if s.Groups != nil || len(columns) == 0 || len(attributes) < 2 {
		return nil
	}
	rows := Consecutive(0, s.OwnRows())
	if s.Together != nil && !s.InTime { // copies are no evidence
		rows = slices.DeleteFunc(rows, func(row int32) bool { return s.Together[row] != row })
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	for _, a := range attributes {
		if _, listed := slices.BinarySearch(columns, a.Column); listed && s.namesSubjects(a, attributes, rows) {
			return infer.SubjectFault(file, a.Column, s.Schema.Columns[a.Column].Name, strconv.Itoa(a.Column+1))
		}
	}
	return nil
}

// namesSubjects reports whether rows with one value of an attribute all have one output, or are alike both in their output and in
// most other numbers. The rows must be in a random order.
func (s *Set) namesSubjects(a schema.Attribute, all []schema.Attribute, rows []int32) bool {
	const leastPairs, mostPairs, manySubjects = 30, 500, 20
	var same, strangers, next [][2]int32 // pairs of rows: with one value, at random, and with neighbouring values
	latest := map[int32]int32{}
	for i := 0; i < len(rows) && len(same) < mostPairs; i++ {
		value := s.valueOf(a, rows[i])
		if other, seen := latest[value]; seen {
			same, strangers = append(same, [2]int32{other, rows[i]}), append(strangers, [2]int32{rows[i-1], rows[i]})
		}
		latest[value] = rows[i]
	}
	if len(same) < max(leastPairs, min(2*len(latest), mostPairs)) || !(2*meanDifference(same, s.outputDifference) < meanDifference(strangers, s.outputDifference)) {
		return false
	}
	// Values that each belong to a short time, as weeks do, already stay within a stretch.
	timeApart := func(a, b int32) float64 { return math.Abs(float64(s.Together[a] - s.Together[b])) }
	if s.InTime && 2*meanDifference(same, timeApart) < meanDifference(strangers, timeApart) {
		return false
	}
	sorted := slices.SortedFunc(maps.Values(latest), func(x, y int32) int {
		return cmp.Compare(s.Data.Row(int(x))[a.First], s.Data.Row(int(y))[a.First])
	})
	for i := 1; i < len(sorted); i++ {
		next = append(next, [2]int32{sorted[i-1], sorted[i]})
	}
	// A measurement may decide as much, but then rows with neighbouring values are alike too.
	decides := func(differ difference, times float64) bool {
		apart := meanDifference(strangers, differ)
		return times*meanDifference(same, differ) < apart && (a.Nominal || 3*meanDifference(next, differ) > 2*apart)
	}
	numbers, decided := 0, 0
	for _, other := range all {
		if !other.Nominal && other != a {
			if numbers++; decides(s.inputDifference(other), 3) {
				decided++
			}
		}
	}
	return len(latest) >= manySubjects && decides(s.outputDifference, 20) || decided >= 2 && 2*decided > numbers
}

func meanDifference(pairs [][2]int32, differ difference) float64 {
	var sum, count float64
	for _, pair := range pairs {
		if d := differ(pair[0], pair[1]); !math.IsNaN(d) {
			sum, count = sum+d, count+1
		}
	}
	return sum / count
}
