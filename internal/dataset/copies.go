package dataset

import (
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/schema"
)

// equalRows returns each set of two or more rows with one hash, in the file's order. It also counts the different rows.
func equalRows(hashes []uint64) (sets [][]int32, different int) {
	// A table of first rows, numbered from 1, takes a fraction of a map's time and memory.
	firsts, setOf := make([]int32, 2*len(hashes)), map[int32]int{}
	for row, hash := range hashes {
		slot := hash % uint64(len(firsts))
		for firsts[slot] != 0 && hashes[firsts[slot]-1] != hash {
			slot = (slot + 1) % uint64(len(firsts))
		}
		if first := firsts[slot] - 1; first < 0 {
			firsts[slot], different = int32(row+1), different+1
		} else if i, known := setOf[first]; known {
			sets[i] = append(sets[i], int32(row))
		} else {
			setOf[first], sets = len(sets), append(sets, []int32{first, int32(row)})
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
	joinedTo := Consecutive(0, rows) // a lower number, or its own
	largest := rows / 5              // a few chance copies must not chain a column's groups into one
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
