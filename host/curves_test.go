package host

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

func allCurves(g *Grid) { g.Curves = "all" }

func TestARunThatLacksTheCurvesIsTrainedAgainOnce(t *testing.T) {
	options := SweepOptions{Out: t.TempDir(), Machine: Machine{Device: cpuDevice}}
	first := mustSweep(t, smallGrid(), options)
	for i, step := range []struct {
		grid   Grid
		reused int
	}{{smallGrid(allCurves), 0}, {smallGrid(allCurves), 8}, {smallGrid(), 8}} {
		again := mustSweep(t, step.grid, options)
		if wantSameRuns(t, first.Result, again.Result); again.Reused != step.reused {
			t.Errorf("sweep %d reused %d runs, want %d", i, again.Reused, step.reused)
		}
	}
	mustSweep(t, smallGrid(forEpochs(25)), options)
	if longer := mustSweep(t, smallGrid(forEpochs(25), allCurves), options); longer.Reused != 8 {
		t.Errorf("runs that were taken further lost their curves: %d of 8 were reused", longer.Reused)
	}
}

func tidy(t *testing.T, r *Result) string {
	t.Helper()
	var text strings.Builder
	noError(t, r.WriteTidy(&text))
	return text.String()
}

func TestCurvesAreTheSameFromASweepAndFromItsFolder(t *testing.T) {
	dir := t.TempDir()
	swept, stored := mustSweep(t, smallGrid(allCurves), onCores(dir, 0)).Result, mustReport(t, dir)
	for _, run := range swept.Runs {
		c, err := swept.Curves(run)
		noError(t, err)
		again, err := stored.Curves(run)
		if noError(t, err); !cmp.Equal(c, again, cmpopts.EquateNaNs()) {
			t.Errorf("%v: the folder has other curves", run)
		}
		if c.HoldoutAccuracy[run.BestEpoch] != *run.HoldoutAccuracy || c.TestAccuracy[run.BestEpoch] != *run.TestAccuracy ||
			len(c.TrainLoss) != 21 || !math.IsNaN(c.TrainLoss[0]) || !(c.HoldoutLoss[20] < c.HoldoutLoss[0]) {
			t.Errorf("%v has the curves %+v", run, c)
		}
	}
	if text := tidy(t, swept); text != tidy(t, stored) || strings.Count(text, "\n") != 1+8*21 {
		t.Errorf("the tidy tables differ, or lack rows:\n%s", text)
	}
	_, err := stored.Curves(Run{Dataset: "iris"})
	wantRefusal(t, err, "has no run")
}

func TestVerifyComparesLosses(t *testing.T) {
	gpu := &fakeGPU{name: "Fake", afterEpoch: func(job *mlp.Job) error {
		if job.Epoch() == 3 {
			job.TrainLoss[3]++
		}
		return nil
	}}
	v, err := Verify(t.Context(), named(t, "iris")[0], smallGrid(allCurves, forEpochs(5)), machineWith(gpuDevice, gpu))
	if noError(t, err); v.Equal {
		t.Fatal("a loss that is off by one unit went unnoticed")
	}
	wantText(t, v.Runs[0].Difference, "training loss in epoch 3")
}
