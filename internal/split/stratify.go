package split

import (
	"cmp"
	"slices"

	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// stratified draws each trial's rows anew, with the same number of each class in each part.
func stratified(s *dataset.Set, seed uint64, parts mlp.Parts) rowsOfTrial {
	members := make([][]int32, s.Data.Classes)
	for row, label := range s.Data.Labels[:s.OwnRows()] {
		members[label] = append(members[label], int32(row))
	}
	slots := stratify(members, parts)
	return func(trial int) ([]int32, mlp.Parts) {
		rows, shuffled := dataset.Consecutive(0, parts.Rows()), shuffleEach(members, mlp.NewStream(seed, trial, mlp.ForSplit))
		for position, slot := range slots {
			rows[position] = shuffled[slot.class][slot.rank]
		}
		return rows, parts
	}
}

// slot stands for the rank-th row of a class, whichever row a trial's shuffle makes that.
type slot struct{ class, rank int32 }

// stratify sorts the slots by (rank + 1/2) / class size, so that any run of
// them holds the classes in proportion. Every trial uses this one order.
func stratify(members [][]int32, parts mlp.Parts) []slot {
	var slots []slot
	for class, rows := range members {
		for rank := range rows {
			slots = append(slots, slot{int32(class), int32(rank)})
		}
	}
	byPlace := func(a, b slot) int {
		return cmp.Or(
			cmp.Compare((2*int64(a.rank)+1)*int64(len(members[b.class])), (2*int64(b.rank)+1)*int64(len(members[a.class]))),
			cmp.Compare(a.class, b.class))
	}
	// Each class's first row goes ahead, so that training sees every class however small its share.
	slices.SortFunc(slots, func(a, b slot) int {
		return cmp.Or(cmp.Compare(min(a.rank, 1), min(b.rank, 1)), byPlace(a, b))
	})
	slices.SortFunc(slots[:parts.Train], byPlace)
	return slots
}

// shuffleEach returns each class's rows in a random order, by Fisher and Yates's method.
func shuffleEach(members [][]int32, stream mlp.Stream) [][]int32 {
	shuffled := make([][]int32, len(members))
	var draws uint64
	for class, rows := range members {
		rows = slices.Clone(rows)
		for i := len(rows) - 1; i > 0; i-- {
			j := stream.Below(draws, i+1)
			rows[i], rows[j] = rows[j], rows[i]
			draws++
		}
		shuffled[class] = rows
	}
	return shuffled
}
