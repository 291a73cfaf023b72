// Package verify trains runs twice, on different trainers, and compares their bits and counts.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/gradcheck"
	"github.com/gradsweep/gradsweep/internal/machine"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/parameter"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/schedule"
)

// Plans trains plans of one data set on the CPU, on the machine's device, and with each kernel variant remembered for that device.
func Plans(ctx context.Context, plans []*plan.Plan, m machine.Machine) (*api.Verification, error) {
	if len(plans) == 0 {
		return nil, errNothingToCheck
	}
	for _, p := range plans {
		if err := parameter.CheckFixedRates(p.Grid); err != nil {
			return nil, err
		}
	}
	v, err := newVerifier(m)
	if err != nil {
		return nil, err
	}
	defer v.close()
	told := map[string]bool{}
	for _, p := range plans {
		if err := v.checkPlan(ctx, p, told); err != nil {
			return nil, err
		}
	}
	return v.conclude(), nil
}

// checkPlan leaves out the notices that have been told.
func (v *verifier) checkPlan(ctx context.Context, p *plan.Plan, told map[string]bool) error {
	if err := p.CheckMemory(2, v.Threads); err != nil {
		return err
	}
	if err := p.DrawTrials(ctx); err != nil {
		return err
	}
	for _, notice := range p.Notices() {
		if !told[notice] {
			told[notice] = true
			v.Notice(notice)
		}
	}
	dataset := p.Tasks[0].Set.Name
	var jobs []*mlp.Job
	for _, point := range p.Points() {
		for trial := range p.Grid.Trials {
			if point.CPUOnly() {
				v.Unchecked = append(v.Unchecked, mlp.RunName(dataset, point.Setting, trial))
			} else {
				jobs = append(jobs, point.Job(trial))
			}
		}
	}
	if len(jobs) == 0 {
		return errNothingToCheck
	}
	others, err := v.others(ctx, jobs)
	if err != nil {
		return err
	}
	trained, err := v.trainCopies(ctx, v.cpu, jobs)
	if err != nil {
		return err
	}
	references := make([]reference, len(trained))
	for i, job := range trained {
		references[i] = reference{job, dataset, outcomeOf(v.cpu, job), v.cpu}
	}
	for _, other := range others {
		if err := v.compare(ctx, references, other); err != nil {
			return err
		}
		if err := v.compareRemembered(ctx, references, other); err != nil {
			return err
		}
	}
	return nil
}

var errNothingToCheck = errors.New("nothing could be checked: cascade and growing have no second trainer, and other runs must have trained; add an algorithm such as backprop")

// reference is a run's result that another trainer must match.
type reference struct {
	job     *mlp.Job
	dataset string
	outcome api.Outcome
	// by can train it again, to find the first epoch that differs. It is nil for a stored result.
	by *schedule.Worker
}

func jobsOf(references []reference) (jobs []*mlp.Job) {
	for _, r := range references {
		jobs = append(jobs, r.job)
	}
	return jobs
}

// bestEpoch is the epoch in which the job's best scoring point lies.
func bestEpoch(job *mlp.Job) int { return job.Timeline().Lesson(job.BestEpoch).Epoch }

func outcomeOf(w *schedule.Worker, job *mlp.Job) api.Outcome {
	return api.Outcome{
		Device: w.Name, Digest: mlp.Digest(job.Weights), BestEpoch: bestEpoch(job), Counts: job.Counts(),
		Seconds: job.Took.Seconds(), Packed: w.OnDevice() || job.SharedCore,
	}
}

// compare trains the references' runs on another trainer, and records how they match.
func (v *verifier) compare(ctx context.Context, references []reference, other *schedule.Worker) error {
	trained, err := v.trainCopies(ctx, other, jobsOf(references))
	if err != nil {
		return err
	}
	v.GPUChecked = v.GPUChecked || other.GPU
	for i, r := range references {
		job := trained[i]
		check := api.RunCheck{
			Dataset: r.dataset, Setting: api.Setting(job.Setting), Trial: job.Trial.Index,
			Reference: r.outcome, Other: outcomeOf(other, job), ClosedForm: job.ClosedForm(r.job.Epoch()),
		}
		if r.job.Weights == nil && check.Other.Digest == r.outcome.Digest { // the store kept only the digest
			r.job.Weights, r.job.BestWeights, r.job.Memory = job.Weights, job.BestWeights, job.Memory
		}
		if r.job.Weights == nil {
			check.Difference = "the last weights have another digest"
		} else if mlp.Difference(job.Network(), &r.job.State, &job.State) != "" {
			if check.Difference, err = locate(ctx, r, other, job); err != nil {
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
	check := api.GradientCheck{Network: run.Network(), Activation: run.Activation, Loss: run.Loss, Tolerance: gradcheck.Tolerance}
	if slices.ContainsFunc(v.Gradients, func(g api.GradientCheck) bool {
		return slices.Equal(g.Network, check.Network) && g.Activation == check.Activation && g.Loss == check.Loss
	}) {
		return nil
	}
	var err error
	check.Error, err = gradcheck.Error(ctx, v.cpu.Cores, check.Network, run.Activation, run.Loss)
	check.Passed = check.Error <= check.Tolerance
	v.Gradients = append(v.Gradients, check)
	return cmp.Or(context.Cause(ctx), err)
}
