// Package gradcheck compares a trainer's gradient with one worked out in
// float64 with gonum. It shares no arithmetic with the trainers, so it shows a
// mistake that they all make.
package gradcheck

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Tolerance is the relative error that float32 can account for.
const Tolerance = 1e-4

const (
	patterns = 16
	// After a step this large, the weights are the gradient, scaled exactly, and next to nothing else.
	rate = 1 << 40
	// In a very deep network the lowest layers' gradients vanish, and have no relative error to speak of.
	leastNorm = 1e-9
)

// Error returns the largest relative error of any layer's gradient, on a few made-up patterns.
func Error(ctx context.Context, trainer mlp.Trainer, net mlp.Network, activation, loss string) (float64, error) {
	trial := mlp.SyntheticFor(net, loss, mlp.Parts{Train: patterns}, 1)
	setting := mlp.Setting{Algorithm: api.Backprop, Hidden: net[1 : len(net)-1], Batch: patterns, Rate: rate, Activation: activation, Loss: loss}
	job := &mlp.Job{Run: mlp.Run{Setting: setting, Trial: trial}, Until: 1}
	start := widened(job.InitialWeights())
	if err := trainer.Advance(ctx, []*mlp.Job{job}, mlp.Unobserved{}); err != nil {
		return 0, err
	}
	theirs := widened(job.Weights)
	floats.Sub(theirs, start)
	floats.Scale(-1.0/rate, theirs)

	ours, worst := newProblem(job.Run).gradient(start), 0.0
	for _, l := range net.Layers() {
		want, got := ours[l.At:][:l.Size()], theirs[l.At:][:l.Size()]
		worst = max(worst, floats.Distance(want, got, 2)/max(floats.Norm(want, 2), leastNorm))
	}
	if math.IsNaN(worst) || math.IsInf(worst, 0) {
		return math.MaxFloat64, nil
	}
	return worst, nil
}

func widened(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}
