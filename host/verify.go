package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/internal/gradcheck"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Verify trains a grid on the CPU and on the machine's device, "opencl" by
// default, and compares the two. A difference is no error: see [Verification.Equal].
func Verify(ctx context.Context, data *Data, grid Grid, machine Machine) (*Verification, error) {
	v, err := newVerifier(machine)
	if err != nil {
		return nil, err
	}
	defer v.close()
	tasks, err := plan([]*Data{data}, grid)
	if err != nil {
		return nil, err
	}
	if err := checkMemory(tasks, 2*grid.Trials, 1, v.Threads); err != nil {
		return nil, err
	}
	if err := tasks[0].drawTrials(grid); err != nil {
		return nil, err
	}
	v.Notice(data.Describe().Line())
	for _, notice := range grid.ignored() {
		v.Notice(notice)
	}
	var jobs []*mlp.Job
	for _, p := range tasks[0].points {
		for trial := range grid.Trials {
			if p.CPUOnly() {
				v.Unchecked = append(v.Unchecked, runName(data.set.Name, p.Setting, trial))
			} else {
				jobs = append(jobs, p.newJob(trial))
			}
		}
	}
	if len(jobs) == 0 {
		return nil, errNothingToCheck
	}
	others, err := v.others()
	if err != nil {
		return nil, err
	}
	trained, err := v.trainCopies(ctx, v.cpu, jobs)
	if err != nil {
		return nil, err
	}
	references := make([]reference, len(trained))
	for i, job := range trained {
		references[i] = reference{job, data.set.Name, outcomeOf(v.cpu, job), v.cpu}
	}
	for _, other := range others {
		if err := v.compare(ctx, references, other); err != nil {
			return nil, err
		}
	}
	v.conclude()
	return v.Verification, nil
}

var errNothingToCheck = errors.New("nothing could be checked: cascade and growing have no second trainer, and other runs must have trained; add an algorithm such as backprop")

// verifier is one call of Verify or VerifyStored.
type verifier struct {
	Machine
	*Verification
	cpu     *worker
	workers []*worker // set by others
}

// reference is a run's result that another trainer must match.
type reference struct {
	job     *mlp.Job
	dataset string
	outcome Outcome
	// by can train it again, to find where the two part. It is nil for a stored result.
	by *worker
}

func newVerifier(machine Machine) (*verifier, error) {
	m, err := machine.checked(openCLDevice)
	return &verifier{Machine: m, Verification: newVerification(), cpu: m.cpuWorker()}, err
}

// others returns the trainers to hold against the CPU's usual one.
func (v *verifier) others() ([]*worker, error) {
	switch {
	case len(v.workers) > 0:
	case v.Device == cpuDevice:
		return nil, badInput("--device cpu would compare the CPU with itself: give plain, opencl, gpu or an index")
	case v.Device == plainDevice && !cpuref.Vectorised():
		return nil, errors.New("this processor has no vector trainer, so --device plain would compare the plain one with itself: install OpenCL, and give --device opencl")
	case v.Device == plainDevice:
		v.workers = []*worker{v.plainWorker()}
	default:
		var err error
		if v.workers, err = v.openCLWorkers(); err != nil {
			return nil, fmt.Errorf("%w\nwith no device, --device plain checks the vector code against the plain definition", err)
		}
	}
	return v.workers, nil
}

func (v *verifier) close() {
	for _, w := range v.workers {
		w.close()
	}
}

// unheard is the listener that does nothing.
type unheard struct{}

func (unheard) advanced(*worker, *mlp.Job) {}
func (unheard) finished(*mlp.Job)          {}

// trainCopies trains the jobs' runs from the start.
func (v *verifier) trainCopies(ctx context.Context, w *worker, jobs []*mlp.Job) ([]*mlp.Job, error) {
	copies := make([]*mlp.Job, len(jobs))
	for i, job := range jobs {
		copies[i] = &mlp.Job{Run: job.Run, Until: job.Until}
	}
	v.say("%s", runsOn(copies, w.String()))
	meter := startMeter(v.Progress, len(copies))
	defer meter.stop()
	c := &crew{Machine: v.Machine, refresh: time.Hour}
	err := c.work(ctx, []shift{{w, longestFirst(copies)}}, meter, unheard{})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return copies, err
}

func outcomeOf(w *worker, job *mlp.Job) Outcome {
	return Outcome{w.name, mlp.Digest(job.Weights), job.BestEpoch, Counts(job.Counts()), job.Took.Seconds(), w.onDevice()}
}

// compare trains the references' runs on another trainer, and records how they match.
func (v *verifier) compare(ctx context.Context, references []reference, other *worker) error {
	jobs := make([]*mlp.Job, len(references))
	for i, r := range references {
		jobs[i] = r.job
	}
	trained, err := v.trainCopies(ctx, other, jobs)
	if err != nil {
		return err
	}
	v.GPUChecked = v.GPUChecked || other.isGPU()
	for i, r := range references {
		job := trained[i]
		check := RunCheck{
			Dataset: r.dataset, Setting: Setting(job.Setting), Trial: job.Trial.Index,
			Reference: r.outcome, Other: outcomeOf(other, job), ClosedForm: Counts(job.ClosedForm(r.job.Epoch())),
		}
		if check.Difference = mlp.Difference(job.Network(), &r.job.State, &job.State); check.Difference != "" {
			if check.Difference, err = v.locate(ctx, r, other, job); err != nil {
				return err
			}
		} else if check.Other.Counts != check.ClosedForm {
			check.Difference = fmt.Sprintf("both counted %+v, but the closed form is %+v", check.Other.Counts, check.ClosedForm)
		}
		check.Equal = check.Difference == ""
		v.Runs = append(v.Runs, check)
		if err := v.checkGradient(ctx, job.Run); err != nil {
			return err
		}
	}
	return nil
}

// checkGradient checks the gradient of the run's kind of network, unless that has been done.
func (v *verifier) checkGradient(ctx context.Context, run mlp.Run) error {
	check := GradientCheck{Network: run.Network(), Activation: run.Activation, Loss: run.Loss, Tolerance: gradcheck.Tolerance}
	if slices.ContainsFunc(v.Gradients, func(g GradientCheck) bool {
		return slices.Equal(g.Network, check.Network) && g.Activation == check.Activation && g.Loss == check.Loss
	}) {
		return nil
	}
	var err error
	check.Error, err = gradcheck.Error(ctx, v.cpu.trainer, check.Network, run.Activation, run.Loss)
	check.Passed = check.Error <= check.Tolerance
	v.Gradients = append(v.Gradients, check)
	return cmp.Or(context.Cause(ctx), err)
}
