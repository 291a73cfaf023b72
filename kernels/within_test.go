package kernels

import (
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// sameWithinEpochs scores runs like a job within epochs, which needs no other kernels. They are at
// different points of one pack, and then change hands at every point.
func sameWithinEpochs(t *testing.T, device *Trainer, like *mlp.Job) {
	t.Helper()
	const points = 6
	jobs := mlptest.Staggered(t, vector, like, points)
	want := mlptest.Trained(t, plain, jobs...)
	mlptest.Same(t, want, mlptest.Trained(t, device, jobs...))
	for turn := range points {
		for i, job := range jobs {
			job.Until = want[i].Until - points + 1 + turn
		}
		jobs = mlptest.Trained(t, []mlp.Trainer{device, vector}[turn%2], jobs...)
	}
	mlptest.Same(t, want, jobs)
}

// The settings are those of variety, whose kernels are built anyway.
func TestASampleIsScoredAndRowsKeepTheirOrder(t *testing.T) {
	t.Parallel()
	for _, c := range variety {
		if !c.setting.Regression() && c.setting.Batch != 257 && c.setting.Metric != api.Balanced {
			continue
		}
		device := openForm(t, c.form)
		for _, parts := range []mlp.Parts{{Train: 300, Holdout: mlp.SampleRows + 700, Test: 30}, {Train: 300}} {
			trial := mlp.SyntheticFor(mlp.Network{3, 3}, c.setting.Loss, parts, 7)
			trial.KeepOrder = parts.Holdout == 0
			sameWithinEpochs(t, device, packOf(c.setting, trial, 1)[0])
		}
	}
}

func TestTiesAndPatienceAreTheCPUs(t *testing.T) {
	t.Parallel()
	device := open(t)
	for _, withinEpochs := range []bool{false, true} {
		jobs := mlptest.Ties(withinEpochs)
		for _, job := range jobs {
			job.AllCurves = true // so that both rules share a pack
		}
		want := mlptest.Trained(t, plain, jobs...)
		if want[0].BestEpoch == want[1].BestEpoch || !want[1].Stopped {
			t.Fatal("there was no tie to break, or patience did not run out")
		}
		mlptest.Same(t, want, mlptest.Trained(t, device, jobs...))
		// The device takes over after a tie has been won, and must still count patience from before it.
		jobs[1].Until = want[1].Epoch() - 1
		late := mlptest.Trained(t, plain, jobs[1])
		late[0].Until = want[1].Until
		mlptest.Same(t, want[1:], mlptest.Trained(t, device, late...))
	}
}
