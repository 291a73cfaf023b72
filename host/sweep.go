package host

import (
	"context"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/sweep"
)

// SweepOptions are a sweep's choices besides its grid. [api.SweepOptions] lists its fields.
type SweepOptions = api.SweepOptions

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
	outcome, err := sweep.Run(ctx, p, sweep.Options{SweepOptions: options, Version: Version()})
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
