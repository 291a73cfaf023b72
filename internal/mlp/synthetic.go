package mlp

import (
	"math"

	"github.com/gradsweep/gradsweep/host/api"
)

// SyntheticTrial makes a small learnable problem from a seed, for self-tests
// and tests. Its rows are out of order, need scaling, and have a few gaps.
func SyntheticTrial(inputs, classes int, parts Parts, seed uint64) *Trial {
	rows := parts.Rows()
	data := &Data{Inputs: inputs, Classes: classes, Raw: NewRaw(rows, inputs), Labels: make([]int32, rows)}
	t := &Trial{Data: data, Seed: seed, Parts: parts, Rows: make([]int32, rows)}
	root := Stream(seed)
	labels, centres, noise, gaps := Stream(root.At(0)), Stream(root.At(1)), Stream(root.At(2)), Stream(root.At(3))
	for row := range rows {
		class := labels.Below(uint64(row), classes)
		data.Labels[row] = int32(class)
		t.Rows[rows-1-row] = int32(row)
		for i := range inputs {
			cell := row*inputs + i
			data.Raw[cell] = centres.Signed(uint64(class*inputs+i)) + float32(noise.Signed(uint64(cell))*0.5)
			if gaps.Below(uint64(cell), 50) == 0 {
				data.Raw[cell] = float32(math.NaN())
			}
		}
	}
	for i := range inputs {
		t.Offset = append(t.Offset, float32(i%3)*0.1)
		t.Factor = append(t.Factor, 1.5-float32(float32(i%4)*0.2))
		t.Fill = append(t.Fill, float32(i%5)*0.05)
	}
	return t
}

// SyntheticRegression is like SyntheticTrial, with a number to predict.
func SyntheticRegression(inputs int, parts Parts, seed uint64) *Trial {
	t, noise := SyntheticTrial(inputs, 4, parts, seed), Stream(Stream(seed).At(4))
	for row, class := range t.Data.Labels {
		t.Data.Targets = append(t.Data.Targets, float32(10*class)+noise.Signed(uint64(row)))
	}
	clear(t.Data.Labels)
	t.Data.Classes = 1
	t.StandardiseTargets()
	return t
}

// SyntheticFor makes a problem for a network and a loss.
func SyntheticFor(net Network, loss string, parts Parts, seed uint64) *Trial {
	if loss == api.MSE {
		return SyntheticRegression(net[0], parts, seed)
	}
	return SyntheticTrial(net[0], net[len(net)-1], parts, seed)
}
