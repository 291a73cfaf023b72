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
	// networks has a model for each fold.
	networks []*modelfile.Model
	// predictorFor makes the predictor that never saw a fold's rows.
	predictorFor func(fold int) predictor.Predictor
	heldOut      heldOutValues
	// loss is the commonEpochLoss.
	loss float64
}

func (f *fitting) resultOf(scale string, s mlp.Setting, folds []*mlp.Job) *result {
	r := &result{MixPart: api.MixPart{Scale: scale, Setting: api.Setting(s)}, loss: commonEpochLoss(folds)}
	r.predictorFor = func(fold int) predictor.Predictor { return predictor.New(r.networks[fold]) }
	for _, job := range folds {
		r.networks = append(r.networks, modelfile.OfRun(f.set.Schema, job))
	}
	return r
}

// addConstant lets a constant guess join the mix, or be all of it if nothing was learnt.
func (f *fitting) addConstant(ctx context.Context) error {
	constant, err := f.predictHeldOut(ctx, []*result{{
		MixPart:      api.MixPart{Setting: api.Setting{Algorithm: "constant", Hidden: []int{}}},
		networks:     slices.Repeat([]*modelfile.Model{f.constant.Saved()}, len(f.folds)),
		predictorFor: func(int) predictor.Predictor { return f.constant },
	}})
	if len(constant) > 0 && !slices.ContainsFunc(f.results, func(r *result) bool { return beats(r.loss, f.constantLoss) }) {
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
			r.heldOut = f.heldOutValuesOf(ctx, r)
			return context.Cause(ctx)
		})
	}
	err := workers.Wait()
	return slices.DeleteFunc(results, func(r *result) bool { return r.heldOut == nil }), err
}

func (f *fitting) heldOutValuesOf(ctx context.Context, r *result) heldOutValues {
	data := f.set.Data
	all := make(heldOutValues, len(data.Labels))
	for k, fold := range f.folds {
		p := r.predictorFor(k)
		for _, row := range fold.heldOut {
			made := p.Predict(data.Row(int(row)))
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

// mix chooses among the results, and builds the models.
func (f *fitting) mix() {
	candidates, lossOf := make([]heldOutValues, len(f.results)), logLossOrder
	for i, r := range f.results {
		candidates[i] = r.heldOut
	}
	if f.set.Regression() {
		lossOf = squaredError
	}
	parts, whole := chooseMix(candidates, lossOf), 0
	for _, n := range parts {
		whole += n
	}
	for i, r := range f.results {
		r.Share = float64(parts[i]) / float64(whole)
	}
	chosen := slices.DeleteFunc(f.results, func(r *result) bool { return r.Share == 0 })
	slices.SortStableFunc(chosen, func(a, b *result) int { return cmp.Compare(b.Share, a.Share) })

	f.Model = &modelfile.Model{Schema: f.set.Schema}
	for _, r := range chosen {
		f.Mix = append(f.Mix, r.MixPart)
		for k, network := range r.networks {
			f.folds[k].model.Add(network, r.Share)
			f.Model.Add(network, r.Share/float64(len(r.networks)))
		}
	}
}

// quality scores each fold's model on its rows, and the constant guess on the same rows.
func (f *fitting) quality(part string, data *mlp.Data, folds []fold) *api.Quality {
	model, constant := predictor.NewEvaluator(part, f.set.ClassNames), predictor.NewEvaluator(part, f.set.ClassNames)
	for _, fold := range folds {
		model.AddRows(data, fold.heldOut, predictor.New(fold.model))
		constant.AddRows(data, fold.heldOut, f.constant)
	}
	return &api.Quality{Model: model.Evaluation(), Constant: constant.Evaluation()}
}
