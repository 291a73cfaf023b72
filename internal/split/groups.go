package split

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// group is rows that stay on one side of every split.
type group struct {
	rows  []int32
	class int32 // its commonest
}

// groupsOf sorts rows into their groups, in the order of time if they are split by it, and otherwise of their first rows.
func (o Options) groupsOf(s *dataset.Set, rows []int32) (groups []group) {
	together := o.together(s)
	place := make([]int32, len(together)) // in groups, from 1
	for i, row := range rows {
		if together != nil && place[together[row]] > 0 {
			g := &groups[place[together[row]]-1]
			g.rows = append(g.rows, row)
			continue
		}
		if groups = append(groups, group{rows[i : i+1 : i+1], s.Data.Labels[row]}); together != nil {
			place[together[row]] = int32(len(groups))
		}
	}
	if o.inTime(s) {
		slices.SortFunc(groups, func(a, b group) int { return cmp.Compare(together[a.rows[0]], together[b.rows[0]]) })
	}
	counts := map[int32]int{}
	for i := range groups {
		if len(groups[i].rows) == 1 {
			continue
		}
		clear(counts)
		groups[i].class = 0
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
func MostFolds(s *dataset.Set) int {
	return len(Options{}.groupsOf(s, dataset.Consecutive(0, s.OwnRows())))
}

// divide gives each part its rows, in the file's order. The parts' sizes are near their shares, and none
// with a share is empty. There must be as many groups as such parts.
func (o Options) divide(s *dataset.Set, groups []group, shares []float64, stream mlp.Stream) [][]int32 {
	parts := make([][]int32, len(shares))
	var used []int
	var weights []float64
	for part, share := range shares {
		if share > 0 {
			used, weights = append(used, part), append(weights, share)
		}
	}
	var divided [][]int32
	if o.KeepOrder || o.inTime(s) {
		divided = cutInOrder(groups, weights)
	} else {
		divided = dealByClass(groups, weights, s.Data.Classes, stream)
	}
	for i, part := range used {
		slices.Sort(divided[i])
		parts[part] = divided[i]
	}
	return parts
}

// dealByClass takes the groups of one class after another, in a random order. Each goes to the part
// that has the least of that class for its share and, among equals, the fewest rows.
func dealByClass(groups []group, shares []float64, classes int, stream mlp.Stream) [][]int32 {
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

// byGroups draws each trial's split anew, from whole groups.
func byGroups(s *dataset.Set, o Options, sizes mlp.Parts) (rowsOfTrial, error) {
	groups := o.groupsOf(s, dataset.Consecutive(0, s.OwnRows()))
	if needed := len(slices.DeleteFunc(slices.Clone(o.Shares[:]), func(share float64) bool { return share == 0 })); len(groups) < needed {
		return nil, &api.InputError{File: s.Name, Cause: fmt.Sprintf("a split into %d parts cannot be made of %s", needed, o.countGroups(s, len(groups))),
			Remedy: "give more data, or --group a column with more values"}
	}
	if s.Groups == nil && !o.KeepOrder && !o.inTime(s) {
		return withCopies(s, o, groups, sizes), nil
	}
	return func(trial int) ([]int32, mlp.Parts) {
		parts := o.divide(s, groups, o.Shares[:], mlp.NewStream(o.Seed, trial, mlp.ForSplit))
		return joinParts(parts[0], parts[1], slices.Concat(parts[2], s.TestFileRows()))
	}, nil
}

// byFolds sets the test rows aside once, and holds out each fold of the rest in turn.
func byFolds(s *dataset.Set, o Options) (rowsOfTrial, error) {
	testAside, err := choose(s, Options{Seed: o.Seed, Shares: [3]float64{o.Shares[0] + o.Shares[1], 0, o.Shares[2]}, KeepOrder: o.KeepOrder, ByRow: o.ByRow})
	if err != nil {
		return nil, err
	}
	rows, parts := testAside(0)
	rest, test := slices.Sorted(slices.Values(rows[:parts.Train])), rows[parts.Train:]
	groups := o.groupsOf(s, rest)
	if len(groups) < o.Folds {
		return nil, &api.InputError{File: s.Name, Cause: fmt.Sprintf("%d folds cannot be made of the %s outside the test part", o.Folds, o.countGroups(s, len(groups))),
			Remedy: "give fewer --folds, or more data"}
	}
	// Trial 0's stream set the test rows aside, and no other trial draws a split.
	folds := o.divide(s, groups, slices.Repeat([]float64{1}, o.Folds), mlp.NewStream(o.Seed, 1, mlp.ForSplit))
	return func(trial int) ([]int32, mlp.Parts) {
		heldOut := folds[trial%o.Folds]
		train := slices.DeleteFunc(slices.Clone(rest), func(row int32) bool {
			_, found := slices.BinarySearch(heldOut, row)
			return found
		})
		return joinParts(train, heldOut, test)
	}, nil
}

// countGroups spells a number of groups, by what makes them.
func (o Options) countGroups(s *dataset.Set, n int) string {
	switch {
	case s.Groups != nil:
		return english.Count(n, "group") + " of --group"
	case o.inTime(s):
		return english.Count(n, "different time")
	case o.together(s) != nil:
		return english.Count(n, "different row")
	}
	return english.Count(n, "row")
}

func joinParts(train, holdout, test []int32) ([]int32, mlp.Parts) {
	return slices.Concat(train, holdout, test), mlp.Parts{Train: len(train), Holdout: len(holdout), Test: len(test)}
}
