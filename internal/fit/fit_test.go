package fit

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/cltest"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/machine"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/split"
	"github.com/gradsweep/gradsweep/internal/transform"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// small has one network, so that a device builds few kernels.
func small(rates ...float64) (encodings []Encoding) {
	var candidates []Candidate
	for _, rate := range rates {
		candidates = append(candidates, Candidate{[]int{5}, api.ReLU, rate, 0.1})
	}
	return []Encoding{{api.ScaleWeightedBins, candidates}, {api.ScaleClipped, candidates}}
}

func iris() plan.Data { return plan.Data{Set: must(dataset.Load("iris", api.ReadOptions{}))} }

func on(m api.Machine, encodings []Encoding) (o Options) {
	o.Machine, o.Encodings, o.Budget.Operations = m, encodings, 2e8
	return o
}

var oneCore = api.Machine{Device: machine.CPU, Threads: 1}

func modelBytes(t *testing.T, o Options) []byte {
	t.Helper()
	outcome, err := Run(t.Context(), iris(), o)
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := outcome.Model.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestEveryMachineMakesTheSameModel(t *testing.T) {
	encodings := small(0.01, 0.03, 0.001)
	want := modelBytes(t, on(oneCore, encodings))
	for _, m := range []api.Machine{{Device: machine.CPU, Threads: 2}, {Device: machine.Plain}, {Device: machine.OpenCL}} {
		t.Run(m.Device, func(t *testing.T) {
			if m.Device == machine.OpenCL {
				cltest.Device(t)
			}
			if !bytes.Equal(modelBytes(t, on(m, encodings)), want) {
				t.Error("the model differs from one core's")
			}
		})
	}
}

func TestAnInterruptInAnyRoundChangesNothing(t *testing.T) {
	o := on(oneCore, small(0.01, 0.03, 0.001))
	want, interrupts := modelBytes(t, o), 0
	for o.Out = t.TempDir(); ; interrupts++ {
		ctx, cancel := context.WithCancel(t.Context())
		rounds := 0
		o.Notice = func(line string) {
			if strings.HasSuffix(line, "on each fold") {
				if rounds++; rounds > interrupts {
					cancel()
				}
			}
		}
		outcome, err := Run(ctx, iris(), o)
		cancel()
		if err == nil {
			if interrupts < 4 || outcome.Reused == 0 {
				t.Errorf("after %d interrupts, %d runs were reused", interrupts, outcome.Reused)
			}
			break
		} else if !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	}
	if o.Notice = nil; !bytes.Equal(modelBytes(t, o), want) {
		t.Error("the stored runs give another model")
	}
}

func TestPoorCandidatesAreDroppedAndTheBudgetHolds(t *testing.T) {
	o := on(oneCore, small(1e-6, 0.01, 1e-5, 0.02)[1:])
	var rounds []string
	o.Notice = func(line string) {
		if round, found := strings.CutSuffix(line, " epochs on each fold"); found {
			rounds = append(rounds, round)
		}
	}
	outcome := must(Run(t.Context(), iris(), o))
	if want := []string{"clipped: 4 candidates for 25", "clipped: 2 candidates for 75", "clipped: 1 candidate for 225"}; len(rounds) < 3 || !slices.Equal(rounds[:3], want) {
		t.Errorf("the rounds are %q", rounds)
	}
	if best := outcome.Mix[0]; best.Rate < 0.01 {
		t.Errorf("it chose %+v", best)
	}

	const oneRound = 2 * (5*5 + 6*3) * 120 * firstEpochs * usualFolds
	for _, budget := range []float64{oneRound, 2.5 * oneRound, 11 * oneRound} {
		o = on(oneCore, small(0.01, 0.02))
		o.Budget.Operations = budget
		if spent := must(Run(t.Context(), iris(), o)).Counts.Operations; spent < oneRound || float64(spent) > budget {
			t.Errorf("it spent %d of %.0f", spent, budget)
		}
	}
	o.Budget.Operations = oneRound - 1
	if _, err := Run(t.Context(), iris(), o); !errors.Is(err, badinput.Err) || !strings.Contains(err.Error(), "which takes "+strconv.Itoa(oneRound)) {
		t.Errorf("too small a budget gives %v", err)
	}
}

func TestDivergedCandidatesAreLeftOut(t *testing.T) {
	if choices := must(Run(t.Context(), iris(), on(oneCore, small(1e30, 0.01)))).Mix; slices.ContainsFunc(choices, func(c api.MixPart) bool { return c.Rate > 1 }) {
		t.Errorf("it chose %+v", choices)
	}
	if _, err := Run(t.Context(), iris(), on(oneCore, small(1e30))); !errors.Is(err, badinput.Err) || !strings.Contains(err.Error(), "every candidate diverged") {
		t.Errorf("got %v", err)
	}
}

func TestHeldOutRowsChangeNeitherEncodingNorWeights(t *testing.T) {
	const rows, fold = 200, 2
	stream := mlp.Stream(3)
	train := func(scale string, moved []int32) *mlp.Job {
		cell := func(row, column int) float64 {
			value := float64(stream.Signed(uint64(4*row + column)))
			if slices.Contains(moved, int32(row)) {
				return 100 + 7*value
			}
			return value
		}
		var targets []float64
		for row := range rows {
			targets = append(targets, cell(row, 0)+cell(row, 3))
		}
		x := mat.NewDense(rows, 3, nil)
		x.Apply(func(row, column int, _ float64) float64 { return cell(row, column) }, x)
		set := must(dataset.FromMatrixTargets("made up", x, targets))
		folds := split.Options{Seed: 1, Shares: [3]float64{100, 0, 0}, Folds: usualFolds}
		job := mlptest.Job(must(transform.Trials(t.Context(), set, folds, scale, usualFolds))[fold], []int{4}, 8, 0.01, 3)
		job.Loss = api.MSE
		return mlptest.Trained(t, cpuref.New(1), job)[0]
	}
	for _, scale := range []string{api.ScaleClipped, api.ScaleBins, api.ScaleWeightedBins} {
		before := train(scale, nil)
		a := before.Trial
		after := train(scale, a.Rows[a.Parts.Train:])
		b := after.Trial
		if !slices.Equal(slices.Concat(a.Offset, a.Factor, a.Fill, a.Low, a.High), slices.Concat(b.Offset, b.Factor, b.Fill, b.Low, b.High)) || a.TargetMean != b.TargetMean {
			t.Errorf("%s: the encoding changed", scale)
		}
		if !slices.Equal(before.Weights, after.Weights) || slices.Equal(before.HoldoutLoss, after.HoldoutLoss) {
			t.Errorf("%s: the weights changed, or the hold-out loss did not", scale)
		}
		if slices.Equal(before.Weights, train(scale, a.Rows[:1]).Weights) {
			t.Errorf("%s: a training row changes nothing either", scale)
		}
	}
}

func TestMixesWorkedByHand(t *testing.T) {
	// One part of the first cancels three of the second.
	if got := chooseMix([]heldOutValues{{3, -3}, {-1, 1}, {2, 2}}, squaredError); !slices.Equal(got, []int{1, 3, 0}) {
		t.Errorf("by squared error the parts are %v", got)
	}
	// Each of the first two is sure of one row and wrong on the other, so together they give both 0.5.
	if got := chooseMix([]heldOutValues{{0.9, 0.1}, {0.1, 0.9}, {0.2, 0.2}}, logLossOrder); !slices.Equal(got, []int{1, 1, 0}) {
		t.Errorf("by log loss the parts are %v", got)
	}
}

func TestLogLossOrderRanksLongProducts(t *testing.T) {
	const rows = 100_000
	last := math.Inf(1)
	for _, probability := range []float32{0, 1e-5, 0.3, 0.300001, 0.9, 1} {
		loss := logLossOrder(make([]float64, rows), slices.Repeat(heldOutValues{probability}, rows), 1)
		if !(loss < last) {
			t.Errorf("a probability of %g gives %g, after %g", probability, loss, last)
		}
		last = loss
	}
}

func TestTheDefaultBudgetGrowsNoFasterThanTheRows(t *testing.T) {
	for rows := 2; rows < 1e8; rows *= 3 {
		if small, large := defaultBudget(rows), defaultBudget(10*rows); large < small || large > 10*small {
			t.Errorf("%d rows get %g, and ten times as many %g", rows, small, large)
		}
	}
}
