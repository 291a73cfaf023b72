package transform

import "github.com/gradsweep/gradsweep/internal/mlp"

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
