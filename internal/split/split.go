// Package split divides a data set's rows into training, hold-out and test rows: by shares or by folds, with groups kept whole.
package split

import (
	"context"
	"fmt"
	"math"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Options say how to split.
type Options struct {
	Seed uint64
	// Shares are those of the training, hold-out and test rows, in per cent.
	Shares [3]float64
	// Folds, unless it is 0, makes the trials hold out each of so many folds in turn.
	Folds int
	// KeepOrder cuts the rows in the file's order instead of drawing them, and keeps that order in every epoch.
	KeepOrder bool
	// ByRow splits copies of a row and neighbours in time like any other rows. Only a column's groups stay whole,
	// and a test file's rows are all scored, even those that training has seen.
	ByRow bool
	// sizesOnly spares the work of ordering the rows within a part.
	sizesOnly bool
}

// together numbers the rows so that those with one number stay on one side of a split. It is nil if each row is by itself.
func (o Options) together(s *dataset.Set) []int32 {
	if o.ByRow {
		return s.Groups
	}
	return s.Together
}

func (o Options) inTime(s *dataset.Set) bool { return s.InTime && !o.ByRow }

// Trials draws the first n splits, with no scaling yet. A trial does not depend on n.
func Trials(ctx context.Context, s *dataset.Set, o Options, n int) ([]*mlp.Trial, error) {
	rowsOf, err := withoutKnownTestRows(s, o)
	if err != nil {
		return nil, err
	}
	var trials []*mlp.Trial
	for index := 0; index < n && ctx.Err() == nil; index++ {
		rows, parts := rowsOf(index)
		trials = append(trials, &mlp.Trial{Data: s.Data, Seed: o.Seed, Index: index, Rows: rows, Parts: parts, KeepOrder: o.KeepOrder})
	}
	return trials, context.Cause(ctx)
}

// Parts gives the sizes of the parts of the first n trials, which differ with folds or groups. Otherwise it gives only the first trial's.
func Parts(s *dataset.Set, o Options, n int) ([]mlp.Parts, error) {
	if o.Folds == 0 && o.together(s) == nil && s.TestRows == 0 {
		parts, err := sizes(s, o.Shares)
		return []mlp.Parts{parts}, err
	}
	o.sizesOnly = true
	rowsOf, err := withoutKnownTestRows(s, o)
	if err != nil {
		return nil, err
	}
	all := make([]mlp.Parts, n)
	for trial := range all {
		_, all[trial] = rowsOf(trial)
	}
	return all, nil
}

// rowsOfTrial gives a trial's rows: those for training, then the hold-out rows, then the test rows.
type rowsOfTrial func(trial int) ([]int32, mlp.Parts)

// withoutKnownTestRows is choose, but leaves out those of a test file's rows that training has seen.
func withoutKnownTestRows(s *dataset.Set, o Options) (rowsOfTrial, error) {
	rowsOf, err := choose(s, o)
	if err != nil || o.ByRow || s.TestRows == 0 {
		return rowsOf, err
	}
	test, err := s.NewTestRows()
	return func(trial int) ([]int32, mlp.Parts) {
		rows, parts := rowsOf(trial)
		return joinParts(rows[:parts.Train], rows[parts.Train:][:parts.Holdout], test)
	}, err
}

// choose picks the kind of split that suits the data and the options.
func choose(s *dataset.Set, o Options) (rowsOfTrial, error) {
	if o.Folds > 0 {
		return byFolds(s, o)
	}
	parts, err := sizes(s, o.Shares)
	switch {
	case err != nil:
		return nil, err
	case o.together(s) != nil && !s.TrainsOnAll:
		return byGroups(s, o, parts)
	case o.KeepOrder || s.TrainsOnAll:
		return func(int) ([]int32, mlp.Parts) { return dataset.Consecutive(0, parts.Rows()), parts }, nil
	}
	return stratified(s, o.Seed, parts), nil
}

// sizes turns the shares of training, hold-out and test rows, in per cent, into numbers of rows.
func sizes(s *dataset.Set, shares [3]float64) (mlp.Parts, error) {
	given := fmt.Sprintf("the split %g,%g,%g", shares[0], shares[1], shares[2])
	if sum := shares[0] + shares[1] + shares[2]; !(math.Abs(sum-100) < 1e-6) || min(shares[0], shares[1], shares[2]) < 0 {
		return mlp.Parts{}, &api.InputError{Cause: given + " is not three shares that sum to 100", Remedy: "give --split shares such as 60,20,20"}
	}
	rows := s.OwnRows()
	if s.TrainsOnAll {
		return mlp.Parts{Train: rows, Test: s.TestRows}, nil
	}
	if s.TestRows > 0 && shares[2] != 0 {
		return mlp.Parts{}, &api.InputError{Cause: given + " has a test share, but --test gives the test rows", Remedy: "give --split two shares, such as 75,25"}
	}
	share := func(perCent float64) int { return int(math.Round(float64(float64(rows)*perCent) / 100)) }
	parts := mlp.Parts{Holdout: share(shares[1]), Test: share(shares[2])}
	parts.Train = rows - parts.Holdout - parts.Test
	for i, size := range []int{parts.Train, parts.Holdout, parts.Test} {
		if i == 0 && shares[0] == 0 || size <= 0 && shares[i] > 0 {
			return mlp.Parts{}, &api.InputError{File: s.Name,
				Cause:  fmt.Sprintf("%s of %s leaves no %s rows", given, english.Count(rows, "row"), [...]string{"training", "hold-out", "test"}[i]),
				Remedy: "give that part a larger share with --split, or train on all rows with --split 100,0,0"}
		}
	}
	parts.Test += s.TestRows
	return parts, nil
}
