package host

import (
	"context"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/modelfile"
)

// TrainOptions are the choices of [Train] besides its setting.
type TrainOptions struct {
	Machine
	// Init names a safetensors file whose tensors are the initial weights.
	// If the grid's Hidden is nil, the file gives the widths too.
	Init string
	// NoShuffle keeps the rows in their order: the parts of the split are
	// consecutive stretches, and every epoch presents the training rows alike.
	NoShuffle bool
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
	s, err := newSingleRun(data, grid, options)
	if err != nil {
		return nil, err
	}
	defer s.crew.close()
	err = s.train(ctx)
	job := s.onlyJob()
	switch {
	case job.BestEpoch < 1 && err != nil:
		return nil, err
	case job.BestEpoch < 1:
		return nil, badInput("training on %s diverged in its first epoch, so there is no model: give a --rate below %g", data.set.Name, job.Rate)
	case job.Diverged:
		s.say("warning: training diverged in epoch %d, and the model is that of epoch %d; a lower --rate may do better", job.Epoch(), job.BestEpoch)
	}
	model := &Model{&modelfile.Model{
		Layers:     modelfile.Layers{Network: job.Network(), Weights: job.BestWeights},
		Activation: job.Activation, Loss: job.Loss, Schema: data.set.Schema,
		Scaling: modelfile.Scaling{Offset: job.Trial.Offset, Factor: job.Trial.Factor, Fill: job.Trial.Fill},
	}}
	t := &Training{*s.result(nil), model, model.evaluate(job.Trial)}
	t.Seconds.Total = time.Since(s.record.Began).Seconds()
	return t, err
}

// newSingleRun returns a sweep of one run and no store.
func newSingleRun(data *Data, grid Grid, options TrainOptions) (_ *sweep, err error) {
	var start modelfile.Layers
	if options.Init != "" {
		if start, err = readModelFile(options.Init, modelfile.ReadLayers); err != nil {
			return nil, err
		}
		if grid.Hidden == nil {
			grid.Hidden = [][]int{start.Network[1 : len(start.Network)-1]}
		}
	}
	grid.Trials = 1
	if err := grid.checkSingle(); err != nil {
		return nil, err
	}
	if options.NoShuffle && data != nil && data.set != nil {
		set := *data.set
		set.KeepOrder = true
		data = &Data{&set, data.reading}
	}
	s, err := newSweep([]*Data{data}, grid, SweepOptions{Machine: options.Machine})
	if err != nil {
		return nil, err
	}
	job := s.onlyJob()
	if options.Init != "" && !slices.Equal(start.Network, job.Network()) {
		if !slices.Equal(start.Network[1:len(start.Network)-1], job.Hidden) {
			return nil, badInput("%s: its network is %v, and %s with --hidden %s needs %v; leave --hidden out, or give weights for these inputs and classes",
				options.Init, start.Network, data.set.Name, mlp.HiddenName(job.Hidden), job.Network())
		}
		return nil, badInput("%s: its network is %v, and %s needs %v; give weights for these inputs and classes", options.Init, start.Network, data.set.Name, job.Network())
	}
	s.roster.keepWeights, job.Weights, job.Trial.KeepOrder = true, start.Weights, options.NoShuffle
	if class := untrainedClass(job.Trial); class >= 0 {
		s.say("warning: no training row has the class %.60q; give training more with --split, or drop --no-shuffle", data.set.ClassNames[class])
	}
	return s, nil
}

func (s *sweep) onlyJob() *mlp.Job { return s.roster.byPoint[s.tasks[0].points[0]][0].job }

// checkSingle refuses a grid that gives no model, or several.
func (g Grid) checkSingle() error {
	for _, a := range append(g.axes(), axis{flag: "--algorithm", values: len(g.Algorithms)}) {
		if a.values > 1 {
			return badInput("%s has %d values, and train takes one: choose among them with a sweep", a.flag, a.values)
		}
	}
	if slices.Contains(g.Algorithms, mlp.Cascade) {
		return badInput("cascade builds a network that is not layered, which a model cannot hold: give another --algorithm, or use sweep")
	}
	return nil
}

// untrainedClass returns the first class with no training row, or -1.
func untrainedClass(t *mlp.Trial) int {
	trained := make([]bool, t.Data.Classes)
	for _, row := range t.Rows[:t.Parts.Train] {
		trained[t.Data.Labels[row]] = true
	}
	return slices.Index(trained, false)
}

// evaluate uses the rows that have had the least to do with training.
func (m *Model) evaluate(t *mlp.Trial) *Evaluation {
	part, rows := "test", t.Parts.TestSpan()
	if rows.Len() == 0 {
		if part, rows = "hold-out", t.Parts.HoldoutSpan(); t.Parts.Holdout == 0 {
			part = "training"
		}
	}
	e, c := newEvaluation(part, m.Classes()), m.classifier()
	for _, row := range t.Rows[rows.From:rows.To] {
		predicted, _ := c.classify(t.Data.Row(int(row)), nil)
		e.add(int(t.Data.Labels[row]), predicted)
	}
	return e.concluded()
}
