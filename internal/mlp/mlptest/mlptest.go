// Package mlptest holds what the tests of all trainers share.
package mlptest

import (
	"context"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// T is the part of testing.T and rapid.T that the helpers use.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Job returns a backpropagation run that has not begun. A batch of 0 is the full batch.
func Job(trial *mlp.Trial, hidden []int, batch int, rate float64, epochs int) *mlp.Job {
	if batch == 0 || batch > trial.Parts.Train {
		batch = trial.Parts.Train
	}
	setting := mlp.Setting{Algorithm: api.Backprop, Hidden: hidden, Batch: batch, Rate: rate}
	return &mlp.Job{Run: mlp.Run{Setting: setting, Trial: trial}, Until: epochs}
}

// Trained returns copies of the jobs, advanced by the trainer.
func Trained(t T, trainer mlp.Trainer, jobs ...*mlp.Job) []*mlp.Job {
	t.Helper()
	copies := make([]*mlp.Job, len(jobs))
	for i, job := range jobs {
		copies[i] = &mlp.Job{Run: job.Run, State: job.Clone(), Until: job.Until}
	}
	if err := trainer.Advance(context.Background(), copies, mlp.Unobserved{}); err != nil {
		t.Fatalf("training: %v", err)
	}
	return copies
}

// Same fails unless each pair of jobs is finished, agrees bit for bit, and counts as the closed form allows.
func Same(t T, want, got []*mlp.Job) {
	t.Helper()
	for i, job := range got {
		if !job.Finished() {
			t.Fatalf("%v, %v: stopped at epoch %d of %d", job.Network(), job.Run, job.Epoch(), job.Until)
		}
		if difference := mlp.Difference(job.Network(), &want[i].State, &job.State); difference != "" {
			t.Fatalf("%v, %v: %s", job.Network(), job.Run, difference)
		}
		counted := job.Counts()
		closed, bound := job.Setting.ClosedForm(job.Network(), job.Trial.Parts, job.Epoch())
		for c, count := range counted.Fields() {
			if want := *closed.Fields()[c]; *count > want || *count < want && !bound {
				t.Fatalf("%v, %v: counted %+v, but the closed form is %+v", job.Network(), job.Run, counted, closed)
			}
		}
	}
}
