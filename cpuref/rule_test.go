package cpuref

import (
	"math"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// handStep is one step at a rate of 1/2.
type handStep struct {
	name          string
	gradient      float32
	before, after []float32 // the rule's memory
	move          float32
}

func checkByHand(t *testing.T, setting mlp.Setting, updates int64, start float32, steps []handStep) {
	t.Helper()
	for _, c := range steps {
		memory := slices.Clone(c.before)
		weight := stepAt(&setting, 0.5, 4, updates).stepped(0, false, start, c.gradient, memory)
		got, want := append(memory, weight), append(slices.Clone(c.after), start+c.move)
		if !slices.EqualFunc(got, want, func(a, b float32) bool { return magnitude(a-b) <= 1e-6*magnitude(b) }) {
			t.Errorf("%s: the memory and the weight are %v, want %v", c.name, got, want)
		}
	}
}

func TestMomentumByHand(t *testing.T) {
	checkByHand(t, mlp.Setting{Algorithm: api.Backprop, Momentum: 0.75}, 0, 10, []handStep{
		{"from rest", 2, []float32{0}, []float32{1}, 1},
		{"gathering speed", 2, []float32{1}, []float32{1.75}, 1.75},
		{"against the gradient", -2, []float32{4}, []float32{2}, 2},
		{"coming to rest", 0, []float32{negligible}, []float32{0}, 0},
	})
	checkByHand(t, mlp.Setting{Algorithm: api.Backprop, Momentum: 0.75, Gradient: api.Mean, WeightDecay: 0.1}, 0, 10, []handStep{
		{"the mean of 4 rows, less the decay", 12, []float32{0}, []float32{1}, 1},
	})
}

func TestNesterovByHand(t *testing.T) {
	checkByHand(t, mlp.Setting{Algorithm: api.Backprop, Momentum: 0.75, Nesterov: true}, 0, 10, []handStep{
		{"from rest", 2, []float32{0}, []float32{1}, 1.75},
		{"against the gradient", -2, []float32{4}, []float32{2}, 0.5},
		{"coming to rest", 0, []float32{negligible}, []float32{0}, 0},
	})
}

func TestAdamWByHand(t *testing.T) {
	checkByHand(t, mlp.Setting{Algorithm: api.AdamW, WeightDecay: 0.2}, 0, 10, []handStep{
		{"the decay stays out of the moments", 3, []float32{0, 0}, []float32{0.3, 0.009}, -1 + 0.5},
		{"and needs no gradient", 0, []float32{0, 0}, []float32{0, 0}, -1},
	})
}

func TestAdamByHand(t *testing.T) {
	adam := mlp.Setting{Algorithm: api.Adam}
	checkByHand(t, adam, 0, 10, []handStep{
		{"the first step is the rate", 3, []float32{0, 0}, []float32{0.3, 0.009}, 0.5},
		{"whatever the gradient", -200, []float32{0, 0}, []float32{-20, 40}, -0.5},
		{"unless there is none", 0, []float32{0, 0}, []float32{0, 0}, 0},
	})
	second := 0.5 * math.Sqrt(1-0.999*0.999) / (1 - 0.9*0.9) * 0.17 / math.Sqrt(0.009991)
	checkByHand(t, adam, 1, 10, []handStep{{"the second step", -1, []float32{0.3, 0.009}, []float32{0.17, 0.009991}, float32(second)}})
	checkByHand(t, adam, 1<<40, 10, []handStep{
		{"no correction is left", 2, []float32{2, 4}, []float32{2, 4}, 0.5},
		{"epsilon halves a step", 1e-8, []float32{1e-8, 1e-16}, []float32{1e-8, 1e-16}, 0.25},
		{"a faint gradient is none", 1e-16, []float32{0, 0}, []float32{0, 0}, 0},
		{"the moments come to rest", 0, []float32{negligible, negligible}, []float32{0, 0}, 0},
	})
}

// The memory is the last gradient and the last move.
func TestQuickpropByHand(t *testing.T) {
	steps := []handStep{
		{"from rest, the gradient term alone", 2, []float32{0, 0}, []float32{2, 1}, 1},
		{"the parabola, 1/3 of 3, and the gradient term", 1, []float32{4, 3}, []float32{1, 1.5}, 1.5},
		{"the growth limit, where the parabola says 3", 3, []float32{4, 2}, []float32{3, 5}, 5},
		{"the growth limit, on a steeper slope", 8, []float32{4, 2}, []float32{8, 7.5}, 7.5},
		{"a sign change goes back, with no gradient term", -1, []float32{3, 2}, []float32{-1, -0.5}, -0.5},
		{"no change of slope is the growth limit", 4, []float32{4, 2}, []float32{4, 5.5}, 5.5},
		{"no change of slope, against the last move, rests", -4, []float32{-4, 2}, []float32{-4, 0}, 0},
		{"no slope at all rests", 0, []float32{0, 2}, []float32{0, 0}, 0},
		{"the growth limit holds backwards too", -4, []float32{-5, 2}, []float32{-4, 3.5}, 3.5},
	}
	for _, c := range steps {
		minus := func(m []float32) []float32 { return []float32{-m[0], -m[1]} }
		steps = append(steps, handStep{c.name + ", mirrored", -c.gradient, minus(c.before), minus(c.after), -c.move})
	}
	checkByHand(t, mlp.Setting{Algorithm: api.Quickprop}, 0, 0, steps)
	checkByHand(t, mlp.Setting{Algorithm: api.Quickprop}, 0, 10000, []handStep{
		{"a large weight decays", 0, []float32{0, 0}, []float32{-1, -0.5}, -0.5},
	})
}

// The memory is the last gradient and the step size.
func TestRpropByHand(t *testing.T) {
	checkByHand(t, mlp.Setting{Algorithm: api.Rprop}, 0, 10, []handStep{
		{"the first step is the rate", -7, []float32{0, 0}, []float32{-7, 0.5}, -0.5},
		{"the same sign lengthens it", 3, []float32{1, 2}, []float32{3, 2.4}, 2.4},
		{"even if the product underflows", -1e-30, []float32{-1e-30, 2}, []float32{-1e-30, 2.4}, -2.4},
		{"up to 50", 3, []float32{1, 45}, []float32{3, 50}, 50},
		{"a sign change halves it, and waits", -3, []float32{1, 2}, []float32{0, 1}, 0},
		{"down to 1e-6", 3, []float32{-1, 1.5e-6}, []float32{0, 1e-6}, 0},
		{"after the wait it is as it was", -3, []float32{0, 1}, []float32{-3, 1}, -1},
		{"no gradient, no step", 0, []float32{1, 2}, []float32{0, 2}, 0},
	})
}

// Both outputs are 1/2, so their deltas are 1/2 * (1/4 + 0.1) and its negative.
func TestQuickpropOffsetsTheOutputSlope(t *testing.T) {
	forEachTrainer(t, func(t *testing.T, trainer mlp.Trainer) {
		job := mlptest.Job(oneInputTrial([]float32{2}, []int32{0}), nil, 0, 1, 1)
		job.Algorithm, job.Weights = api.Quickprop, make([]float32, 4)
		checkClose(t, mlptest.Trained(t, trainer, job)[0].Weights, []float64{0.35, -0.35, 0.175, -0.175}, 1e-6)
	})
}

// Inputs of zero leave the first layer nothing but its decay.
func TestDecayNeverReachesTheSubnormals(t *testing.T) {
	trial := mlp.SyntheticTrial(2, 2, mlp.Parts{Train: 4}, 1)
	clear(trial.Factor)
	for _, setting := range []mlp.Setting{
		{Algorithm: api.Backprop}, {Algorithm: api.Backprop, Momentum: 0.5}, {Algorithm: api.Backprop, Momentum: 0.5, Nesterov: true},
		{Algorithm: api.Adam}, {Algorithm: api.AdamW}, {Algorithm: api.Quickprop},
	} {
		setting.Hidden, setting.Batch, setting.Rate, setting.WeightDecay = []int{3}, 1, 0.1, 1
		setting.Activation, setting.Loss = api.ReLU, api.CrossEntropy
		job := &mlp.Job{Run: mlp.Run{Setting: setting, Trial: trial}}
		for job.Until < 600 {
			job.Until += 5
			job = mlptest.Trained(t, New(1), job)[0]
			if i := slices.IndexFunc(slices.Concat(job.Weights, job.Memory), isSubnormal); i >= 0 {
				t.Fatalf("%v: number %d of the state is subnormal at epoch %d", setting, i, job.Until)
			}
		}
		if magnitude(job.Weights[0]) > 1e-12 {
			t.Errorf("%v: the weight decayed only to %g", setting, job.Weights[0])
		}
	}
}

func isSubnormal(x float32) bool { return x != 0 && magnitude(x) < 0x1p-126 }
