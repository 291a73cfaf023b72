// Package predictor applies a model or a constant guess to rows, with the same bits on every machine, and evaluates the predictions.
package predictor

import (
	"iter"
	"slices"

	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/modelfile"
)

// Predictor predicts rows from their inputs as they were read. It is not safe for concurrent use.
type Predictor interface {
	// Predict's results last until the next call.
	Predict(rows [][]float32) []Prediction
	// RowsAtOnce is how many rows to give Predict: enough to be quick, and few enough to take little memory.
	RowsAtOnce() int
}

// All yields the number and the prediction of each of so many rows. It asks for several rows before it predicts them.
func All(p Predictor, rows int, row func(i int) []float32) iter.Seq2[int, Prediction] {
	return func(yield func(int, Prediction) bool) {
		var some [][]float32
		for from := 0; from < rows; from += len(some) {
			some = some[:0]
			for i := range min(p.RowsAtOnce(), rows-from) {
				some = append(some, row(from+i))
			}
			for i, made := range p.Predict(some) {
				if !yield(from+i, made) {
					return
				}
			}
		}
	}
}

// Listed is All for some of the data's rows.
func Listed(p Predictor, data *mlp.Data, rows []int32) iter.Seq2[int, Prediction] {
	return All(p, len(rows), func(i int) []float32 { return data.Row(int(rows[i])) })
}

// mostRowsAtOnce repay fetching each network's weights into the cache.
const mostRowsAtOnce = 256

// Mix is the Predictor of a model: its networks, weighted by their shares.
type Mix struct {
	model               *modelfile.Model
	networks            []*cpuref.Forward
	outputs, rowsAtOnce int
	least               float32 // of a prediction
	*scratch
}

// scratch has a row after a row in each slice.
type scratch struct {
	room cpuref.Room
	// inputs, own and classes are one member's, and mixed has the model's outputs.
	inputs, own, mixed []float32
	classes            []int32
	made               []Prediction
}

// New copies the model's weights.
func New(m *modelfile.Model) *Mix {
	const mostCells = 64 << 10
	p := &Mix{model: m, outputs: m.Schema.Outputs(), least: m.Schema.LeastPrediction(), scratch: new(scratch)}
	p.rowsAtOnce = max(1, min(mostRowsAtOnce, mostCells/(m.Schema.Inputs()+p.outputs)))
	for _, member := range m.Members {
		p.networks = append(p.networks, cpuref.NewForward(member.Network, member.Activation, member.Loss, member.Weights, m.Scalings[member.Scaling]))
	}
	return p
}

// forAnotherCore shares the weights.
func (p Mix) forAnotherCore() *Mix {
	p.scratch = new(scratch)
	return &p
}

func (p *Mix) RowsAtOnce() int { return p.rowsAtOnce }

// Prediction is what a model makes of a row.
type Prediction struct {
	// Outputs has a score for each class, or a regression's value in the target's units, less its origin.
	Outputs []float32
	// Class is 0 in a regression.
	Class int
	// Finite is false if the row overflowed a network.
	Finite bool
}

func resized[T any](room []T, n int) []T { return slices.Grow(room[:0], n)[:n] }

func (p *Mix) Predict(rows [][]float32) []Prediction {
	p.own, p.mixed = resized(p.own, len(rows)*p.outputs), resized(p.mixed, len(rows)*p.outputs)
	p.classes, p.made = resized(p.classes, len(rows)), resized(p.made, len(rows))
	clear(p.mixed)
	for i := range p.made {
		p.made[i] = Prediction{Outputs: p.mixed[i*p.outputs:][:p.outputs:p.outputs], Finite: true}
	}
	for i, member := range p.model.Members {
		scaling := &p.model.Scalings[member.Scaling]
		if i == 0 || !slices.Equal(scaling.Sources, p.model.Scalings[p.model.Members[i-1].Scaling].Sources) {
			p.expand(rows, scaling)
		}
		p.networks[i].Apply(&p.room, p.inputs, p.own, p.classes)
		for row, class := range p.classes {
			p.made[row].Class, p.made[row].Finite = int(max(0, class)), p.made[row].Finite && class != cpuref.Overflowed
			if member.Loss == api.MSE {
				p.own[row] = scaling.Value(p.own[row])
			}
		}
		mixed := p.mixed[:len(p.own)]
		for cell, output := range p.own {
			mixed[cell] += float32(member.Share * output) // converted, so that it is never fused
		}
	}
	for i := range p.made {
		p.finish(&p.made[i])
	}
	return p.made
}

func (p *Mix) expand(rows [][]float32, scaling *mlp.Scaling) {
	width := len(scaling.Offset)
	p.inputs = resized(p.inputs, len(rows)*width)
	for i, raw := range rows {
		mlp.Expand(p.inputs[i*width:][:width], raw, scaling.Sources)
	}
}

func (p *Mix) finish(made *Prediction) {
	if made.Finite = made.Finite && mlp.Finite(made.Outputs); !made.Finite {
		return
	}
	made.Outputs[0] = max(made.Outputs[0], p.least)
	// One network's class comes from its sums, as in training, since its scores may round to a tie.
	if len(p.networks) > 1 {
		made.Class = slices.Index(made.Outputs, slices.Max(made.Outputs))
	}
}
