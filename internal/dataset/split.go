package dataset

// FORWARD: use packages split and transform; this whole file goes.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Parts turns the shares of training, hold-out and test rows, in per cent, into numbers of rows.
func (s *Set) Parts(split [3]float64) (mlp.Parts, error) {
	given := fmt.Sprintf("the split %g,%g,%g", split[0], split[1], split[2])
	if sum := split[0] + split[1] + split[2]; !(math.Abs(sum-100) < 1e-6) || min(split[0], split[1], split[2]) < 0 {
		return mlp.Parts{}, &api.InputError{Cause: given + " is not three shares that sum to 100", Remedy: "give --split shares such as 60,20,20"}
	}
	rows := s.OwnRows()
	if s.TrainsOnAll {
		return mlp.Parts{Train: rows, Test: s.TestRows}, nil
	}
	if s.TestRows > 0 && split[2] != 0 {
		return mlp.Parts{}, &api.InputError{Cause: given + " has a test share, but --test gives the test rows", Remedy: "give --split two shares, such as 75,25"}
	}
	share := func(perCent float64) int { return int(math.Round(float64(float64(rows)*perCent) / 100)) }
	parts := mlp.Parts{Holdout: share(split[1]), Test: share(split[2])}
	parts.Train = rows - parts.Holdout - parts.Test
	for i, size := range []int{parts.Train, parts.Holdout, parts.Test} {
		if i == 0 && split[0] == 0 || size <= 0 && split[i] > 0 {
			return mlp.Parts{}, &api.InputError{File: s.Name,
				Cause:  fmt.Sprintf("%s of %s leaves no %s rows", given, english.Count(rows, "row"), [...]string{"training", "hold-out", "test"}[i]),
				Remedy: "give that part a larger share with --split, or train on all rows with --split 100,0,0"}
		}
	}
	parts.Test += s.TestRows
	return parts, nil
}

// splitter gives a trial's rows: those for training, then the hold-out rows, then the test rows.
type splitter func(trial int) ([]int32, mlp.Parts)

func (s *Set) splitter(seed uint64, split [3]float64) (splitter, error) {
	if s.Folds > 0 {
		plain := *s
		plain.Folds = 0
		testAside, err := plain.splitter(seed, [3]float64{split[0] + split[1], 0, split[2]})
		if err != nil {
			return nil, err
		}
		return s.foldSplitter(seed, testAside)
	}
	parts, err := s.Parts(split)
	switch {
	case err != nil:
		return nil, err
	case s.Groups != nil && !s.TrainsOnAll:
		return s.groupSplitter(seed, split)
	case s.KeepOrder || s.TrainsOnAll:
		return func(int) ([]int32, mlp.Parts) { return firstRows(parts.Rows()), parts }, nil
	}
	members := make([][]int32, s.Data.Classes)
	for row, label := range s.Data.Labels[:s.OwnRows()] {
		members[label] = append(members[label], int32(row))
	}
	slots := stratify(members, parts)
	return func(trial int) ([]int32, mlp.Parts) {
		rows, shuffled := firstRows(parts.Rows()), shuffleEach(members, mlp.NewStream(seed, trial, mlp.ForSplit))
		for position, slot := range slots {
			rows[position] = shuffled[slot.class][slot.rank]
		}
		return rows, parts
	}, nil
}

// TrialParts gives the parts of the first n trials, which differ with folds or groups. Otherwise it gives only the first.
func (s *Set) TrialParts(seed uint64, split [3]float64, n int) ([]mlp.Parts, error) {
	if s.Folds == 0 && s.Groups == nil {
		parts, err := s.Parts(split)
		return []mlp.Parts{parts}, err
	}
	rowsOf, err := s.splitter(seed, split)
	if err != nil {
		return nil, err
	}
	all := make([]mlp.Parts, n)
	for trial := range all {
		_, all[trial] = rowsOf(trial)
	}
	return all, nil
}

// Trials draws the first n splits of a seed, and fits each one's scaling. A trial does not depend on n.
func (s *Set) Trials(seed uint64, split [3]float64, scale string, n int) ([]*mlp.Trial, error) {
	return s.TrialsContext(context.Background(), seed, split, scale, n)
}

// TrialsContext is like Trials, but stops with the context's cause once it ends.
func (s *Set) TrialsContext(ctx context.Context, seed uint64, split [3]float64, scale string, n int) ([]*mlp.Trial, error) {
	rowsOf, err := s.splitter(seed, split)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(Scalings, scale) {
		return nil, &api.InputError{Cause: fmt.Sprintf("there is no scaling %q", scale), Remedy: "give --scale " + english.Or(Scalings)}
	}
	data, features := s.Data, s.features(scale)
	if features != nil {
		data = s.expanded(ctx, features)
	}
	var trials []*mlp.Trial
	for index := range n {
		t := &mlp.Trial{Data: data, Seed: seed, Index: index}
		t.Sources = data.Sources
		t.Rows, t.Parts = rowsOf(index)
		if features != nil {
			s.fitFeatures(ctx, t, features)
		} else {
			fitScaling(ctx, t, scale)
		}
		if data.Targets != nil {
			t.StandardiseTargets()
		}
		if scale == WeightedBins && ctx.Err() == nil {
			weighInputs(ctx, t, features)
		}
		if ctx.Err() != nil {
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

// CommonestInTest counts the test rows that a trial would get right by always
// guessing the commonest class of its training rows. The first class wins a tie.
func (s *Set) CommonestInTest(t *mlp.Trial) int {
	count := func(rows []int32) []int {
		counts := make([]int, s.Data.Classes)
		for _, row := range rows {
			counts[s.Data.Labels[row]]++
		}
		return counts
	}
	training := count(t.Rows[:t.Parts.Train])
	return count(t.Rows[t.Parts.TestSpan().From:])[slices.Index(training, slices.Max(training))]
}
