package fit

import (
	"context"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/modelfile"
	"github.com/gradsweep/gradsweep/internal/predictor"
)

// estimate scores each fold's rows with a model that they had no part in. Of stretches of time it scores only the last.
func (f *fitting) estimate(ctx context.Context) (*api.Quality, error) {
	s := f.newScorer("out-of-fold", f.set.Data)
	for k, rows := range f.folds {
		// An earlier stretch lies between training rows, and is easier to predict than the future.
		if f.set.InTime && k < len(f.folds)-1 {
			continue
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		s.add(rows, f.modelWithout(k))
	}
	return s.quality(), nil
}

// modelWithout mixes the networks that never trained on a fold. The fold's rows chose their best epochs,
// so it takes their last, and only the other folds choose the mix, or a constant guess in its place.
func (f *fitting) modelWithout(fold int) *modelfile.Model {
	if !f.learnt(fold) {
		return f.constant.Saved()
	}
	others := slices.Concat(slices.Delete(slices.Clone(f.folds), fold, fold+1)...)
	candidates := make([]heldOutValues, len(f.results))
	for i, r := range f.results {
		candidates[i] = make(heldOutValues, len(others))
		for at, row := range others {
			candidates[i][at] = r.last.heldOut[row]
		}
	}
	model := &modelfile.Model{Schema: f.set.Schema}
	for i, share := range f.cautiousMix(candidates) {
		if share > 0 {
			model.Add(f.results[i].last.models[fold], share)
		}
	}
	return model
}

// cautiousMix gives the candidates equal shares, unless the mix that their rows choose is clearly better. The other folds'
// networks trained on the fold that is to be scored, so a candidate that suits their rows by chance tends to suit it too.
func (f *fitting) cautiousMix(candidates []heldOutValues) (shares []float64) {
	// leastGain is in log likelihood. The best of many mixes seldom gains so much by chance.
	const leastGain = 8
	chosen, equal := sharesOf(chooseMix(candidates, f.lossOf())), sharesOf(slices.Repeat([]int{1}, len(candidates)))
	chosenLoss, equalLoss := lossOfShares(candidates, chosen, f.lossOf()), lossOfShares(candidates, equal, f.lossOf())
	gain := (equalLoss - chosenLoss) * math.Ln2
	if f.set.Regression() { // as if the errors were normal
		gain = (equalLoss - chosenLoss) / chosenLoss * float64(len(candidates[0])) / 2
	}
	if gain > leastGain {
		return chosen
	}
	return equal
}

// scorer scores models and the constant guess on the same rows.
type scorer struct {
	data            *mlp.Data
	guess           *predictor.Constant
	model, constant *predictor.Evaluator
}

func (f *fitting) newScorer(part string, data *mlp.Data) scorer {
	return scorer{data, f.constant, predictor.NewEvaluator(part, f.set.ClassNames), predictor.NewEvaluator(part, f.set.ClassNames)}
}

func (s scorer) add(rows []int32, model *modelfile.Model) {
	s.model.AddRows(s.data, rows, predictor.New(model))
	s.constant.AddRows(s.data, rows, s.guess)
}

func (s scorer) quality() *api.Quality {
	return &api.Quality{Model: s.model.Evaluation(), Constant: s.constant.Evaluation()}
}
