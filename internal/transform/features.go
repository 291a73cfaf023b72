package transform

import (
	"context"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

const (
	clipAt   = 4 // standard deviations
	mostBins = 24
	// A table gets fewer bins for each column if they would make more inputs, or more cells, than these.
	mostBinInputs, mostBinCells = 512, 1 << 27
)

// feature is the inputs that an encoding makes of one raw input.
type feature struct {
	mlp.Source
	width int
	// fit sets their scaling from the raw input's training values: those present, sorted, and at least one.
	// If it is nil, the input is 0 or 1 as it stands.
	fit func(inputs []inputScaling, values []float32)
}

// inputScaling is one input's part of a trial's scaling. The zero value makes the input 0.
type inputScaling struct{ offset, factor, fill, low, high float32 }

// featuresOf lists what an encoding makes of the set, or nil for a scaling that takes the raw inputs as they are.
// The list comes from all the rows but a test file's, and not from their labels, so that every trial has the same.
// With keepRare, a column's few rare categories get inputs too.
func featuresOf(s *dataset.Set, scale string, keepRare bool) (all []feature) {
	if !ChoosesInputs(scale) {
		return nil
	}
	attributes, numbers := s.Schema.Attributes(), 0
	for _, a := range attributes {
		if !a.Nominal {
			numbers++
		}
	}
	room := min(mostBinInputs, mostBinCells/s.OwnRows()) / max(numbers, 1)
	bins := max(1, min(mostBins, int(math.Sqrt(float64(s.OwnRows())))/2, room))
	seen := summariseInputs(s)
	for _, a := range attributes {
		own := seen[a.First:][:a.Width]
		source, steps := mlp.Source{Input: a.First}, len(own[0].values)-1
		switch {
		case a.Width > 2:
			all = append(all, commonCategories(own, a.First, s.OwnRows(), keepRare)...)
		case steps < 1: // it never varies
		case a.Nominal:
			all = append(all, feature{source, 1, fitTwoCategories})
		case scale == api.ScaleClipped:
			all = append(all, feature{source, 1, fitClipped})
		default:
			all = append(all, feature{source, min(bins, steps), fitBins})
		}
		if own[0].gaps > 0 && steps >= 0 && (a.Part == "" || a.Part == s.Schema.Columns[a.Column].Parts[0]) {
			all = append(all, feature{mlp.Source{Input: a.First, Gap: true}, 1, nil})
		}
	}
	if all == nil { // a network needs an input, even one that says nothing
		return []feature{{mlp.Source{Gap: true}, 1, nil}}
	}
	return all
}

// inputSummary describes the values of a raw input.
type inputSummary struct {
	values     []float32 // the first different ones, as many as bins can have edges
	gaps, ones int
}

func summariseInputs(s *dataset.Set) []inputSummary {
	all := make([]inputSummary, s.Data.Inputs)
	for row := range s.OwnRows() {
		for i, raw := range s.Data.Row(row) {
			c := &all[i]
			if raw != raw {
				c.gaps++
				continue
			}
			if raw == 1 {
				c.ones++
			}
			if len(c.values) <= mostBins && !slices.Contains(c.values, raw) {
				c.values = append(c.values, raw)
			}
		}
	}
	return all
}

// commonCategories leaves out the categories with so few rows that a network could only memorise them.
// A few such are more likely flags than names, and keepRare keeps them.
func commonCategories(categories []inputSummary, first, rows int, keepRare bool) (common []feature) {
	const fewRare = 5
	leastRows, rare := max(2, min(rows/50, 10), rows/1000), 0
	for _, c := range categories {
		if c.ones > 0 && c.ones < leastRows {
			rare++
		}
	}
	if keepRare && rare <= fewRare {
		leastRows = 2
	}
	for i, c := range categories {
		if c.ones >= leastRows {
			common = append(common, feature{mlp.Source{Input: first + i}, 1, nil})
		}
	}
	return common
}

func sourcesOf(features []feature) (sources []mlp.Source) {
	for _, f := range features {
		sources = append(sources, slices.Repeat([]mlp.Source{f.Source}, f.width)...)
	}
	return sources
}

// expanded returns a copy of the data with an input for each source. It is unfinished if the context ends.
func expanded(ctx context.Context, raw *mlp.Data, sources []mlp.Source) *mlp.Data {
	data := *raw
	data.Inputs, data.Raw = len(sources), mlp.NewRaw(len(data.Labels), len(sources))
	for row := 0; row < len(data.Labels) && ctx.Err() == nil; row++ {
		mlp.Expand(data.Row(row), raw.Row(row), sources)
	}
	return &data
}

// fitFeatures sets the scaling of a trial of expanded data from its training rows. It stops short if the context ends.
func fitFeatures(ctx context.Context, t *mlp.Trial, raw *mlp.Data, features []feature) {
	var values []float32
	for _, f := range features {
		if ctx.Err() != nil {
			return
		}
		inputs := make([]inputScaling, f.width)
		if f.fit == nil {
			inputs[0] = inputScaling{factor: 1, high: 1}
		} else if values = sortedValues(values[:0], raw, f.Input, t.Rows[:t.Parts.Train]); len(values) > 0 {
			f.fit(inputs, values)
		}
		for _, in := range inputs {
			t.Offset, t.Factor, t.Fill = append(t.Offset, in.offset), append(t.Factor, in.factor), append(t.Fill, in.fill)
			t.Low, t.High = append(t.Low, in.low), append(t.High, in.high)
		}
	}
}

func sortedValues(values []float32, data *mlp.Data, input int, rows []int32) []float32 {
	for _, row := range rows {
		if raw := data.Row(int(row))[input]; raw == raw {
			values = append(values, raw)
		}
	}
	slices.Sort(values)
	return values
}
