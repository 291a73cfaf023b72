package fit

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/modelfile"
	"github.com/gradsweep/gradsweep/internal/predictor"
)

// result is a setting that has trained on every fold.
type result struct {
	Choice
	// networks has a model for each fold.
	networks []*modelfile.Model
	fits     fits
	// loss is the commonEpochLoss.
	loss float64
}

func (f *fitting) resultOf(scale string, s mlp.Setting, folds []*mlp.Job) *result {
	r := &result{Choice: Choice{Scale: scale, Setting: s}, loss: commonEpochLoss(folds)}
	for _, job := range folds {
		r.networks = append(r.networks, modelfile.OfRun(f.set.Schema, job))
	}
	return r
}

// addConstant lets a constant guess join the mix, or be all of it if nothing was learnt.
func (f *fitting) addConstant(ctx context.Context) error {
	f.Constant = constantModel(f.set)
	constant, err := f.predictHeldOut(ctx, []*result{{
		Choice:   Choice{Setting: mlp.Setting{Algorithm: ConstantGuess, Hidden: []int{}}},
		networks: slices.Repeat([]*modelfile.Model{f.Constant}, len(f.Outcome.Folds)),
	}})
	if len(constant) > 0 && !slices.ContainsFunc(f.results, func(r *result) bool { return beats(r.loss, f.constantLoss) }) {
		f.Notice("warning: no candidate predicts the held-out rows clearly better than a constant guess, so the model is that guess")
		f.results = nil
	}
	f.results = append(f.results, constant...)
	return err
}

// predictHeldOut gives the results their fits, and returns those whose predictions are all finite.
func (f *fitting) predictHeldOut(ctx context.Context, results []*result) ([]*result, error) {
	var workers errgroup.Group
	workers.SetLimit(f.Threads)
	for _, r := range results {
		workers.Go(func() error {
			r.fits = f.fitsOf(ctx, r)
			return context.Cause(ctx)
		})
	}
	err := workers.Wait()
	return slices.DeleteFunc(results, func(r *result) bool { return r.fits == nil }), err
}

func (f *fitting) fitsOf(ctx context.Context, r *result) fits {
	data := f.set.Data
	all := make(fits, len(data.Labels))
	for k, fold := range f.Outcome.Folds {
		p := predictor.New(r.networks[k])
		for _, row := range fold.HeldOut {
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
	candidates, lossOf := make([]fits, len(f.results)), unlikelihood
	for i, r := range f.results {
		candidates[i] = r.fits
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
		f.Choices = append(f.Choices, r.Choice)
		for k, network := range r.networks {
			f.Outcome.Folds[k].Model.Add(network, r.Share)
			f.Model.Add(network, r.Share/float64(len(r.networks)))
		}
	}
}
