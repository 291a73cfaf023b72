package dataset

// FORWARD: use packages split and transform; this whole file goes.

import (
	"context"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/schema"
)

// The values of --scale that choose a network's inputs as well as scale them.
const (
	Clipped      = "clipped"
	Bins         = "bins"
	WeightedBins = "weighted-bins"
)

// ChoosesInputs reports whether a value of --scale is one of those.
func ChoosesInputs(scale string) bool {
	return scale == Clipped || scale == Bins || scale == WeightedBins
}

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

// features lists what an encoding makes of the set, or nil for a scaling that takes the raw inputs as they are.
// The list comes from all the rows but a test file's, and not from their labels, so that every trial has the same.
func (s *Set) features(scale string) (all []feature) {
	if !ChoosesInputs(scale) {
		return nil
	}
	numbers := 0
	for _, c := range s.Schema.Columns {
		if c.Role == api.RoleInput && c.Type == api.TypeNumeric {
			numbers++
		}
	}
	room := min(mostBinInputs, mostBinCells/s.OwnRows()) / max(numbers, 1)
	bins := max(1, min(mostBins, int(math.Sqrt(float64(s.OwnRows())))/2, room))
	seen, first := s.censusOfInputs(), 0
	for _, c := range s.Schema.Columns {
		if c.Role != api.RoleInput {
			continue
		}
		own := seen[first:][:c.Width()]
		source, steps := mlp.Source{Input: first}, len(own[0].values)-1
		switch {
		case len(c.Categories) > 2:
			all = append(all, commonCategories(own, first, s.OwnRows())...)
		case steps < 1: // it never varies
		case c.Type == api.TypeNominal:
			all = append(all, feature{source, 1, fitTwoCategories})
		case scale == Clipped:
			all = append(all, feature{source, 1, fitClipped})
		default:
			all = append(all, feature{source, min(bins, steps), fitBins})
		}
		if own[0].gaps > 0 && steps >= 0 {
			all = append(all, feature{mlp.Source{Input: first, Gap: true}, 1, nil})
		}
		first += len(own)
	}
	if all == nil { // a network needs an input, even one that says nothing
		return []feature{{mlp.Source{Gap: true}, 1, nil}}
	}
	return all
}

// census describes a raw input.
type census struct {
	values     []float32 // the first different ones, as many as bins can have edges
	gaps, ones int
}

func (s *Set) censusOfInputs() []census {
	all := make([]census, s.Data.Inputs)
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

// commonCategories leaves out the categories with so few rows that a network could only learn them by heart.
func commonCategories(categories []census, first, rows int) (common []feature) {
	leastRows := max(2, min(rows/50, 10), rows/1000)
	for i, c := range categories {
		if c.ones >= leastRows {
			common = append(common, feature{mlp.Source{Input: first + i}, 1, nil})
		}
	}
	return common
}

// Inputs is the number of a network's inputs under a scaling.
func (s *Set) Inputs(scale string) (int, error) {
	features := s.features(scale)
	if features == nil {
		return s.Data.Inputs, nil
	}
	inputs := len(sourcesOf(features))
	return inputs, schema.CheckSize(s.Name, len(s.Data.Labels), inputs)
}

func sourcesOf(features []feature) (sources []mlp.Source) {
	for _, f := range features {
		sources = append(sources, slices.Repeat([]mlp.Source{f.Source}, f.width)...)
	}
	return sources
}

// expanded returns the data with a value for each of the features' inputs. It is unfinished if the context ends.
func (s *Set) expanded(ctx context.Context, features []feature) *mlp.Data {
	data := *s.Data
	data.Sources = sourcesOf(features)
	data.Inputs, data.Raw = len(data.Sources), make([]float32, len(data.Labels)*len(data.Sources))
	for row := 0; row < len(data.Labels) && ctx.Err() == nil; row++ {
		mlp.Expand(data.Row(row), s.Data.Row(row), data.Sources)
	}
	return &data
}

// fitFeatures sets the scaling of a trial of expanded data from its training rows. It stops short if the context ends.
func (s *Set) fitFeatures(ctx context.Context, t *mlp.Trial, features []feature) {
	var values []float32
	for _, f := range features {
		if ctx.Err() != nil {
			return
		}
		inputs := make([]inputScaling, f.width)
		if f.fit == nil {
			inputs[0] = inputScaling{factor: 1, high: 1}
		} else if values = s.sortedValues(values[:0], f.Input, t.Rows[:t.Parts.Train]); len(values) > 0 {
			f.fit(inputs, values)
		}
		for _, in := range inputs {
			t.Offset, t.Factor, t.Fill = append(t.Offset, in.offset), append(t.Factor, in.factor), append(t.Fill, in.fill)
			t.Low, t.High = append(t.Low, in.low), append(t.High, in.high)
		}
	}
}

func (s *Set) sortedValues(values []float32, input int, rows []int32) []float32 {
	for _, row := range rows {
		if raw := s.Data.Row(int(row))[input]; raw == raw {
			values = append(values, raw)
		}
	}
	slices.Sort(values)
	return values
}

// fitTwoCategories makes the first category 1, the second -1, and a missing cell 0.
func fitTwoCategories(inputs []inputScaling, _ []float32) {
	inputs[0] = inputScaling{offset: 0.5, factor: 2, fill: 0.5, low: -1, high: 1}
}

// fitClipped takes standard scores. So that one wild value cannot squeeze all the others
// together, the outer hundredth at each end counts as the nearest value within.
func fitClipped(inputs []inputScaling, values []float32) {
	outer := min((len(values)+99)/100, len(values)/10)
	if least, most := values[outer], values[len(values)-1-outer]; least < most {
		for i, value := range values {
			values[i] = min(max(value, least), most)
		}
	}
	if mean, spread := mlp.MeanAndSpread(values); values[0] < values[len(values)-1] {
		inputs[0] = inputScaling{float32(mean), reciprocal(spread), values[len(values)/2], -clipAt, clipAt}
	}
}

// fitBins makes each input rise by 1 between two neighbouring quantiles, about a mean of 0.
// Inputs are left at 0 where the training rows have too few different values.
func fitBins(inputs []inputScaling, values []float32) {
	edges := quantiles(values, len(inputs))
	for i := range len(edges) - 1 {
		from, width := float64(edges[i]), float64(edges[i+1])-float64(edges[i])
		var mean float64
		for _, value := range values {
			mean += min(max((float64(value)-from)/width, 0), 1)
		}
		mean /= float64(len(values))
		offset := float32(from + float64(mean*width)) // converted, so that it is never fused
		// The limits are worked out as the inputs will be, since the offset is rounded.
		factor := reciprocal(width)
		low, high := (float64(edges[i])-float64(offset))*float64(factor), (float64(edges[i+1])-float64(offset))*float64(factor)
		inputs[i] = inputScaling{offset, factor, values[len(values)/2], float32(low), float32(high)}
	}
}

// quantiles returns the different edges of up to so many bins. No value counts for more than one edge's
// share of the rows, so that a column that is mostly 0 spends its bins on the other values.
func quantiles(sorted []float32, bins int) (edges []float32) {
	var distinct []float32
	var counts []int
	for i, value := range sorted {
		if i == 0 || value != sorted[i-1] {
			distinct, counts = append(distinct, value), append(counts, 0)
		}
		counts[len(counts)-1]++
	}
	if len(distinct) <= bins+1 {
		return distinct
	}
	total := len(sorted)
	for before := 0; total != before; {
		most := max(1, total/(bins+1))
		before, total = total, 0
		for i := range counts {
			counts[i] = min(counts[i], most)
			total += counts[i]
		}
	}
	passed := 0
	for i, value := range distinct {
		if passed += counts[i]; passed > len(edges)*(total-1)/bins {
			edges = append(edges, value)
		}
	}
	return edges
}
