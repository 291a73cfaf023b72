package gradcheck

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// problem is a loss over some patterns, as a function of the weights. Matrices have a row for each pattern.
type problem struct {
	mlp.Setting
	layers          []mlp.Layer
	inputs, targets *mat.Dense
}

func newProblem(run mlp.Run) problem {
	rows, data := run.Trial.Parts.Train, run.Trial.Data
	p := problem{run.Setting, run.Network().Layers(), mat.NewDense(rows, data.Inputs, nil), mat.NewDense(rows, data.Classes, nil)}
	pattern := make([]float32, data.Inputs)
	for row := range rows {
		if label := run.Trial.Pattern(row, pattern); run.Regression() {
			p.targets.Set(row, 0, float64(mlp.TargetOfLabel(int32(label))))
		} else {
			p.targets.Set(row, label, 1)
		}
		p.inputs.SetRow(row, widened(pattern))
	}
	return p
}

func matrixOf(l mlp.Layer, weights []float64) *mat.Dense {
	return mat.NewDense(l.Out, l.In, weights[l.At:l.Bias(0)])
}

// unit returns a function, and its derivative in terms of its value.
func unit(name string) (value, slope func(float64) float64) {
	switch name {
	case api.Tanh:
		return math.Tanh, func(a float64) float64 { return 1 - a*a }
	case api.ReLU:
		return func(z float64) float64 { return max(z, 0) }, func(a float64) float64 { return math.Ceil(min(a, 1)) }
	}
	return func(z float64) float64 { return 1 / (1 + math.Exp(-z)) }, func(a float64) float64 { return a * (1 - a) }
}

// forward returns the inputs, each hidden layer's activations, and the outputs.
func (p problem) forward(weights []float64) []*mat.Dense {
	levels := []*mat.Dense{p.inputs}
	for k, l := range p.layers {
		value, _ := unit(p.Activation)
		top := k == len(p.layers)-1
		if top {
			value, _ = unit(api.Sigmoid)
		}
		next := new(mat.Dense)
		next.Mul(levels[k], matrixOf(l, weights).T())
		for row := range next.RawMatrix().Rows {
			sums := next.RawRowView(row)
			floats.Add(sums, weights[l.Bias(0):][:l.Out])
			if top && p.Loss == api.CrossEntropy {
				floats.AddConst(-floats.LogSumExp(sums), sums)
				value = math.Exp
			}
			if top && p.Regression() {
				continue
			}
			for i, sum := range sums {
				sums[i] = value(sum)
			}
		}
		levels = append(levels, next)
	}
	return levels
}

// gradient is that of half the summed squared error, or of the summed cross-entropy.
func (p problem) gradient(weights []float64) []float64 {
	levels, gradient := p.forward(weights), make([]float64, len(weights))
	timesSlope := func(deltas *mat.Dense, level int, name string) {
		_, slope := unit(name)
		deltas.Apply(func(i, j int, v float64) float64 { return v * slope(levels[level].At(i, j)) }, deltas)
	}
	deltas := new(mat.Dense)
	deltas.Sub(levels[len(p.layers)], p.targets)
	if p.Loss != api.CrossEntropy && !p.Regression() {
		timesSlope(deltas, len(p.layers), api.Sigmoid)
	}
	for k := len(p.layers) - 1; k >= 0; k-- {
		l := p.layers[k]
		matrixOf(l, gradient).Mul(deltas.T(), levels[k])
		for j := range l.Out {
			gradient[l.Bias(j)] = mat.Sum(deltas.ColView(j))
		}
		below := new(mat.Dense)
		below.Mul(deltas, matrixOf(l, weights))
		timesSlope(below, k, p.Activation)
		deltas = below
	}
	return gradient
}
