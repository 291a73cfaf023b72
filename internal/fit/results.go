package fit

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/modelfile"
	"github.com/gradsweep/gradsweep/internal/predictor"
)

// result is a setting that has trained on every fold.
type result struct {
	api.MixPart
	// best has each fold's network at its epoch of least hold-out loss, and makes the model.
	// last has them at the end of the schedule, which no row chose, and makes the estimate.
	best, last *foldNetworks
	// curves has each fold's hold-out loss by epoch. The constant guess has none.
	curves [][]int64
}

// foldNetworks has a model for each fold.
type foldNetworks struct {
	models []*modelfile.Model
	// predictorFor makes the predictor that never saw a fold's rows.
	predictorFor func(fold int) predictor.Predictor
	heldOut      heldOutValues
}

func (f *fitting) resultOf(scale string, s mlp.Setting, folds []*mlp.Job) *result {
	networksOf := func(weights func(*mlp.Job) []float32) *foldNetworks {
		n := &foldNetworks{}
		n.predictorFor = func(fold int) predictor.Predictor { return predictor.New(n.models[fold]) }
		for _, job := range folds {
			model := modelfile.OfRun(f.set.Schema, job)
			model.Members[0].Weights = weights(job)
			n.models = append(n.models, model)
		}
		return n
	}
	var curves [][]int64
	for _, job := range folds {
		curves = append(curves, job.HoldoutLoss)
	}
	return &result{
		MixPart: api.MixPart{Scale: scale, Setting: api.Setting(s)}, curves: curves,
		best: networksOf(func(job *mlp.Job) []float32 { return job.BestWeights }),
		last: networksOf(func(job *mlp.Job) []float32 { return job.Weights }),
	}
}

// addConstant lets a constant guess join the mix, or be all of it if nothing was learnt.
func (f *fitting) addConstant(ctx context.Context) error {
	guess := &foldNetworks{
		models:       slices.Repeat([]*modelfile.Model{f.constant.Saved()}, len(f.folds)),
		predictorFor: func(int) predictor.Predictor { return f.constant },
	}
	constant, err := f.predictHeldOut(ctx, []*result{{MixPart: api.MixPart{Setting: api.Setting{Algorithm: "constant", Hidden: []int{}}}, best: guess, last: guess}})
	if len(constant) > 0 && !f.learnt(noFold) {
		f.Notice("warning: no candidate predicts the held-out rows clearly better than a constant guess, so the model is that guess")
		f.results = nil
	}
	f.results = append(f.results, constant...)
	return err
}

// predictHeldOut predicts each row while it is held out, and returns those whose predictions are all finite.
func (f *fitting) predictHeldOut(ctx context.Context, results []*result) ([]*result, error) {
	var workers errgroup.Group
	workers.SetLimit(f.Threads)
	for _, r := range results {
		workers.Go(func() error {
			r.best.heldOut, r.last.heldOut = f.heldOutValuesOf(ctx, r.best), f.heldOutValuesOf(ctx, r.last)
			return context.Cause(ctx)
		})
	}
	err := workers.Wait()
	return slices.DeleteFunc(results, func(r *result) bool { return r.best.heldOut == nil || r.last.heldOut == nil }), err
}

func (f *fitting) heldOutValuesOf(ctx context.Context, n *foldNetworks) heldOutValues {
	data := f.set.Data
	all := make(heldOutValues, len(data.Labels))
	for k, rows := range f.folds {
		for i, made := range predictor.Listed(n.predictorFor(k), data, rows) {
			row := rows[i]
			if all[row] = made.Outputs[data.Labels[row]]; f.set.Regression() {
				all[row] -= data.Targets[row]
			}
			if !made.Finite || !mlp.Finite(all[row:row+1]) || ctx.Err() != nil {
				return nil
			}
		}
	}
	return all
}

func (f *fitting) lossOf() loss {
	if f.set.Regression() {
		return squaredError
	}
	return logLossOrder
}

// mix builds the model, of the mix that all the rows choose.
func (f *fitting) mix() {
	var candidates []heldOutValues
	for _, r := range f.results {
		candidates = append(candidates, r.best.heldOut)
	}
	var chosen []*result
	for i, share := range sharesOf(chooseMix(candidates, f.lossOf())) {
		if f.results[i].Share = share; share > 0 {
			chosen = append(chosen, f.results[i])
		}
	}
	slices.SortStableFunc(chosen, func(a, b *result) int { return cmp.Compare(b.Share, a.Share) })
	f.Model = &modelfile.Model{Schema: f.set.Schema}
	for _, r := range chosen {
		f.Mix = append(f.Mix, r.MixPart)
		for _, network := range r.best.models {
			f.Model.Add(network, r.Share/float64(len(f.folds)))
		}
	}
}
