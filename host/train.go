package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/modelfile"
	"github.com/gradsweep/gradsweep/internal/parameter"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/predictor"
	"github.com/gradsweep/gradsweep/internal/sweep"
)

// TrainOptions are the choices of [Train] besides its setting.
type TrainOptions struct {
	Machine
	// Init names a safetensors file whose tensors are the initial weights.
	// If the grid's Hidden is nil, the file gives the widths too.
	Init string
}

// Training is what [Train] made. Its JSON is what the command prints.
type Training struct {
	// Result has the one run, as a sweep would give it.
	Result
	// Model has the weights of the run's best epoch.
	Model      *Model      `json:"-"`
	Evaluation *Evaluation `json:"evaluation"`
}

// Train trains one network, bit for bit as [Sweep] trains trial 0. The grid
// must give exactly one setting, as [TrainGrid] does; its Trials plays no part.
//
// If the context ends or a device fails, Train returns the error together
// with the best model so far, or with nil if no epoch was finished.
func Train(ctx context.Context, data *Data, grid Grid, options TrainOptions) (*Training, error) {
	began := time.Now()
	grid.WithinEpochs = false // a search's grid has it, but a model is chosen on all the hold-out rows
	p, initial, err := planSingleRun(data, grid, options)
	if err != nil {
		return nil, err
	}
	outcome, err := sweep.Run(ctx, p, sweep.Options{SweepOptions: SweepOptions{Machine: options.Machine}, InitialWeights: initial, KeepWeights: true})
	if outcome == nil {
		return nil, err
	}
	job := outcome.Jobs[p.Points()[0]][0]
	switch {
	case job.BestEpoch < 1 && err != nil:
		return nil, err
	case job.BestEpoch < 1:
		return nil, badInput("training on %s diverged in its first epoch, so there is no model: give a --rate below %g", data.set.Name, job.Rate)
	case job.Diverged:
		tell(options.Notice, fmt.Sprintf("warning: training diverged in epoch %d, and the model is that of epoch %d; a lower --rate may do better", job.Epoch(), job.BestEpoch))
	}
	model := &Model{modelfile.OfRun(data.set.Schema, job)}
	evaluation := predictor.EvaluateTrial(model.file, data.set.Data, job.Trial)
	return &Training{*resultOf(outcome, began), model, evaluation}, cmp.Or(err, context.Cause(ctx))
}

// planSingleRun returns the plan of one run, and the initial weights if a file gives them.
func planSingleRun(data *Data, grid Grid, options TrainOptions) (_ *plan.Plan, initial []float32, err error) {
	var start modelfile.Layers
	if options.Init != "" {
		if start, err = modelfile.ReadFile(options.Init, modelfile.ReadLayers); err != nil {
			return nil, nil, err
		}
		if grid.Hidden == nil {
			grid.Hidden = [][]int{start.Network[1 : len(start.Network)-1]}
		}
	}
	grid.Trials = 1
	if err := parameter.CheckSingle(grid); err != nil {
		return nil, nil, err
	}
	p, err := newPlan([]*Data{data}, grid, 1)
	if err != nil {
		return nil, nil, err
	}
	if err := modelfile.CheckRoom(data.set.Schema, p.Tasks[0].Inputs); err != nil {
		return nil, nil, err
	}
	if p.KeepFirstTrial(); options.Init == "" {
		return p, nil, nil
	}
	switch point := p.Points()[0]; {
	case !slices.Equal(start.Network[1:len(start.Network)-1], point.Hidden):
		err = badInput("%s: its network is %v, and %s with --hidden %s needs %v; leave --hidden out, or give weights for these inputs and classes",
			options.Init, start.Network, data.set.Name, api.HiddenName(point.Hidden), point.Network())
	case !slices.Equal(start.Network, point.Network()):
		err = badInput("%s: its network is %v, and %s needs %v; give weights for these inputs and classes", options.Init, start.Network, data.set.Name, point.Network())
	}
	return p, start.Weights, err
}
