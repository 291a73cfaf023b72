package host

import (
	"context"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/fit"
	"github.com/gradsweep/gradsweep/internal/plan"
)

// Fitting is what [Fit] made. Its JSON is what the command prints,
// except that the command leaves the figures of classes out of a regression's evaluations.
type Fitting struct {
	Model *Model `json:"-"`
	FitSummary
}

// The types of [Fit]. Package [api] lists their fields.
type (
	// FitOptions are its choices. The zero value suits most tables.
	FitOptions = api.FitOptions
	// Budget bounds the work.
	Budget = api.Budget
	// FitSummary gives the mix, its cost and its quality.
	FitSummary = api.FitSummary
	// MixPart is a setting's share of a mix.
	MixPart = api.MixPart
	// Quality compares a model with a constant guess.
	Quality = api.Quality
)

// Fit makes as good a model as it can within a budget. It trains candidate settings on folds, drops poor ones
// in rounds, and mixes the best; docs/fit.md has the details. The model has the same bits on every machine.
//
// If the context ends or a device fails there is no model, and Out keeps what is done.
func Fit(ctx context.Context, data *Data, options FitOptions) (*Fitting, error) {
	if err := checkLoaded([]*Data{data}); err != nil {
		return nil, err
	}
	if options.Out != "" {
		for _, folder := range fit.Folders(options.Out) {
			if err := checkReportFolder([]*Data{data}, folder); err != nil {
				return nil, err
			}
		}
	}
	reading := data.reading
	reading.Test = "" // the stored runs never see the test rows
	tell(options.Notice, data.Describe().Line())
	outcome, err := fit.Run(ctx, plan.Data{Set: data.set, Reading: reading.Encode()}, fit.Options{FitOptions: options, Version: Version()})
	if err != nil {
		return nil, err
	}
	return &Fitting{&Model{outcome.Model}, outcome.FitSummary}, nil
}
