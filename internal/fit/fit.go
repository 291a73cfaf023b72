// Package fit makes a model of a table with no choice left to the user. It trains candidate
// settings on folds, in a sweep for each encoding, and mixes those that best predict the held-out rows.
package fit

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/machine"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/modelfile"
	"github.com/gradsweep/gradsweep/internal/parameter"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/predictor"
	"github.com/gradsweep/gradsweep/internal/split"
	"github.com/gradsweep/gradsweep/internal/sweep"
)

const usualFolds = 5

// Options are the choices of Run.
type Options struct {
	api.FitOptions
	// Version is as in [sweep.Options].
	Version string
	// Encodings is nil except in tests.
	Encodings []Encoding
}

// Outcome is a model, with its summary.
type Outcome struct {
	Model *modelfile.Model
	api.FitSummary
}

// fitting is one call of Run.
type fitting struct {
	Options
	// Machine is that of the options, once it is checked.
	machine.Machine
	Outcome
	set            *dataset.Set // without any test rows
	folds          [][]int32    // the rows that each holds out
	constant       *predictor.Constant
	results        []*result
	constantLosses []float64
}

// Run fits a model to data, whose test rows are only scored. If the context ends, the folders keep what is done.
func Run(ctx context.Context, data plan.Data, options Options) (_ *Outcome, err error) {
	withTest := data.Set
	testRows, err := withTest.NewTestRows()
	if err != nil {
		return nil, err
	}
	data.Set = withTest.WithoutTest()
	f := &fitting{Options: options, set: data.Set, constant: predictor.NewConstant(data.Set)}
	if f.Machine, err = machine.Machine(options.Machine).Checked(machine.Auto); err != nil {
		return nil, err
	}
	f.Notice = withoutRepeats(f.Notice)
	if f.Encodings == nil {
		f.Encodings = usualEncodings
	}
	plans, least, err := f.plans(data)
	if err != nil {
		return nil, err
	}
	budget, err := plan.Operations(options.Budget, defaultBudget(len(f.set.Data.Labels)), least)
	if err != nil {
		return nil, err
	}
	if err := f.checkMemory(plans, budget, least); err != nil {
		return nil, err
	}
	f.Dataset, f.Outcome.Folds, f.Outcome.Budget = f.set.Name, plans[0].Grid.Folds, int64(budget)
	f.Say("fitting on %d folds, in at most %.3g operations", f.Outcome.Folds, budget)
	for i := range plans {
		share := shareOf(budget-float64(f.Counts.Operations), len(plans)-i, least)
		if err := f.train(ctx, newRounds(plans[i], f.Encodings[i].Candidates, share)); err != nil {
			return nil, err
		}
		plans[i] = nil // frees its encoded copy of the data
	}
	if len(f.results) == 0 {
		return nil, badinput.New("every candidate diverged or overflowed on %s, so there is no model: look for values near 1e38, and rescale their column", f.set.Name)
	}
	if err := f.addConstant(ctx); err != nil {
		return nil, err
	}
	f.mix()
	if f.Estimate, err = f.estimate(ctx); err != nil {
		return nil, err
	}
	if withTest.TestRows > 0 {
		test := f.newScorer("test", withTest.Data)
		test.add(testRows, f.Model)
		f.Test = test.quality()
	}
	return &f.Outcome, nil
}

// shareOf is what the first of so many encodings may spend of what is left. What it leaves goes to those after it.
func shareOf(left float64, encodings int, least float64) float64 {
	if encodings == 1 {
		return left
	}
	return min(left/float64(encodings), left-least)
}

// withoutRepeats keeps each encoding's sweep from saying the same things about the machine.
func withoutRepeats(notice func(string)) func(string) {
	var given sync.Map
	return func(line string) {
		if _, repeated := given.LoadOrStore(line, true); !repeated {
			notice(line)
		}
	}
}

// plans returns a plan for each encoding, and the cost of the cheapest round, which is reserved for the last encoding.
func (f *fitting) plans(data plan.Data) (plans []*plan.Plan, least float64, err error) {
	g := parameter.Defaults()
	g.Seed, g.Split = *cmp.Or(f.Seed, new(uint64(1))), [3]float64{100, 0, 0}
	if g.Folds, err = f.countFolds(); err != nil {
		return nil, 0, err
	}
	for _, e := range f.Encodings {
		g.Scale = e.Scale
		p, err := plan.New([]plan.Data{data}, g, 1)
		if err != nil {
			return nil, 0, err
		}
		plans = append(plans, p)
	}
	scaledInputs := 0
	for _, p := range plans {
		scaledInputs += g.Folds * p.Tasks[0].Inputs
	}
	if err := modelfile.CheckRoom(f.set.Schema, scaledInputs); err != nil {
		return nil, 0, err
	}
	last := len(plans) - 1
	first, err := newEntry(plans[last], f.Encodings[last].Candidates[0], firstEpochs, math.Inf(1))
	return plans, first.cost, err
}

// countFolds takes fewer than usual if the table cannot fill them, unless the user has asked for a number.
func (f *fitting) countFolds() (int, error) {
	most := split.MostFolds(f.set)
	switch {
	case most < 2:
		return 0, badinput.New("all the rows of %s are in one group, so none can be held out: give --group a column with more values, or leave it out", f.set.Name)
	case f.Options.Folds == 0 && most < usualFolds:
		unit := "rows"
		if f.set.Groups != nil {
			unit = "groups"
		}
		f.Say("%s has only %d %s, so there are %[2]d folds and not %[4]d", f.set.Name, most, unit, usualFolds)
		return most, nil
	}
	return cmp.Or(f.Options.Folds, usualFolds), nil
}

// train takes an encoding through its rounds, if it has any, and keeps their results.
func (f *fitting) train(ctx context.Context, r *rounds) error {
	if r == nil {
		return nil
	}
	options := api.SweepOptions{Machine: api.Machine(f.Machine), SaveEvery: f.SaveEvery, Command: f.Command}
	if f.Out != "" {
		options.Out = filepath.Join(f.Out, r.plan.Grid.Scale)
	}
	outcome, err := sweep.Run(ctx, r.plan, sweep.Options{SweepOptions: options, Version: f.Version, Policy: r, KeepWeights: true, Unannounced: true})
	if err != nil {
		return err
	}
	if f.folds == nil { // every encoding has the same
		task := r.plan.Tasks[0]
		f.constantLosses = constantLosses(f.constant, task.Trials)
		for _, notice := range r.plan.SplitNotices(task) {
			f.Notice(notice)
		}
		for _, t := range task.Trials {
			f.folds = append(f.folds, slices.Clone(t.Rows[t.Parts.Train:]))
		}
	}
	var trained []*result
	for _, point := range r.trained {
		for _, job := range outcome.Jobs[point] {
			f.Counts.Add(job.Counts(), 1)
		}
		if !slices.ContainsFunc(outcome.Jobs[point], func(job *mlp.Job) bool { return job.Diverged }) {
			trained = append(trained, f.resultOf(r.plan.Grid.Scale, point.Setting, outcome.Jobs[point]))
		}
	}
	f.Tried, f.Reused = f.Tried+len(r.trained), f.Reused+outcome.Reused
	finite, err := f.predictHeldOut(ctx, trained)
	f.results = append(f.results, finite...)
	return err
}
