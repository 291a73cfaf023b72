package cpuref

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

func forEachTrainer(t *testing.T, test func(t *testing.T, trainer mlp.Trainer)) {
	t.Run("plain", func(t *testing.T) { test(t, NewPlain(1)) })
	t.Run("vector", func(t *testing.T) {
		forEachSet(t, func(t *testing.T, set *simd.Set) { test(t, newTrainer(1, set)) })
	})
}

// oneInputTrial has two classes, no scaling, and training rows only.
func oneInputTrial(inputs []float32, labels []int32) *mlp.Trial {
	trial := &mlp.Trial{
		Data:  &mlp.Data{Inputs: 1, Classes: 2, Raw: inputs, Labels: labels},
		Parts: mlp.Parts{Train: len(inputs)},
	}
	trial.Offset, trial.Factor, trial.Fill = []float32{0}, []float32{1}, []float32{0}
	for row := range inputs {
		trial.Rows = append(trial.Rows, int32(row))
	}
	return trial
}

func checkClose(t *testing.T, got []float32, want []float64, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i])-want[i]) <= tolerance) {
			t.Errorf("weight %d is %g, want %g", i, got[i], want[i])
		}
	}
}

// The network is 1-1-2, and the input 2 of class 0 makes every sum 0, so every
// activation is 1/2 and every slope 1/4. The output deltas are 1/8 and -1/8,
// and the hidden delta is (1/8 * 2 - 1/8 * -4) / 4 = 3/16. The rate is 1/2.
func TestOnlineUpdateByHand(t *testing.T) {
	forEachTrainer(t, func(t *testing.T, trainer mlp.Trainer) {
		job := mlptest.Job(oneInputTrial([]float32{2}, []int32{0}), []int{1}, 1, 0.5, 1)
		job.Weights = []float32{0.5, -1, 2, -4, -1, 2}
		job = mlptest.Trained(t, trainer, job)[0]
		checkClose(t, job.Weights, []float64{
			0.5 + 3.0/16, -1 + 3.0/32,
			2 + 1.0/32, -4 - 1.0/32, -1 + 1.0/16, 2 - 1.0/16,
		}, 1e-6)
		want := mlp.Counts{
			Epochs: 1, Presentations: 1, Updates: 1, Crossings: 12, Operations: 12, MultiplyAdds: 14, ScoringCrossings: 12,
		}
		if got := job.Counts(); got != want {
			t.Errorf("counted %+v, want %+v", got, want)
		}
	})
}

// With no weight on the input, each pattern has the deltas of the on-line
// case, negated for class 1. So a bias gets 1 + 1 - 1 times its delta, and the
// input's weight 2 + 3 - 1 times: the gradient is summed.
func TestBatchUpdateByHand(t *testing.T) {
	forEachTrainer(t, func(t *testing.T, trainer mlp.Trainer) {
		job := mlptest.Job(oneInputTrial([]float32{2, 3, 1}, []int32{0, 0, 1}), []int{1}, 3, 0.5, 1)
		job.Weights = []float32{0, 0, 2, -4, -1, 2}
		job = mlptest.Trained(t, trainer, job)[0]
		checkClose(t, job.Weights, []float64{
			4 * 3.0 / 32, 3.0 / 32,
			2 + 1.0/32, -4 - 1.0/32, -1 + 1.0/16, 2 - 1.0/16,
		}, 1e-6)
		want := mlp.Counts{
			Epochs: 1, Presentations: 3, Updates: 1, Crossings: 36, Operations: 36, MultiplyAdds: 48, ScoringCrossings: 36,
		}
		if got := job.Counts(); got != want {
			t.Errorf("counted %+v, want %+v", got, want)
		}
	})
}

// totalLoss is the weighted sum, on the training rows, of the cross-entropy or of half the squared error, in float64.
func totalLoss(run mlp.Run, weights []float64) (total float64) {
	logistic := func(z float64) float64 { return 1 / (1 + math.Exp(-z)) }
	hidden := map[string]func(float64) float64{
		api.Sigmoid: logistic, api.Tanh: math.Tanh, api.ReLU: func(z float64) float64 { return max(z, 0) },
	}[run.Activation]
	inputs, classWeights := make([]float32, run.Trial.Data.Inputs), run.ClassWeights()
	for position := range run.Trial.Parts.Train {
		class := run.Trial.Pattern(position, inputs)
		values := widened(inputs)
		var sums []float64
		for _, l := range run.Network().Layers() {
			sums = make([]float64, l.Out)
			next := make([]float64, l.Out)
			for unit := range sums {
				sums[unit] = weights[l.Bias(unit)] + floats.Dot(values, weights[l.Weight(unit, 0):][:l.In])
				next[unit] = hidden(sums[unit])
			}
			values = next
		}
		cost := floats.LogSumExp(sums) - sums[class]
		if run.Loss == api.Squared {
			cost = 0
			for unit, sum := range sums {
				cost += math.Pow(logistic(sum)-float64(target(unit, class)), 2) / 2
			}
		}
		total += cost * float64(classWeights[class].Training)
	}
	return total
}

func widened(values []float32) (wide []float64) {
	for _, v := range values {
		wide = append(wide, float64(v))
	}
	return wide
}

// checkGradient takes one full-batch step at a rate of 1.
func checkGradient(t *testing.T, trainer mlp.Trainer, rows int, hidden []int, options mlp.Setting) {
	t.Helper()
	job := mlptest.Job(mlp.SyntheticTrial(3, 3, mlp.Parts{Train: rows}, 5), hidden, rows, 1, 1)
	options.Algorithm, options.Hidden, options.Batch, options.Rate, options.InitRange = api.Backprop, hidden, rows, 1, 1.5
	job.Setting = options
	start := widened(job.InitialWeights())
	objective := func(weights []float64) float64 {
		total := totalLoss(job.Run, weights)
		if job.Gradient == api.Mean {
			total /= float64(rows)
		}
		for _, l := range job.Network().Layers() {
			total += job.WeightDecay / 2 * floats.Dot(weights[l.At:l.Bias(0)], weights[l.At:l.Bias(0)])
		}
		return total
	}
	want := floats.SubTo(slices.Clone(start), start, fd.Gradient(nil, objective, start, &fd.Settings{Formula: fd.Central}))
	checkClose(t, mlptest.Trained(t, trainer, job)[0].Weights, want, 3e-6*float64(rows))
}

func TestStepIsMinusTheGradient(t *testing.T) {
	forEachTrainer(t, func(t *testing.T, trainer mlp.Trainer) {
		for _, activation := range activations {
			for _, loss := range losses {
				t.Run(activation+" "+loss, func(t *testing.T) {
					for _, hidden := range [][]int{nil, {5}, {4, 3}} {
						for _, rows := range []int{1, 10} {
							checkGradient(t, trainer, rows, hidden, mlp.Setting{Activation: activation, Loss: loss})
						}
					}
					checkGradient(t, trainer, mlp.Block+4, []int{3}, mlp.Setting{Activation: activation, Loss: loss})
				})
			}
		}
	})
}

func TestOptionsChangeTheGradientAsTheyChangeTheLoss(t *testing.T) {
	forEachTrainer(t, func(t *testing.T, trainer mlp.Trainer) {
		for _, options := range []mlp.Setting{
			{ClassWeight: api.Balanced}, {Gradient: api.Mean}, {WeightDecay: 0.3},
			{ClassWeight: api.Balanced, Gradient: api.Mean, WeightDecay: 0.3},
		} {
			for _, loss := range losses {
				options.Activation, options.Loss = api.Tanh, loss
				checkGradient(t, trainer, 10, []int{4}, options)
			}
		}
	})
}
