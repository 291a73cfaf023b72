package bench

import (
	"context"
	"fmt"

	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/host"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/kernels"
)

// tune searches for the kernels of the sweep that measure will time.
func tune(ctx context.Context, p place, t task, l load) (*kernels.Tuning, error) {
	run, err := standIn(ctx, t, l)
	if err != nil {
		return nil, err
	}
	trainer, err := kernels.New(*p.device, kernels.Options{Reference: cpuref.New(1), Cache: kernels.DefaultCache()})
	if err != nil {
		return nil, err
	}
	defer trainer.Close()
	found, err := trainer.Tune(ctx, run, l.runs)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("tuning on %s: %w", p.name, err)
	}
	return &found, nil
}

// standIn returns a run of the case's shape on made-up data. One epoch of a real sweep says what that shape is.
func standIn(ctx context.Context, t task, l load) (mlp.Run, error) {
	result, err := host.Sweep(ctx, []*host.Data{t.data}, gridFor(t, load{runs: 1, batch: l.batch}), host.SweepOptions{Machine: host.Machine{Device: "cpu"}})
	if err != nil {
		return mlp.Run{}, err
	}
	r, d := result.Runs[0], t.data.Describe()
	parts := mlp.Parts{Train: r.TrainRows, Holdout: d.Rows - r.TrainRows}
	setting := mlp.Setting{Algorithm: r.Algorithm, Hidden: r.Hidden, Batch: r.Batch, Activation: r.Activation, Loss: r.Loss}
	return mlp.Run{Setting: setting, Trial: mlp.SyntheticTrial(d.Inputs, d.Classes, parts, 1)}, nil
}
