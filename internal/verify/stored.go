package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/machine"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/parameter"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/store"
)

// StoredOptions are the choices of Stored.
type StoredOptions struct {
	machine.Machine
	// All trains every run again, and not only a sample.
	All bool
	// Given stands in for the stored data sets of the same names or content. The others are read from where they came.
	Given []*dataset.Set
}

const mostSampled = 16

// Stored trains the runs in a folder again, on a trainer other than the one that made them.
func Stored(ctx context.Context, dir string, options StoredOptions) (*api.Verification, error) {
	v, err := newVerifier(options.Machine)
	if err != nil {
		return nil, err
	}
	defer v.close()
	stored, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	v.Faults = append(v.Faults, stored.Damage()...)
	for _, lost := range stored.Lost() {
		v.Faults = append(v.Faults, "the store has lost "+lost)
	}

	datasets := stored.Datasets()
	for _, given := range options.Given {
		if !slices.ContainsFunc(datasets, func(d store.Dataset) bool { return d.Hash == given.Hash || d.Name == given.Name }) {
			return nil, badinput.New("%q is none of the data sets in %s, by name or by content: name the data that the sweep read", given.Name, dir)
		}
	}
	for i, d := range datasets {
		data, err := options.dataFor(ctx, d)
		if err != nil {
			return nil, err
		}
		runs, err := v.audit(ctx, stored, d)
		if err != nil {
			return nil, err
		}
		if !options.All {
			checkable := len(runs)
			// The sample is spread evenly over the data sets, however many there are.
			runs = sample(runs, mlp.CeilDiv((i+1)*mostSampled, len(datasets))-mlp.CeilDiv(i*mostSampled, len(datasets)))
			v.unsampled += checkable - len(runs)
		}
		if err := v.retrain(ctx, stored, data, runs); err != nil {
			return nil, err
		}
	}
	if len(v.Runs)+len(v.Faults) == 0 {
		return nil, errNothingToCheck
	}
	return v.conclude(), nil
}

// dataFor finds the data that a stored set was made from.
func (o StoredOptions) dataFor(ctx context.Context, d store.Dataset) (set *dataset.Set, err error) {
	i := slices.IndexFunc(o.Given, func(g *dataset.Set) bool { return g.Hash == d.Hash })
	if i < 0 {
		i = slices.IndexFunc(o.Given, func(g *dataset.Set) bool { return g.Name == d.Name })
	}
	if i >= 0 {
		set = o.Given[i]
	} else if d.Source == "" || d.Source == "-" {
		return nil, badinput.New("%q did not come from a file: name its data after the folder", d.Name)
	} else if set, err = dataset.Reload(ctx, d.Source, d.Reading); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, fmt.Errorf("%w\nthe stored runs of %q need it: if it has moved, name it after the folder", err, d.Name)
	}
	if i >= 0 && set.Hash != d.Hash && set.Source != "" && set.Source != "-" { // the file may have been read by earlier rules
		if again, err := dataset.Reload(ctx, set.Source, d.Reading); err == nil && again.Hash == d.Hash {
			set = again
		}
	}
	if set.Hash != d.Hash {
		changed := badinput.New("%s has changed since the stored runs of %q were trained: restore it, "+
			"or name the original after the folder, with the flags that read it then", set.Source, d.Name)
		return nil, dataset.ExplainOlderRules(changed, d.Source, d.Reading)
	}
	renamed := *set
	renamed.Name = d.Name
	return &renamed, nil
}

// audit checks what needs no training, and returns the runs that can be trained again.
func (v *verifier) audit(ctx context.Context, stored *store.Store, d store.Dataset) (checkable []*store.Run, err error) {
	runs, err := stored.Runs(ctx, d.Name)
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		point, name := run.State.Epoch(), mlp.RunName(d.Name, run.Setting, run.Trial)
		if run.Status() == store.Interrupted {
			v.unfinished++
		}
		if point < 1 {
			continue
		}
		whole, err := stored.Load(d.Name, run, point, point, run.State.HasAllCurves())
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return nil, err
		}
		parts := cmp.Or(run.Parts, d.Parts)
		setting := run.ForTrial(d.Parts, parts)
		closed, err := plan.ClosedForm(setting, d.Inputs, d.Classes, parts, int(setting.Timeline(parts).Epochs(point)))
		if err == nil && setting.ScoresWithinEpochs() { // the run may have ended within an epoch
			closed.Counts, _ = setting.ClosedForm(mlp.NewNetwork(d.Inputs, run.Hidden, d.Classes), parts, point)
		}
		switch {
		case err != nil || whole == nil || run.Batch < 1 || run.Batch > d.Parts.Train || run.Trial < 0 || run.Trial >= parameter.MostCount:
			v.Faults = append(v.Faults, name+" is no run that a sweep could have made")
			continue
		case !whole.CurvesOnly() && mlp.Digest(whole.State.Weights) != run.Digest:
			v.Faults = append(v.Faults, "the stored digest of "+name+" is not that of its weights")
		case !closed.Bound && closed.Counts != run.State.Counts():
			v.Faults = append(v.Faults, "the stored counts of "+name+" are not those of the closed form")
		}
		if run.CPUOnly() {
			v.Unchecked = append(v.Unchecked, name)
		} else {
			checkable = append(checkable, run)
		}
	}
	return checkable, nil
}

// sample takes the shortest run of each kind, and of those at most so many.
// Runs are of a kind if they differ only in rate and trial.
func sample(runs []*store.Run, most int) (sampled []*store.Run) {
	slices.SortStableFunc(runs, func(a, b *store.Run) int { return cmp.Compare(a.Planned, b.Planned) })
	seen := map[string]bool{}
	for _, run := range runs {
		kind := run.Setting
		kind.Rate = 0
		if key := kind.Key() + run.Device; !seen[key] && len(sampled) < most {
			seen[key], sampled = true, append(sampled, run)
		}
	}
	return sampled
}

// retrain compares stored runs of one data set with what the other trainer makes of them.
func (v *verifier) retrain(ctx context.Context, stored *store.Store, set *dataset.Set, runs []*store.Run) error {
	if len(runs) == 0 {
		return nil
	}
	last := slices.MaxFunc(runs, func(a, b *store.Run) int { return cmp.Compare(a.Trial, b.Trial) })
	trials, err := plan.Trials(ctx, set, stored.Protocol(), last.Trial+1)
	if err != nil {
		return err
	}
	var fromCPU, fromElsewhere []reference
	for _, run := range runs {
		if run, err = stored.Load(set.Name, run, run.State.Epoch(), run.State.Epoch(), run.State.HasAllCurves()); err != nil {
			return err
		}
		trial := trials[run.Trial]
		job := &mlp.Job{Run: mlp.Run{Setting: run.ForTrial(trials[0].Parts, trial.Parts), Trial: trial, AllCurves: run.State.HasAllCurves()}, State: run.State, Until: run.State.Epoch()}
		outcome := api.Outcome{Device: run.Device, Digest: run.Digest, BestEpoch: bestEpoch(job), Counts: job.Counts(), Seconds: run.Seconds, Packed: run.Packed}
		r := reference{job: job, dataset: set.Name, outcome: outcome}
		if run.Device == machine.CPU || run.Device == machine.Plain && !cpuref.Vectorised() {
			fromCPU = append(fromCPU, r)
		} else {
			fromElsewhere = append(fromElsewhere, r)
			v.GPUChecked = v.GPUChecked || run.GPU
		}
	}
	if len(fromElsewhere) > 0 {
		err = v.compare(ctx, fromElsewhere, v.cpu)
	}
	if err != nil || len(fromCPU) == 0 {
		return err
	}
	others, err := v.others(ctx, jobsOf(fromCPU))
	for _, other := range others {
		if err := v.compare(ctx, fromCPU, other); err != nil {
			return err
		}
	}
	return err
}
