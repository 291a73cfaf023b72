package gradcheck

import (
	"context"
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

func eachKind(t *testing.T, test func(t *testing.T, activation, loss string)) {
	for _, activation := range []string{api.Sigmoid, api.Tanh, api.ReLU} {
		for _, loss := range []string{api.Squared, api.CrossEntropy, api.MSE} {
			t.Run(activation+"/"+loss, func(t *testing.T) { test(t, activation, loss) })
		}
	}
}

func TestTheYardstickAgreesWithFiniteDifferences(t *testing.T) {
	eachKind(t, func(t *testing.T, activation, loss string) {
		setting := mlp.Setting{Hidden: []int{5, 4}, Activation: activation, Loss: loss}
		run := mlp.Run{Setting: setting, Trial: mlp.SyntheticFor(mlp.Network{3, 3}, loss, mlp.Parts{Train: 6}, 2)}
		p, weights := newProblem(run), widened(run.InitialWeights())
		want := fd.Gradient(nil, func(w []float64) (sum float64) {
			for i, output := range p.forward(w)[len(p.layers)].RawMatrix().Data {
				if target := p.targets.RawMatrix().Data[i]; loss != api.CrossEntropy {
					sum += (output - target) * (output - target) / 2
				} else {
					sum -= target * math.Log(output)
				}
			}
			return sum
		}, weights, &fd.Settings{Formula: fd.Central})
		if got := p.gradient(weights); !floats.EqualApprox(want, got, 1e-7) {
			t.Errorf("the gradient is %v, and by finite differences %v", got, want)
		}
	})
}

func TestTheTrainerPasses(t *testing.T) {
	eachKind(t, func(t *testing.T, activation, loss string) {
		for _, net := range []mlp.Network{{1, 2}, {16, 32, 26}, {130, 200, 30}, {4, 8, 8, 8, 8, 8, 3}} {
			if loss == api.MSE {
				net[len(net)-1] = 1
			}
			if got, err := Error(t.Context(), cpuref.New(1), net, activation, loss); err != nil || got > Tolerance {
				t.Errorf("%v: the error is %g (%v)", net, got, err)
			}
		}
	})
}

// forgetful leaves out the first weight's step.
type forgetful struct{ mlp.Trainer }

func (f forgetful) Advance(ctx context.Context, jobs []*mlp.Job, o mlp.Observer) error {
	err := f.Trainer.Advance(ctx, jobs, o)
	copy(jobs[0].Weights, jobs[0].InitialWeights()[:1])
	return err
}

func TestOneWrongWeightFails(t *testing.T) {
	got, err := Error(t.Context(), forgetful{cpuref.New(1)}, mlp.Network{4, 8, 3}, api.Sigmoid, api.Squared)
	if err != nil || got <= Tolerance {
		t.Errorf("the error is %g (%v), which passes", got, err)
	}
}
