package metric

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

var nan = math.NaN()

func check(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-8), cmpopts.EquateNaNs()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestTheMetricOfASetting(t *testing.T) {
	got := []Metric{Of(mlp.Setting{}), Of(mlp.Setting{Metric: api.ByLoss}), Of(mlp.Setting{Metric: api.Balanced}), Of(mlp.Setting{Loss: api.MSE})}
	check(t, "metrics", got, []Metric{Accuracy, Accuracy, BalancedAccuracy, R2})
}

func TestBothDirections(t *testing.T) {
	for m, v := range map[Metric]struct{ good, bad float64 }{Accuracy: {0.9, 0.7}, R2: {-0.1, -0.3}, Loss: {0.1, 0.3}} {
		check(t, m.String(), []bool{m.Better(v.good, v.bad), m.Better(v.bad, v.good), m.Better(v.bad, v.bad), m.Better(v.bad, nan), m.Better(nan, v.bad)},
			[]bool{true, false, false, true, false})
		check(t, m.String(), []float64{m.Best(v.bad, v.good), m.Best(nan, v.bad), m.Gain(v.bad, v.good), m.Worsen(v.good, 0.2)}, []float64{v.good, v.bad, 0.2, v.bad})
	}
}

func TestCurves(t *testing.T) {
	for name, c := range map[string]struct {
		curve   Curve
		target  float64
		peak    Point
		reach   int
		between float64
	}{
		"rising":                  {Curve{Accuracy, []float64{0.1, 0.4, 0.8, 0.8}}, 0.5, Point{2, 0.8}, 2, 1.25},
		"falling":                 {Curve{Loss, []float64{0.9, 0.6, 0.2, 0.2, 0.7}}, 0.5, Point{2, 0.2}, 2, 1.25},
		"exactly at the target":   {Curve{Loss, []float64{0.9, 0.1 + 0.2, 0}}, 0.3, Point{2, 0}, 1, 1},
		"never low enough":        {Curve{Loss, []float64{0.9, 0.6, nan}}, 0.5, Point{1, 0.6}, 0, nan},
		"low enough untrained":    {Curve{Loss, []float64{0.1, 0.4}}, 0.5, Point{1, 0.4}, 1, 1},
		"diverged at once":        {Curve{Loss, []float64{0.9, mlp.MostLoss}}, 2000, Point{0, nan}, 0, nan},
		"never a row right":       {Curve{Accuracy, []float64{0.5, 0, 0}}, 0, Point{0, nan}, 0, nan},
		"negative, then diverged": {Curve{R2, []float64{-0.1, -0.5, -0.2, 0}}, 0, Point{2, -0.2}, 0, nan},
	} {
		check(t, name, []any{c.curve.Peak(), c.curve.Reach(c.target), c.curve.ReachBetween(c.target)}, []any{c.peak, c.reach, c.between})
	}
}

func TestValues(t *testing.T) {
	const full = 1 << 30
	check(t, "accuracy", Accuracy.Value(Tally{Score: 3}, Part{Rows: 4, FullScore: 4}), 0.75)
	check(t, "loss", Loss.Value(Tally{Loss: 3 * mlp.LossScale}, Part{Rows: 4}), 0.75)

	// The loss is half the squared error, and the targets vary by 8.
	good, bad := Tally{full / 4, 3 * mlp.LossScale}, Tally{0, 6 * mlp.LossScale}
	part := Part{FullScore: full, Variation: good.Variation(full)}
	check(t, "R²", []float64{part.Variation / 8, R2.Value(good, part), R2.Value(bad, part), R2.Value(bad, Part{FullScore: full})}, []float64{1, 0.25, -0.5, 0})
}

func TestChance(t *testing.T) {
	uneven := Task{Classes: 4, CommonestShare: 0.7}
	check(t, "scores", []float64{Accuracy.Chance(uneven), Accuracy.Chance(Task{Classes: 4}), BalancedAccuracy.Chance(uneven), R2.Chance(Task{})}, []float64{0.7, 0.25, 0.25, 0})
	check(t, "losses", []float64{Loss.Chance(Task{Classes: 2, Loss: api.CrossEntropy}), Loss.Chance(Task{Classes: 2}), Loss.Chance(Task{Loss: api.MSE})}, []float64{math.Ln2, 0.25, 0.5})
}

func TestPrinting(t *testing.T) {
	got := []string{Accuracy.Text(0.95, 1), R2.Text(-0.1234, 2), R2.Number(-1e-6, 1), Loss.Text(0.31234, 1), Accuracy.Text(nan, 1)}
	check(t, "texts", got, []string{"95.0%", "-12.34%", "0.0", "0.312", "-"})
	check(t, "differences", []string{Accuracy.Difference(-0.0001), Accuracy.Difference(0.012), Loss.Difference(-0.012)}, []string{"0.0", "+1.2", "-0.012"})
	cells := R2.Append(R2.Append(R2.Append(nil, 0.00005, 4), 1, 2), -0.005, 2)
	check(t, "cells", string(cells), "0.0050"+"100.00"+"-0.50")
}
