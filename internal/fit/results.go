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
}

func (f *fitting) resultOf(scale string, s mlp.Setting, folds []*mlp.Job) *result {
	r := &result{Choice: Choice{Scale: scale, Setting: s}}
	for _, job := range folds {
		r.networks = append(r.networks, modelfile.OfRun(f.set.Schema, job))
	}
	return r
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
