package dataset

// FORWARD: use packages split and transform; this whole file goes.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// group is rows that stay on one side of every split.
type group struct {
	rows  []int32
	class int32 // its commonest
}

// groupsOf sorts rows into their groups, in the order of their first rows. Without --group, each row is one.
func (s *Set) groupsOf(rows []int32) (groups []group) {
	if s.Groups == nil {
		for i, row := range rows {
			groups = append(groups, group{rows[i : i+1], s.Data.Labels[row]})
		}
		return groups
	}
	place := map[int32]int{}
	for _, row := range rows {
		i, seen := place[s.Groups[row]]
		if !seen {
			i, place[s.Groups[row]], groups = len(groups), len(groups), append(groups, group{})
		}
		groups[i].rows = append(groups[i].rows, row)
	}
	counts := map[int32]int{}
	for i := range groups {
		clear(counts)
		for _, row := range groups[i].rows {
			class := s.Data.Labels[row]
			if counts[class]++; counts[class] > counts[groups[i].class] {
				groups[i].class = class
			}
		}
	}
	return groups
}

// MostFolds is the number of folds at which each has one group, or one row, if no test share is set aside.
func (s *Set) MostFolds() int { return len(s.groupsOf(firstRows(s.OwnRows()))) }

// divide gives each part its rows, in the file's order. The parts' sizes are near their shares, and none
// with a share is empty. There must be as many groups as such parts.
func (s *Set) divide(groups []group, shares []float64, stream mlp.Stream) [][]int32 {
	parts := make([][]int32, len(shares))
	var open []int
	var weights []float64
	for part, share := range shares {
		if share > 0 {
			open, weights = append(open, part), append(weights, share)
		}
	}
	divided := cutInOrder(groups, weights)
	if !s.KeepOrder {
		divided = deal(groups, weights, s.Data.Classes, stream)
	}
	for i, part := range open {
		slices.Sort(divided[i])
		parts[part] = divided[i]
	}
	return parts
}

// deal takes the groups of one class after another, in a random order. Each goes to the part
// that has the least of that class for its share and, among equals, the fewest rows.
func deal(groups []group, shares []float64, classes int, stream mlp.Stream) [][]int32 {
	byClass := make([][]int32, classes)
	for i, g := range groups {
		byClass[g.class] = append(byClass[g.class], int32(i))
	}
	parts := make([][]int32, len(shares))
	for _, members := range shuffleEach(byClass, stream) {
		ofClass := make([]int, len(shares))
		for _, member := range members {
			rows := groups[member].rows
			// Counting half of the new group keeps a large one out of a small part.
			load := func(held, part int) float64 { return float64(2*held+len(rows)) / shares[part] }
			best := 0
			for part := range parts {
				if cmp.Or(cmp.Compare(min(len(parts[part]), 1), min(len(parts[best]), 1)),
					cmp.Compare(load(ofClass[part], part), load(ofClass[best], best)),
					cmp.Compare(load(len(parts[part]), part), load(len(parts[best]), best))) < 0 {
					best = part
				}
			}
			parts[best], ofClass[best] = append(parts[best], rows...), ofClass[best]+len(rows)
		}
	}
	return parts
}

// cutInOrder makes each part of consecutive groups.
func cutInOrder(groups []group, shares []float64) [][]int32 {
	var rows, whole float64
	for _, g := range groups {
		rows += float64(len(g.rows))
	}
	for _, share := range shares {
		whole += share
	}
	parts, part, taken, reach := make([][]int32, len(shares)), 0, 0.0, shares[0]
	for i, g := range groups {
		if later := len(parts) - 1 - part; i > 0 && later > 0 && (taken >= rows*reach/whole || len(groups)-i == later) {
			part++
			reach += shares[part]
		}
		parts[part], taken = append(parts[part], g.rows...), taken+float64(len(g.rows))
	}
	return parts
}

// groupSplitter draws each trial's split anew, from whole groups.
func (s *Set) groupSplitter(seed uint64, shares [3]float64) (splitter, error) {
	groups := s.groupsOf(firstRows(s.OwnRows()))
	if needed := len(slices.DeleteFunc(slices.Clone(shares[:]), func(share float64) bool { return share == 0 })); len(groups) < needed {
		return nil, &api.InputError{File: s.Name, Cause: fmt.Sprintf("--group makes %s, too few for a split into %d parts", english.Count(len(groups), "group"), needed),
			Remedy: "name a column with more values, or leave --group out"}
	}
	return func(trial int) ([]int32, mlp.Parts) {
		parts := s.divide(groups, shares[:], mlp.NewStream(seed, trial, mlp.ForSplit))
		return joinParts(parts[0], parts[1], slices.Concat(parts[2], s.TestFileRows()))
	}, nil
}

// foldSplitter keeps the test rows of trial 0 of another splitter, and holds out each fold of the rest in turn.
func (s *Set) foldSplitter(seed uint64, testAside splitter) (splitter, error) {
	rows, parts := testAside(0)
	rest, test := slices.Sorted(slices.Values(rows[:parts.Train])), rows[parts.Train:]
	groups := s.groupsOf(rest)
	if len(groups) < s.Folds {
		few := english.Count(len(groups), "row")
		if s.Groups != nil {
			few = english.Count(len(groups), "group") + " of --group"
		}
		return nil, &api.InputError{File: s.Name, Cause: fmt.Sprintf("%d folds cannot be made of the %s outside the test part", s.Folds, few),
			Remedy: "give fewer --folds, or more data"}
	}
	// Trial 0's stream set the test rows aside, and no other trial draws a split.
	folds := s.divide(groups, slices.Repeat([]float64{1}, s.Folds), mlp.NewStream(seed, 1, mlp.ForSplit))
	return func(trial int) ([]int32, mlp.Parts) {
		heldOut := folds[trial%s.Folds]
		train := slices.DeleteFunc(slices.Clone(rest), func(row int32) bool {
			_, found := slices.BinarySearch(heldOut, row)
			return found
		})
		return joinParts(train, heldOut, test)
	}, nil
}

func joinParts(train, holdout, test []int32) ([]int32, mlp.Parts) {
	return slices.Concat(train, holdout, test), mlp.Parts{Train: len(train), Holdout: len(holdout), Test: len(test)}
}

func firstRows(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

// FoldNotices names the classes that have too few rows to be in every fold.
func (s *Set) FoldNotices(t *mlp.Trial) []string {
	counts := make([]int, s.Data.Classes)
	for _, row := range t.Rows[:t.Parts.TestSpan().From] {
		counts[s.Data.Labels[row]]++
	}
	var rare []string
	for class, name := range s.ClassNames {
		if counts[class] < s.Folds {
			rare = append(rare, name)
		}
	}
	if len(rare) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("some classes have fewer rows than the %d folds, so not every fold holds them out, and their figures are rough: %s",
		s.Folds, english.QuoteSome(rare, 3))}
}
