package dataset

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/schema"
)

// hashedRow is a row with the hash of its inputs and its output.
type hashedRow struct {
	hash uint64
	row  int32
}

// equalRows sorts the rows, and returns each set of two or more equal ones, in the file's order. It also counts the different rows.
func equalRows(rows []hashedRow) (sets [][]int32, different int) {
	slices.SortFunc(rows, func(a, b hashedRow) int { return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.row, b.row)) })
	for from, to := 0, 0; from < len(rows); from, different = to, different+1 {
		for to < len(rows) && rows[to].hash == rows[from].hash {
			to++
		}
		if to-from > 1 {
			set := make([]int32, to-from)
			for i := range set {
				set[i] = rows[from+i].row
			}
			sets = append(sets, set)
		}
	}
	return sets, different
}

// valueOf identifies an attribute's value in a row: a number by its bits, and a category by its index, which is -1 if it is missing.
func (s *Set) valueOf(a schema.Attribute, row int32) int32 {
	inputs := s.Data.Row(int(row))[a.First:][:a.Width]
	if a.Nominal {
		return int32(slices.Index(inputs, 1))
	}
	return int32(mlp.Bits(inputs[0]))
}

// withoutNaturalRepeats drops the sets of equal rows that new data would have too, so that scoring them is fair. That is all of them
// if the columns allow few different rows, and otherwise those whose values are so common that chance explains half of their rows.
func (s *Set) withoutNaturalRepeats(sets [][]int32, different int) [][]int32 {
	rows, possible := len(s.Data.Labels), 1.0
	byChance := slices.Repeat([]float64{float64(rows)}, len(sets))
	natural := func(i int) bool { return 2*byChance[i] >= float64(len(sets[i])) }
	for _, a := range s.Schema.Attributes() {
		doubtful := false
		for i := range sets {
			doubtful = doubtful || natural(i)
		}
		if len(sets) == 0 || !doubtful && possible >= 10*float64(different) {
			break
		}
		if a.Part != "" && a.Part != schema.Elapsed && s.Schema.Columns[a.Column].Parts[0] == schema.Elapsed {
			continue // it follows from the time elapsed
		}
		counts := map[int32]int32{}
		for row := range int32(rows) {
			counts[s.valueOf(a, row)]++
		}
		possible *= float64(len(counts))
		for i, set := range sets {
			byChance[i] *= float64(counts[s.valueOf(a, set[0])]) / float64(rows)
		}
	}
	var copies [][]int32
	for i, set := range sets {
		if possible >= 10*float64(different) && !natural(i) {
			copies = append(copies, set)
		}
	}
	return copies
}

// keepTogether joins the groups that hold copies of one row. With no groups, each row starts as one.
func keepTogether(groups []int32, copies [][]int32, rows int) []int32 {
	if len(copies) == 0 {
		return groups
	}
	joinedTo := make([]int32, rows) // a lower number, or its own
	for i := range joinedTo {
		joinedTo[i] = int32(i)
	}
	largest := rows / 5 // a few chance copies must not chain a column's groups into one
	if groups == nil {
		groups, largest = slices.Clone(joinedTo), rows
	}
	sizes := make([]int, rows)
	for _, group := range groups {
		sizes[group]++
	}
	root := func(group int32) int32 {
		for joinedTo[group] != group {
			joinedTo[group] = joinedTo[joinedTo[group]]
			group = joinedTo[group]
		}
		return group
	}
	for _, set := range copies {
		for _, row := range set[1:] {
			if a, b := root(groups[set[0]]), root(groups[row]); a != b && sizes[a]+sizes[b] <= largest {
				joinedTo[max(a, b)], sizes[min(a, b)] = min(a, b), sizes[a]+sizes[b]
			}
		}
	}
	together := make([]int32, rows)
	for row, group := range groups {
		together[row] = root(group)
	}
	return together
}

// noteCopies says how many rows are copies, if a tenth are. With a test file, it judges that file's rows.
func (s *Set) noteCopies(copies [][]int32) {
	const few = 10
	rows, repeats, what := s.OwnRows(), 0, "of the rows repeat an earlier row"
	if s.TestRows > 0 {
		rows, what = s.TestRows, "of the test rows are also in the training file, so the test figures may flatter the model"
	}
	for _, set := range copies {
		if own, _ := slices.BinarySearch(set, int32(s.OwnRows())); s.TestRows == 0 {
			repeats += own - 1
		} else if own > 0 {
			repeats += len(set) - own
		}
	}
	if repeats >= few && 10*repeats >= rows {
		s.notes = append(s.notes, fmt.Sprintf("%d%% %s", 100*repeats/rows, what))
	}
}
