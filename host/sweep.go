package host

import (
	"context"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/machine"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/sweep"
)

// SweepOptions are a sweep's choices besides its grid. None changes a run's bits, though a search's targets and budget decide which runs there are.
type SweepOptions struct {
	Machine
	// Out is the folder for the store, the tables and the report. Runs that it
	// holds already are reused or carried on. If it is empty, nothing is written.
	Out string
	// Fresh first removes what Out holds of the grid, so all of it is trained again.
	// To carry on after an interrupt, leave it off.
	Fresh bool
	// SaveEvery is the most training that a kill can lose. 0 means 30 seconds.
	SaveEvery time.Duration
	// Extend trains settings that are still improving for up to this many times their epochs.
	Extend int
	// Target is the hold-out accuracy, from 0 to 1, at which costs are compared. 0 means the safe accuracy,
	// or for a grid with AutoRates the accuracy that its pilot sets.
	// For a Ladder whose Metric is [ByLoss] it is a hold-out loss. A target that a constant guess reaches is refused.
	Target float64
	// Targets are further targets, for a Ladder. Each gets its own answers.
	Targets []float64
	// Budget bounds a Ladder's work. With listed rates the default is no bound.
	Budget Budget
	// Shard is the part of the grid to train. The zero value is all of it.
	Shard Shard
	// Command is shown in the report as what made it.
	Command string
}

// Shard is one part of a grid: [api.Shard] has its Index, and the Count of parts.
type Shard = api.Shard

// Sweep trains a grid on each data set.
//
// If the context ends, Sweep saves what is done and returns it with the context's
// cause; so it does with any failure during training. Other errors come with no result.
func Sweep(ctx context.Context, data []*Data, grid Grid, options SweepOptions) (*Result, error) {
	began := time.Now()
	p, err := newPlan(data, grid, options.Extend)
	if err == nil {
		err = p.Aim(allTargets(options.Target, options.Targets), options.Budget)
	}
	if err != nil {
		return nil, err
	}
	if err := checkReportFolder(data, options.Out); err != nil {
		return nil, err
	}
	outcome, err := sweep.Run(ctx, p, sweep.Options{
		Machine: machine.Machine(options.Machine), Out: options.Out, Fresh: options.Fresh, SaveEvery: options.SaveEvery,
		Shard: options.Shard, Command: options.Command, Version: Version(),
	})
	if outcome == nil {
		return nil, err
	}
	return resultOf(outcome, began), err
}

func allTargets(target float64, more []float64) []float64 {
	if target == 0 {
		return more
	}
	return append([]float64{target}, more...)
}

func resultOf(outcome *sweep.Outcome, began time.Time) *Result {
	result := newResult(outcome.Findings, began)
	result.Reused, result.Seconds.Train = outcome.Reused, outcome.Trained.Seconds()
	return result
}

func newPlan(data []*Data, grid Grid, extend int) (*plan.Plan, error) {
	if err := checkLoaded(data); err != nil {
		return nil, err
	}
	sets := make([]plan.Data, len(data))
	for i, d := range data {
		sets[i] = plan.Data{Set: d.set, Reading: d.reading.Encode()}
	}
	return plan.New(sets, grid, extend)
}

func checkLoaded(data []*Data) error {
	if i := slices.IndexFunc(data, func(d *Data) bool { return d == nil || d.set == nil }); i >= 0 {
		return badInput("data set %d is empty: make it with Load or FromMatrix", i)
	}
	return nil
}
