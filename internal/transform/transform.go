// Package transform fits each trial's [mlp.Scaling] on its training rows. docs/data.md describes the scalings.
package transform

import (
	"context"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/split"
)

// ChoosesInputs reports whether a value of --scale chooses a network's inputs as well as scales them.
func ChoosesInputs(scale string) bool {
	return scale == api.ScaleClipped || scale == api.ScaleBins || scale == api.ScaleWeightedBins
}

// Inputs is the number of a network's inputs under a scaling.
func Inputs(s *dataset.Set, o split.Options, scale string) (int, error) {
	features := featuresOf(s, scale, !o.ByRow)
	if features == nil {
		return s.Data.Inputs, nil
	}
	inputs := len(sourcesOf(features))
	return inputs, schema.CheckSize(s.Name, len(s.Data.Labels), inputs)
}

// Trials draws the first n splits of a data set, and fits each one's scaling. It stops with the context's cause once that ends.
// A split by row repeats the published protocol, and so does nothing for rare flags either.
func Trials(ctx context.Context, s *dataset.Set, o split.Options, scale string, n int) ([]*mlp.Trial, error) {
	if !slices.Contains(api.Scalings, scale) {
		return nil, &api.InputError{Cause: fmt.Sprintf("there is no scaling %q", scale), Remedy: "give --scale " + english.Or(api.Scalings)}
	}
	trials, err := split.Trials(ctx, s, o, n)
	if err != nil {
		return nil, err
	}
	data, features := s.Data, featuresOf(s, scale, !o.ByRow)
	sources := sourcesOf(features)
	if features != nil {
		data = expanded(ctx, s.Data, sources)
	}
	for _, t := range trials {
		if features != nil {
			t.Data, t.Sources = data, sources
			fitFeatures(ctx, t, s.Data, features)
		} else {
			fitScaling(ctx, t, scale)
		}
		if s.Regression() {
			t.StandardiseTargets()
		}
		var flags []rareFlag
		if features != nil && !o.ByRow && ctx.Err() == nil {
			flags = findRareFlags(t, features)
		}
		if scale == api.ScaleWeightedBins && ctx.Err() == nil {
			weighInputs(ctx, t, features)
		}
		for _, flag := range flags {
			flag.amplify(t)
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	return trials, nil
}
