package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// VerifyStoredOptions are the choices of [VerifyStored].
type VerifyStoredOptions struct {
	// Machine's device, "opencl" by default, trains what the CPU stored. The CPU trains the rest.
	Machine
	// All trains every run again. Otherwise a sample is: the shortest of each
	// kind, and at most 16. Every run's digest and counts are checked regardless.
	All bool
	// Data stands in for the stored data sets of the same names, where those
	// cannot be read again from where they came.
	Data []*Data
}

const mostSampled = 16

// VerifyStored cross-checks the sweep in a folder, by training its runs again
// on a trainer other than the one that made them. A difference is no error: see [Verification.Equal].
func VerifyStored(ctx context.Context, dir string, options VerifyStoredOptions) (*Verification, error) {
	v, err := newVerifier(options.Machine)
	if err != nil {
		return nil, err
	}
	defer v.close()
	if i := slices.IndexFunc(options.Data, func(d *Data) bool { return d == nil || d.set == nil }); i >= 0 {
		return nil, badInput("data set %d is empty: make it with Load or FromMatrix", i)
	}
	stored, err := openStore(dir, nil)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	v.Faults = append(v.Faults, stored.Damage()...)

	datasets := stored.Datasets()
	for _, given := range options.Data {
		if !slices.ContainsFunc(datasets, func(d store.Dataset) bool { return d.Hash == given.set.Hash || d.Name == given.set.Name }) {
			return nil, badInput("%q is none of the data sets in %s, by name or by content: name the data that the sweep read", given.set.Name, dir)
		}
	}
	for i, d := range datasets {
		data, err := dataFor(ctx, d, options.Data)
		if err != nil {
			return nil, err
		}
		runs, err := v.audit(stored, d)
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
	v.conclude()
	return v.Verification, nil
}

// dataFor finds the data that a stored set was made from.
func dataFor(ctx context.Context, d store.Dataset, given []*Data) (data *Data, err error) {
	i := slices.IndexFunc(given, func(g *Data) bool { return g.set.Hash == d.Hash })
	if i < 0 {
		i = slices.IndexFunc(given, func(g *Data) bool { return g.set.Name == d.Name })
	}
	if i >= 0 {
		data = given[i]
	} else if d.Source == "" || d.Source == "-" {
		return nil, badInput("%q did not come from a file: name its data after the folder", d.Name)
	} else if data, err = reload(ctx, d.Source, d.Reading); err != nil {
		if ctx.Err() != nil {
			return nil, err
		}
		return nil, fmt.Errorf("%w\nthe stored runs of %q need it: if it has moved, name it after the folder", err, d.Name)
	}
	if data.set.Hash != d.Hash {
		return nil, explainOlderRules(badInput("%s has changed since the stored runs of %q were trained: restore it, "+
			"or name the original after the folder, with the flags that read it then", data.set.Source, d.Name), d)
	}
	set := *data.set
	set.Name = d.Name
	return &Data{set: &set}, nil
}

// audit checks what needs no training, and returns the runs that can be trained again.
func (v *verifier) audit(stored *store.Store, d store.Dataset) (checkable []*store.Run, err error) {
	runs, err := stored.Runs(d.Name)
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		epochs, name := run.State.Epoch(), runName(d.Name, run.Setting, run.Trial)
		if epochs < 1 {
			continue
		}
		whole, err := stored.LoadLike(d.Name, run, epochs)
		if err != nil {
			return nil, err
		}
		closed, bound, err := ClosedForm(Setting(run.Setting), Shape{d.Inputs, d.Classes, d.Parts.Train, d.Parts.Holdout, d.Parts.Test}, epochs)
		switch {
		case err != nil || whole == nil || run.Batch < 1 || run.Batch > d.Parts.Train || run.Trial < 0 || run.Trial >= mostOfAKind:
			v.Faults = append(v.Faults, name+" is no run that a sweep could have made")
			continue
		case mlp.Digest(whole.State.Weights) != run.Digest:
			v.Faults = append(v.Faults, "the stored digest of "+name+" is not that of its weights")
		case !bound && closed != Counts(run.State.Counts()):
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
		if key := settingKey(kind) + run.Device; !seen[key] && len(sampled) < most {
			seen[key], sampled = true, append(sampled, run)
		}
	}
	return sampled
}

// retrain compares stored runs of one data set with what the other trainer makes of them.
func (v *verifier) retrain(ctx context.Context, stored *store.Store, data *Data, runs []*store.Run) error {
	if len(runs) == 0 {
		return nil
	}
	p, last := stored.Protocol(), slices.MaxFunc(runs, func(a, b *store.Run) int { return cmp.Compare(a.Trial, b.Trial) })
	trials, err := data.set.Trials(p.Seed, p.Split, p.Scale, last.Trial+1)
	if err != nil {
		return classified(err)
	}
	var fromCPU, fromElsewhere []reference
	for _, run := range runs {
		if run, err = stored.LoadLike(data.set.Name, run, run.State.Epoch()); err != nil {
			return err
		}
		job := &mlp.Job{Run: mlp.Run{Setting: run.Setting, Trial: trials[run.Trial]}, State: run.State, Until: run.State.Epoch()}
		r := reference{job: job, dataset: data.set.Name, outcome: Outcome{run.Device, run.Digest, job.BestEpoch, Counts(job.Counts()), run.Seconds, run.Packed}}
		if run.Device == cpuDevice || run.Device == plainDevice && !cpuref.Vectorised() {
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
	others, err := v.others()
	for _, other := range others {
		if err := v.compare(ctx, fromCPU, other); err != nil {
			return err
		}
	}
	return err
}
