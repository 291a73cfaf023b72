package host

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/fit"
	"github.com/gradsweep/gradsweep/internal/modelfile"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/predictor"
	"github.com/gradsweep/gradsweep/internal/sweep"
)

// FitOptions are the choices of [Fit]. The zero value suits most tables. Only Budget, Folds and Seed change the model.
type FitOptions struct {
	Machine
	Budget Budget
	// Folds is the number of folds. 0 means five, or fewer if there are fewer rows or groups.
	Folds int
	// Seed decides the folds, the initial weights and the order of rows. Nil means 1.
	Seed *uint64
	// Out, SaveEvery and Command are as in [SweepOptions]. Within Out, each encoding has a sweep's folder.
	Out       string
	SaveEvery time.Duration
	Command   string
}

// Budget bounds the work of [Fit], as [Counts.Operations] measures it. Set at most one
// field. The zero value is the default, which follows from the number of rows.
type Budget struct {
	Operations float64
	// Times is a multiple of the default.
	Times float64
}

// Fitting is what [Fit] made. Its JSON is what the command prints,
// except that the command leaves the figures of classes out of a regression's evaluations.
type Fitting struct {
	Model   *Model `json:"-"`
	Dataset string `json:"dataset"`
	// Mix lists the settings in the model, the largest share first. Each has a network for each of the Folds.
	Mix   []MixPart `json:"mix"`
	Folds int       `json:"folds"`
	// Tried is the number of settings that were trained, and Counts all their work, of which Out held Reused runs already.
	Tried  int    `json:"tried"`
	Counts Counts `json:"counts"`
	Budget int64  `json:"budget"`
	Reused int    `json:"reused"`
	// Estimate predicts each row with the networks that never trained on it. It is a little hopeful, since the same rows
	// chose the epochs and the mix. Test is of the rows of [Data.WithTest], which chose nothing, and is nil if there are none.
	Estimate *Quality `json:"estimate"`
	Test     *Quality `json:"test"`
}

// MixPart is a setting's place in a mix. A constant guess may have one, with the Algorithm "constant" and no other field.
type MixPart struct {
	// Share runs from 0 to 1.
	Share float64 `json:"share"`
	Scale string  `json:"scale"`
	Setting
}

// Quality sets a model beside a constant guess: the training rows' shares of the classes, or their mean target.
// To save memory their Confusion is nil; [Evaluation.ConfusionRow] gives it.
type Quality struct {
	Model    *Evaluation `json:"model"`
	Constant *Evaluation `json:"constant"`
}

// Fit makes as good a model as it can within a budget. It trains candidate settings on folds, drops poor ones
// in rounds, and mixes the best; docs/fit.md has the details. The model has the same bits on every machine.
//
// If the context ends or a device fails there is no model, and Out keeps what is done.
func Fit(ctx context.Context, data *Data, options FitOptions) (*Fitting, error) {
	if err := checkLoaded([]*Data{data}); err != nil {
		return nil, err
	}
	if options.Out != "" {
		for _, scale := range fit.Scales() {
			if err := checkInputsSurvive([]*Data{data}, filepath.Join(options.Out, scale)); err != nil {
				return nil, err
			}
		}
	}
	own, reading := data.set.WithoutTest(), data.reading
	reading.Test = ""
	if options.Notice != nil {
		options.Notice(data.set.Describe().Line())
	}
	outcome, err := fit.Run(ctx, plan.Data{Set: own, Reading: reading.Encode()}, fit.Options{
		Options: sweep.Options{Machine: options.internal(), Out: options.Out, SaveEvery: options.SaveEvery, Command: options.Command, Version: Version()},
		Budget:  fit.Budget(options.Budget), Folds: options.Folds, Seed: *cmp.Or(options.Seed, new(uint64(1))),
	})
	if err != nil {
		return nil, err
	}
	f := &Fitting{
		Model: &Model{outcome.Model}, Dataset: own.Name, Folds: len(outcome.Folds),
		Tried: outcome.Tried, Counts: outcome.Counts, Budget: outcome.Budget, Reused: outcome.Reused,
	}
	for _, c := range outcome.Choices {
		f.Mix = append(f.Mix, MixPart{c.Share, c.Scale, Setting(c.Setting)})
	}
	f.Estimate = data.quality("out-of-fold", outcome.Folds, outcome.Constant)
	if data.set.TestRows > 0 {
		f.Test = data.quality("test", []fit.Fold{{HeldOut: data.set.TestFileRows(), Model: outcome.Model}}, outcome.Constant)
	}
	return f, nil
}

func (d *Data) quality(part string, folds []fit.Fold, guess *modelfile.Model) *Quality {
	model, constant := newEvaluation(part, slices.Clone(d.set.ClassNames)), newEvaluation(part, slices.Clone(d.set.ClassNames))
	for _, fold := range folds {
		model.addRows(d.set.Data, fold.HeldOut, predictor.New(fold.Model).Predict)
		constant.addRows(d.set.Data, fold.HeldOut, predictor.New(guess).Predict)
	}
	return &Quality{model.concluded(true), constant.concluded(true)}
}
