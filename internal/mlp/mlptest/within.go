package mlptest

import (
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Staggered returns copies of a job that are scored within epochs, each with a rate of its own. The
// trainer has taken them to different points, some near the end of the first epoch, and each has so many more to go.
func Staggered(t T, trainer mlp.Trainer, like *mlp.Job, more int) (jobs []*mlp.Job) {
	t.Helper()
	run := like.Run
	run.WithinEpochs = true
	end := run.Timeline().PointAfterEpochs(1)
	for i, point := range []int{-1, 0, end / 2, max(0, end-2), end - 1, end + 1} {
		job := &mlp.Job{Run: run, Until: point}
		if job.Rate /= float64(1 + i); point >= 0 {
			job = Trained(t, trainer, job)[0]
		}
		job.Until = point + more
		jobs = append(jobs, job)
	}
	return jobs
}

// Ties returns two runs that soon get every hold-out row right while their loss goes on falling.
// The first keeps the first best epoch, and the second breaks ties by loss.
func Ties(withinEpochs bool) []*mlp.Job {
	trial := mlp.SyntheticTrial(12, 3, mlp.Parts{Train: 30, Holdout: 12, Test: 5}, 1)
	first, byLoss := Job(trial, []int{5}, 8, 0.1, 1000), Job(trial, []int{5}, 8, 0.1, 1000)
	first.Patience, first.WithinEpochs = 6, withinEpochs
	byLoss.Setting = first.Setting
	byLoss.TieBreak = api.ByLoss
	return []*mlp.Job{first, byLoss}
}
