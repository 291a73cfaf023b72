package cpuref

import (
	"math"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

func TestLogarithm(t *testing.T) {
	for x := float32(1); x < 1<<20; x *= 1.001 {
		if got, want := logarithm(x), math.Log(float64(x)); math.Abs(float64(got)-want) > 2e-6 || got < 0 {
			t.Fatalf("logarithm(%g) is %g, want %g", x, got, want)
		}
	}
}

func TestLossRoutines(t *testing.T) {
	forManyOperands(t, func(o *operands) {
		rows := o.between(1, 27)
		classes := o.indices(o.vectors(0, 3), rows)
		stride := len(classes) + o.between(0, 9)
		values, column := o.floats(rows*stride), make([]float32, rows)
		for loss, routine := range []func(_, _ []float32, _, _ int, _ []int32){o.SquaredLosses, o.CrossEntropies} {
			got, want := o.results(len(classes))
			routine(got, values, stride, rows, classes)
			for j, class := range classes {
				for i := range column {
					column[i] = values[i*stride+j]
				}
				if want[j] = rowLoss(losses[loss], column, int(class)); !(want[j] >= 0 && want[j] <= mlp.MostLoss) {
					t.Fatalf("the %s loss of %v is %g", losses[loss], column, want[j])
				}
			}
			o.same(got, want)
		}
	})
}

// float64Losses returns the mean loss of a network of sigmoids on some rows, and how many it gets right.
func float64Losses(run mlp.Run, weights []float32, rows mlp.Span) (mean float64, right int32) {
	inputs, layers := make([]float32, run.Trial.Data.Inputs), run.Network().Layers()
	logistic := func(z float64) float64 { return 1 / (1 + math.Exp(-z)) }
	for position := rows.From; position < rows.To; position++ {
		class := run.Trial.Pattern(position, inputs)
		var values, sums []float64
		for _, input := range inputs {
			values = append(values, float64(input))
		}
		for _, l := range layers {
			sums = make([]float64, l.Out)
			next := make([]float64, l.Out)
			for unit := range sums {
				sums[unit] = float64(weights[l.Bias(unit)])
				for input, value := range values {
					sums[unit] += value * float64(weights[l.Weight(unit, input)])
				}
				next[unit] = logistic(sums[unit])
			}
			values = next
		}
		var loss, exponentials float64
		for unit, sum := range sums {
			loss += math.Pow(float64(target(unit, class))-values[unit], 2) / 2
			exponentials += math.Exp(sum)
		}
		if run.Loss == api.CrossEntropy {
			loss = math.Log(exponentials) - sums[class]
		}
		mean += loss * float64(run.ClassWeights()[class].Training) / float64(rows.Len())
		if sums[class] == slices.Max(sums) {
			right++
		}
	}
	return mean, right
}

func TestLossesAreThoseOfFloat64(t *testing.T) {
	trial := mlp.SyntheticTrial(5, 7, mlp.Parts{Train: 300, Holdout: 70, Test: 50}, 3)
	for _, loss := range losses {
		for _, classWeight := range []string{api.Unweighted, api.Balanced} {
			job := mlptest.Job(trial, []int{9}, 0, 0.01, 4)
			job.Loss, job.ClassWeight, job.InitRange, job.AllCurves = loss, classWeight, 2, true
			before := mlptest.Trained(t, New(1), job)[0]
			job.Until++
			after := mlptest.Trained(t, New(1), job)[0]
			for name, c := range map[string]struct {
				sum     int64
				right   int32
				weights []float32
				rows    mlp.Span
			}{
				// A full batch is presented to the weights of the epoch before.
				"training": {after.TrainLoss[5], after.TrainRight[5], before.Weights, mlp.Span{To: trial.Parts.Train}},
				"hold-out": {after.HoldoutLoss[5], after.Holdout[5], after.Weights, trial.Parts.HoldoutSpan()},
				"test":     {after.TestLoss[5], after.Test[5], after.Weights, trial.Parts.TestSpan()},
			} {
				want, right := float64Losses(job.Run, c.weights, c.rows)
				if got := metric.Loss.Value(metric.Tally{Loss: c.sum}, metric.Part{Rows: c.rows.Len()}); math.Abs(got-want) > 1e-5 || c.right != right {
					t.Errorf("%s, %s: the %s loss is %g with %d right, want %g with %d", loss, classWeight, name, got, c.right, want, right)
				}
			}
		}
	}
}

func TestCurvesChangeNothingElseInAnyAlgorithm(t *testing.T) {
	trial := mlp.SyntheticTrial(4, 3, mlp.Parts{Train: 37, Holdout: 11, Test: 6}, 2)
	for _, s := range []mlp.Setting{
		{Algorithm: api.Backprop, Batch: 1, Rate: 0.1, Hidden: []int{5}},
		{Algorithm: api.Adam, Batch: 8, Rate: 0.1, Loss: api.CrossEntropy},
		{Algorithm: api.Growing, Batch: 1, Rate: 0.1, StageEpochs: 1, MaxPatterns: 37, Passes: 2},
		{Algorithm: api.Cascade, Batch: 37, Pool: 2, MaxHidden: 3},
	} {
		job := &mlp.Job{Run: mlp.Run{Setting: s, Trial: trial}, Until: 120}
		without := mlptest.Trained(t, New(1), job)
		job.AllCurves = true
		with := checkVectorEqualsPlain(t, job)
		mlptest.Same(t, []*mlp.Job{with}, inPieces(t, job))
		for epoch := 1; epoch <= with.Epoch(); epoch++ {
			if with.TrainLoss[epoch] <= 0 || with.HoldoutLoss[epoch] <= 0 || int(with.TrainRight[epoch]) > with.RowsPresented(epoch, with.Trial.Parts) {
				t.Fatalf("%v: epoch %d has the losses %d and %d, with %d right", s, epoch, with.TrainLoss[epoch], with.HoldoutLoss[epoch], with.TrainRight[epoch])
			}
		}
		with.LossCurves = mlp.LossCurves{}
		mlptest.Same(t, without, []*mlp.Job{with})
	}
}

func TestMetricLossChoosesTheEpochAndThePatience(t *testing.T) {
	job := mlptest.Job(mlp.SyntheticTrial(4, 3, mlp.Parts{Train: 30, Holdout: 30}, 2), []int{16}, 1, 0.1, 500)
	job.Loss, job.Metric, job.Patience = api.CrossEntropy, api.ByLoss, 7
	job = mlptest.Trained(t, New(1), job)[0]
	least := 1 + slices.Index(job.HoldoutLoss[1:], slices.Min(job.HoldoutLoss[1:]))
	mostAccurate := 1 + slices.Index(job.Holdout[1:], slices.Max(job.Holdout[1:]))
	if job.BestEpoch != least || least == mostAccurate || job.Epoch() != least+7 || job.HasAllCurves() {
		t.Errorf("the best epoch is %d of %d; the least loss is at %d and the best accuracy at %d", job.BestEpoch, job.Epoch(), least, mostAccurate)
	}
}
