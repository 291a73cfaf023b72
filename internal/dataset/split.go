package dataset

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Parts turns the shares of training, hold-out and test rows, in per cent, into numbers of rows.
func (s *Set) Parts(split [3]float64) (mlp.Parts, error) {
	given := fmt.Sprintf("the split %g,%g,%g", split[0], split[1], split[2])
	if sum := split[0] + split[1] + split[2]; !(math.Abs(sum-100) < 1e-6) || min(split[0], split[1], split[2]) < 0 {
		return mlp.Parts{}, &Error{Cause: given + " is not three shares that sum to 100", Remedy: "give --split shares such as 60,20,20"}
	}
	rows := len(s.Data.Labels) - s.TestRows
	if s.TrainsOnAll {
		return mlp.Parts{Train: rows, Test: s.TestRows}, nil
	}
	if s.TestRows > 0 && split[2] != 0 {
		return mlp.Parts{}, &Error{Cause: given + " has a test share, but --test gives the test rows", Remedy: "give --split two shares, such as 75,25"}
	}
	share := func(perCent float64) int { return int(math.Round(float64(float64(rows)*perCent) / 100)) }
	parts := mlp.Parts{Holdout: share(split[1]), Test: share(split[2])}
	parts.Train = rows - parts.Holdout - parts.Test
	for i, size := range []int{parts.Train, parts.Holdout, parts.Test} {
		if i == 0 && split[0] == 0 || size <= 0 && split[i] > 0 {
			return mlp.Parts{}, &Error{File: s.Name,
				Cause:  fmt.Sprintf("%s of %s leaves no %s rows", given, plural(rows, "row"), [...]string{"training", "hold-out", "test"}[i]),
				Remedy: "give that part a larger share with --split, or train on all rows with --split 100,0,0"}
		}
	}
	parts.Test += s.TestRows
	return parts, nil
}

// Trials draws the first n splits of a seed, and fits each one's scaling:
// standard, range or none. A trial does not depend on n.
func (s *Set) Trials(seed uint64, split [3]float64, scale string, n int) ([]*mlp.Trial, error) {
	return s.TrialsContext(context.Background(), seed, split, scale, n)
}

// TrialsContext is like Trials, but stops with the context's cause once it ends.
func (s *Set) TrialsContext(ctx context.Context, seed uint64, split [3]float64, scale string, n int) ([]*mlp.Trial, error) {
	parts, err := s.Parts(split)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(scalings, scale) {
		return nil, &Error{Cause: fmt.Sprintf("there is no scaling %q", scale), Remedy: "give --scale standard, range or none"}
	}
	labels := s.Data.Labels[:len(s.Data.Labels)-s.TestRows]
	drawn := !s.KeepOrder && !s.TrainsOnAll
	var members [][]int32
	var slots []slot
	if drawn {
		members = make([][]int32, s.Data.Classes)
		for row, label := range labels {
			members[label] = append(members[label], int32(row))
		}
		slots = stratify(members, parts)
	}
	var trials []*mlp.Trial
	for index := range n {
		t := &mlp.Trial{Data: s.Data, Seed: seed, Index: index, Parts: parts, Rows: make([]int32, parts.Rows())}
		for position := range t.Rows {
			t.Rows[position] = int32(position)
		}
		if drawn {
			shuffled := shuffleEach(members, mlp.NewStream(seed, index, mlp.ForSplit))
			for position, slot := range slots {
				t.Rows[position] = shuffled[slot.class][slot.rank]
			}
		}
		if fitScaling(ctx, t, scale); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		trials = append(trials, t)
	}
	return trials, nil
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
