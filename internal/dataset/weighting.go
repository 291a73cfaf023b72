package dataset

// FORWARD: use packages split and transform; this whole file goes.

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/relevance"
)

const (
	// The weights come from a sample of the training rows, so that they take little time beside the training.
	mostWeighingRows, mostWeighingCells, leastWeighingRows = 8192, 1 << 20, 512
	// usualWeight is that of the bins of the most helpful column, if they all help alike.
	usualWeight = 2
	// Each bin of a helpful column gets at least leastBinShare of the gain of an average one.
	leastBinShare = 0.05
)

// weighInputs multiplies each of a trial's inputs by the fourth root of how much it helps to predict the training rows.
// A network then learns the helpful ones first, and never sees a column that does not help. If none helps, nothing changes.
func weighInputs(ctx context.Context, t *mlp.Trial, features []feature) {
	sample := min(t.Parts.Train, mostWeighingRows, max(mostWeighingCells/len(features), leastWeighingRows))
	columns, labels := levelsOf(t, features, sample)
	gains := relevance.Gains(ctx, columns, targetsToWeighBy(t.Data, labels), mlp.NewStream(t.Seed, t.Index, mlp.ForRelevance))
	totals := make([]float64, len(gains))
	for i, own := range gains {
		for _, gain := range own {
			totals[i] += gain
		}
	}
	most, input := slices.Max(totals), 0
	if !(most > 0) {
		return
	}
	for i, own := range gains {
		for _, share := range binShares(own) {
			weight := usualWeight * math.Sqrt(math.Sqrt(max(totals[i], 0)/most*share))
			multiplyInput(t, input, weight)
			input++
		}
	}
}

// levelsOf takes so many evenly spaced training rows. A feature's level is the number of its inputs that are past their middle.
func levelsOf(t *mlp.Trial, features []feature, sample int) (columns []relevance.Column, labels []int) {
	for _, f := range features {
		columns = append(columns, relevance.Column{Cuts: f.width, Levels: make([]uint8, sample)})
	}
	inputs := make([]float32, t.Data.Inputs)
	for row := range sample {
		labels = append(labels, t.Pattern(row*t.Parts.Train/sample, inputs))
		input := 0
		for _, c := range columns {
			for range c.Cuts {
				if inputs[input]-t.Low[input] > t.High[input]-inputs[input] {
					c.Levels[row]++
				}
				input++
			}
		}
	}
	return columns, labels
}

// targetsToWeighBy gives a regression's clipped target, or each bit of the classes' numbers, so that many classes cost little more than few.
func targetsToWeighBy(data *mlp.Data, labels []int) [][]float32 {
	targets := make([][]float32, max(1, bits.Len(uint(data.Classes-1))))
	for bit := range targets {
		for _, label := range labels {
			value := float32(label >> bit & 1)
			if data.Targets != nil {
				value = min(max(mlp.TargetOfLabel(int32(label)), -clipAt), clipAt)
			}
			targets[bit] = append(targets[bit], value)
		}
	}
	return targets
}

// binShares gives each bin's gain as a multiple of the column's average.
func binShares(gains []float64) (shares []float64) {
	var total float64
	for _, gain := range gains {
		total += max(gain, 0)
	}
	for _, gain := range gains {
		share := leastBinShare
		if gain > 0 {
			share += float64((1 - leastBinShare) * float64(len(gains)) * gain / total)
		}
		shares = append(shares, share)
	}
	return shares
}

func multiplyInput(t *mlp.Trial, input int, weight float64) {
	if weight == 0 || t.Factor[input] == 0 {
		t.Offset[input], t.Factor[input], t.Fill[input], t.Low[input], t.High[input] = 0, 0, 0, 0, 0
		return
	}
	t.Factor[input] = reciprocal(1 / (float64(t.Factor[input]) * weight))
	t.Low[input], t.High[input] = float32(float64(t.Low[input])*weight), float32(float64(t.High[input])*weight)
}
