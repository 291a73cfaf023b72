package sweep

import (
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/parameter"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

var exhaustive = flag.Bool("exhaustive", false, "measure the lag estimate on more data sets, rates and networks")

// realCurves sweeps a bundled set. The function that it returns gives the batch sizes' slow-downs to a target, after so many epochs.
func realCurves(t *testing.T, name string, g api.Grid) (peak float64, slowDowns func(target float64, epochs int) []study.BatchRow) {
	p := must(plan.New([]plan.Data{{Set: must(dataset.Load(name, api.ReadOptions{}))}}, g, 1))
	outcome := must(Run(t.Context(), p, onCPU("", nil)))
	whole := outcome.Studies[0]
	return whole.Best, func(target float64, epochs int) []study.BatchRow {
		var runs []*store.Run
		for _, run := range must(outcome.Runs(whole.Dataset.Name)) {
			cut := *run
			if cut.Planned = epochs; epochs < run.State.Epoch() {
				cut.State = mlp.State{Holdout: run.State.Holdout[:epochs+1], Ledger: run.State.Ledger}
			}
			runs = append(runs, &cut)
		}
		return study.Analyse(outcome.Protocol, whole.Dataset, runs, study.Options{Target: target}).BatchTables[0].Rows
	}
}

func withReLU(g api.Grid) api.Grid {
	g.Gradient, g.Activations, g.Losses, g.Hidden = api.Mean, []string{api.ReLU}, []string{api.CrossEntropy}, [][]int{{64}}
	return g
}

// With -exhaustive -v this gives the figures in docs/study.md.
func TestTheLagEstimateOnRealCurvesCutShort(t *testing.T) {
	g, names := parameter.Defaults(), []string{"vowel", "vehicle"}
	g.Batches, g.Rates, g.Trials, g.Epochs = []int{1, 16, 64, 256}, []float64{1, 0.1, 0.01}, 2, 300
	grids := []api.Grid{g}
	if *exhaustive {
		g.Rates, g.Trials, g.Epochs = []float64{1, 0.3, 0.1, 0.03, 0.01, 0.003}, 3, 400
		grids, names = []api.Grid{g, withReLU(g)}, append(names, "image-segmentation", "pima", "letter")
	}
	var factors []float64
	withheld := 0
	for _, name := range names {
		for _, g := range grids {
			peak, slowDowns := realCurves(t, name, g)
			for _, under := range []float64{0.005, 0.02, 0.05, 0.1, 0.2} {
				for i, whole := range slowDowns(peak-under, g.Epochs) {
					for epochs := whole.Large.Epoch * 2 / 3; whole.Bound == "" && whole.Small.Reached && epochs >= whole.Small.Epoch; epochs /= 2 {
						if times := slowDowns(peak-under, epochs)[i].Estimated / whole.Times; math.IsNaN(times) {
							withheld++
						} else {
							factors = append(factors, max(times, 1/times))
						}
					}
				}
			}
		}
	}
	if slices.Sort(factors); len(factors) < 10 {
		t.Fatalf("only %d estimates were given, and %d withheld", len(factors), withheld)
	}
	median, nineTenths := factors[len(factors)/2], factors[len(factors)*9/10]
	t.Logf("%d withheld; of %d estimates, half are within a factor of %.2f, nine tenths within %.2f, and all within %.2f",
		withheld, len(factors), median, nineTenths, factors[len(factors)-1])
	if median > 1.5 || nineTenths > 2.5 {
		t.Error("the estimates are worse than the manual says")
	}
}

// After 400 epochs these slow-downs measure 6.2 and 24. The lags within batch 4's first two epochs are 10 and 8.4.
func TestAnEstimateFromTheFirstEpochsIsWithheld(t *testing.T) {
	g := withReLU(parameter.Defaults())
	g.Batches, g.Rates, g.Trials, g.Epochs = []int{4, 1024, 4096}, []float64{1, 0.1}, 2, 20
	g.SplitByRow = true
	_, slowDowns := realCurves(t, "letter", g)
	for _, row := range slowDowns(0.9, 20)[1:] {
		if row.Bound != study.Lower || row.Times != 20.0/9 || !math.IsNaN(row.Estimated) {
			t.Errorf("batch %d: got %+v, want a bound of 20 epochs over 9, and no estimate", row.Batch, row.SlowDown)
		}
	}
}
