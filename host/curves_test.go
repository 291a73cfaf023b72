package host

import "testing"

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
