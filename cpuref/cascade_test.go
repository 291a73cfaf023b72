package cpuref

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

func cascadeJob(trial *mlp.Trial, pool, maxHidden int) *mlp.Job {
	setting := mlp.Setting{Algorithm: api.Cascade, Batch: trial.Parts.Train, Pool: pool, MaxHidden: maxHidden}
	return &mlp.Job{Run: mlp.Run{Setting: setting, Trial: trial}, Until: mlp.CascadeEpochs}
}

// noisyTrial has classes that follow from nothing, so a cascade must grow to learn them.
func noisyTrial(inputs, classes int, parts mlp.Parts, seed uint64) *mlp.Trial {
	trial := mlp.SyntheticTrial(inputs, classes, parts, seed)
	for row := range trial.Data.Labels {
		trial.Data.Labels[row] = int32(row % classes)
	}
	return trial
}

// Two training rows have one input and opposite classes, and the weights start
// at zero. So no gradient moves the outputs, and the candidates, which cannot
// tell the rows apart, have no covariance: each phase stalls, and ends in its
// ninth epoch, which makes no step. One more row is held out.
//
//	outputs, 2 x 2 weights     9 passes forward and 8 back, of 2 rows:          17 * 8  = 136
//	3 candidates, 2 weights    the same, and as many over 3 x 2 covariances:    17 * 24 = 408
//	outputs, 3 x 2 weights                                                      17 * 12 = 204
//
// The steps add 8 * (4 + 6 + 6) multiply-adds. The held-out row crosses the
// outputs' weights at epoch 0 and after each of their steps, and the new unit's once.
func TestCascadeCountsByHand(t *testing.T) {
	forEachTrainer(t, func(t *testing.T, trainer mlp.Trainer) {
		trial := oneInputTrial([]float32{1, 1, 1}, []int32{0, 1, 0})
		trial.Parts = mlp.Parts{Train: 2, Holdout: 1}
		job := cascadeJob(trial, 3, 1)
		job.InitRange, job.Weights = 1e-30, make([]float32, 4)
		job = mlptest.Trained(t, trainer, job)[0]
		want := mlp.Counts{
			Epochs: 27, Presentations: 54, Updates: 24, Crossings: 748, Operations: 748,
			MultiplyAdds: 748 + 128, ScoringCrossings: 9*4 + 2 + 8*6,
		}
		if got := job.Counts(); got != want || !job.Stopped || job.HiddenUnits != 1 {
			t.Errorf("stopped %t with %d hidden units and the counts %+v, want %+v", job.Stopped, job.HiddenUnits, got, want)
		}
	})
}

func TestCascadeIsTheSameOnEveryTrainerAndInPieces(t *testing.T) {
	for seed, c := range []struct {
		inputs, classes, pool, maxHidden int
		parts                            mlp.Parts
		options                          mlp.Setting
	}{
		{6, 2, 8, 3, mlp.Parts{Train: 60, Holdout: 9, Test: 5}, mlp.Setting{}},
		{1, 3, 2, 1, mlp.Parts{Train: mlp.Block + 3, Test: mlp.Block + 1}, mlp.Setting{ClassWeight: api.Balanced, Metric: api.Balanced}},
		{1, 33, 33, 1, mlp.Parts{Train: 13, Holdout: 1}, mlp.Setting{}},
		{2, 2, 1, 0, mlp.Parts{Train: 20, Holdout: 9}, mlp.Setting{}},
		{2, 2, 3, 2, mlp.Parts{Train: 20, Holdout: 9}, mlp.Setting{InitRange: 3e38}},
	} {
		job := cascadeJob(noisyTrial(c.inputs, c.classes, c.parts, uint64(seed)), c.pool, c.maxHidden)
		job.ClassWeight, job.Metric, job.InitRange = c.options.ClassWeight, c.options.Metric, c.options.InitRange
		want := []*mlp.Job{checkVectorEqualsPlain(t, job)}
		if want[0].HiddenUnits != c.maxHidden || !want[0].Stopped {
			t.Errorf("case %d: stopped %t with %d hidden units", seed, want[0].Stopped, want[0].HiddenUnits)
		}
		job.Until = want[0].Epoch() + 2
		mlptest.Same(t, want, inPieces(t, job))
	}
}

func TestCascadeNeverExceedsItsBound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parts := mlp.Parts{Train: rapid.IntRange(1, 30).Draw(t, "training rows"), Holdout: oneOf(t, "hold-out rows", 4, 0), Test: 3}
		trial := noisyTrial(oneOf(t, "inputs", 1, 5), oneOf(t, "classes", 2, 9), parts, rapid.Uint64().Draw(t, "seed"))
		job := cascadeJob(trial, oneOf(t, "pool", 1, 8), oneOf(t, "most hidden units", 2, 0))
		job = mlptest.Trained(t, New(1), job)[0]
		for epoch := range job.Epoch() + 1 {
			counted := job.Ledger.Through(epoch)
			most, bound := job.Setting.ClosedForm(job.Network(), parts, epoch)
			for i, count := range counted.Fields() {
				if !bound || *count > *most.Fields()[i] {
					t.Fatalf("epoch %d: counted %+v, against %+v (a bound: %t)", epoch, counted, most, bound)
				}
			}
		}
	})
}

func TestCancellingACascadeLeavesTheEndOfAnEpoch(t *testing.T) {
	whole := cascadeJob(noisyTrial(2, 2, mlp.Parts{Train: 30, Holdout: 9}, 1), 2, 2)
	job, cancelled := &mlp.Job{Run: whole.Run, Until: whole.Until}, 0
	for ; advanceOnOneCore(&impatient{t.Context(), 4 + cancelled%7}, New(1), job) != nil; cancelled++ {
	}
	if cancelled < 20 {
		t.Errorf("it was cancelled only %d times", cancelled)
	}
	mlptest.Same(t, mlptest.Trained(t, New(1), whole), []*mlp.Job{job})
}

// The weights are read here as the docs lay them out, in float64.
func TestCascadeWeightsGiveItsScore(t *testing.T) {
	trial := noisyTrial(3, 3, mlp.Parts{Train: 80, Holdout: 200}, 1)
	job := mlptest.Trained(t, New(1), cascadeJob(trial, 4, 3))[0]
	weights, inputs, right := widened(job.Weights), make([]float32, 3), int32(0)
	for position := trial.Parts.Train; position < trial.Parts.Rows(); position++ {
		class := trial.Pattern(position, inputs)
		values := widened(inputs)
		var sums []float64
		for _, l := range job.Network().CascadeLayers(job.HiddenUnits) {
			sums = nil
			for unit := range l.Out {
				sums = append(sums, weights[l.Bias(unit)]+floats.Dot(values, weights[l.Weight(unit, 0):][:l.In]))
			}
			values = append(values, math.Tanh(sums[0]))
		}
		if floats.MaxIdx(sums) == class {
			right++
		}
	}
	if want := job.Holdout[job.Epoch()]; right != want || len(weights) != 4+5+6+3*7 {
		t.Errorf("%d weights get %d rows right, want %d", len(weights), right, want)
	}
}

func TestCandidatesClimbTheirCovariance(t *testing.T) {
	job := cascadeJob(noisyTrial(3, 3, mlp.Parts{Train: 20}, 1), 2, 1)
	job.Begin()
	c := newCascade(job.Run, &job.State, plainLoops{}).(*cascade)
	epoch := func() {
		if err := c.Train(t.Context(), nil, 0, &mlp.Counts{}); err != nil {
			t.Fatal(err)
		}
	}
	for !c.phase.ofCandidates {
		epoch()
	}
	merit := func(weights []float64) (total float64) {
		values := make([]float64, c.errors.rows)
		for i := range values {
			values[i] = math.Tanh(floats.Dot(weights, widened(c.values.row(i))))
		}
		for unit := range c.errors.columns {
			total += math.Abs(stat.Covariance(values, widened(c.errors.column(unit)), nil)) * float64(len(values)-1)
		}
		return total
	}
	start := widened(c.phase.weights.column(1))
	epoch()
	checkClose(t, c.phase.gradient.column(1), fd.Gradient(nil, merit, start, &fd.Settings{Formula: fd.Central}), 1e-5)
	if slices.Equal(widened(c.phase.weights.column(1)), start) {
		t.Error("the candidate did not move")
	}
}

func TestCascadeWeighsClasses(t *testing.T) {
	firstBiasStep := func(classWeight string) float32 {
		job := cascadeJob(oneInputTrial([]float32{0, 0, 0, 0}, []int32{0, 0, 0, 1}), 1, 0)
		job.ClassWeight, job.Weights, job.Until = classWeight, make([]float32, 4), 1
		return mlptest.Trained(t, New(1), job)[0].Weights[2]
	}
	if even, balanced := firstBiasStep(api.Unweighted), firstBiasStep(api.Balanced); even < 1 || magnitude(balanced) > 1e-5 {
		t.Errorf("the common class's bias moves by %g, and balanced by %g", even, balanced)
	}
}
