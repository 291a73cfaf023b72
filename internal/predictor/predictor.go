// Package predictor applies a model or a constant guess to rows, with the same bits on every machine, and evaluates the predictions.
package predictor

import (
	"slices"

	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/modelfile"
)

// Predictor predicts one row at a time, from its inputs as they were read. It is not safe for concurrent use.
type Predictor interface {
	Predict(raw []float32) Prediction
}

// networkMix is the Predictor of a model.
type networkMix struct {
	model    *modelfile.Model
	networks []*cpuref.Forward
	inputs   [][]float32 // for each scaling
	// own has one member's outputs, and mixed the model's.
	own, mixed []float32
	least      float32 // of a prediction
}

// New copies the model's weights.
func New(m *modelfile.Model) Predictor {
	p := &networkMix{model: m, least: m.Schema.LeastPrediction(), own: make([]float32, m.Schema.Outputs()), mixed: make([]float32, m.Schema.Outputs())}
	for _, member := range m.Members {
		p.networks = append(p.networks, cpuref.NewForward(member.Network, member.Activation, member.Loss, member.Weights))
	}
	for _, s := range m.Scalings {
		p.inputs = append(p.inputs, make([]float32, len(s.Offset)))
	}
	return p
}

// Prediction is what a model makes of a row.
type Prediction struct {
	// Outputs has a score for each class, or a regression's value in the target's units, less its origin. They last until the next call.
	Outputs []float32
	// Class is 0 in a regression.
	Class int
	// Finite is false if the row overflowed a network.
	Finite bool
}

func (p *networkMix) Predict(raw []float32) Prediction {
	for i := range p.model.Scalings {
		p.model.Scalings[i].Apply(p.inputs[i], raw)
	}
	clear(p.mixed)
	made := Prediction{Outputs: p.mixed, Finite: true}
	for i, member := range p.model.Members {
		class, finite := p.networks[i].Classify(p.inputs[member.Scaling], p.own)
		made.Class, made.Finite = class, made.Finite && finite
		if member.Loss == api.MSE {
			p.own[0] = p.model.Scalings[member.Scaling].Value(p.own[0])
		}
		for unit, output := range p.own {
			p.mixed[unit] += float32(member.Share * output) // converted, so that it is never fused
		}
	}
	if mlp.Finite(p.mixed) {
		p.mixed[0] = max(p.mixed[0], p.least)
	}
	// One network's class comes from its sums, as in training, since its scores may round to a tie.
	if made.Finite = made.Finite && mlp.Finite(p.mixed); made.Finite && len(p.networks) > 1 {
		made.Class = slices.Index(p.mixed, slices.Max(p.mixed))
	}
	return made
}
