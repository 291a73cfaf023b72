package kernels

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// variety takes each form through every activation, loss and rule that it can have. A batch of 0 is the full batch.
var variety = []struct {
	form    string
	setting mlp.Setting
}{
	{"online", mlp.Setting{Batch: 1, Activation: api.ReLU, Loss: api.CrossEntropy, ClassWeight: api.Balanced}},
	{"online", mlp.Setting{Batch: 1, Activation: api.Tanh, Metric: api.Balanced}},
	{"tiled", mlp.Setting{Batch: 7, Algorithm: api.Adam, Activation: api.ReLU, Loss: api.CrossEntropy, ClassWeight: api.Balanced, Gradient: api.Mean, WeightDecay: 0.01}},
	{"tiled", mlp.Setting{Batch: 1, Momentum: 0.9, Activation: api.Tanh}},
	{"tiled", mlp.Setting{Algorithm: api.Quickprop, WeightDecay: 0.0001}},
	{"tiled", mlp.Setting{Algorithm: api.Rprop, Metric: api.Balanced}},
	{"streamed", mlp.Setting{Batch: 1, WeightDecay: 0.1, Activation: api.Tanh}},
	{"streamed", mlp.Setting{Batch: 7, Algorithm: api.Adam, Activation: api.ReLU, Loss: api.CrossEntropy, ClassWeight: api.Balanced, Gradient: api.Mean}},
	{"layered", mlp.Setting{Batch: 257, Algorithm: api.Adam, Activation: api.ReLU, Loss: api.CrossEntropy, ClassWeight: api.Balanced, Metric: api.Balanced, Gradient: api.Mean}},
	{"layered", mlp.Setting{Batch: 7, Momentum: 0.5, WeightDecay: 0.01, Activation: api.Tanh, Gradient: api.Mean}},
	{"tiled", mlp.Setting{Batch: 7, Algorithm: api.AdamW, WeightDecay: 0.1, Gradient: api.Mean}},
	{"streamed", mlp.Setting{Batch: 7, Momentum: 0.9, Nesterov: true, WeightDecay: 0.01}},
	{"layered", mlp.Setting{Batch: 1}},
	{"online", mlp.Setting{Batch: 1, Loss: api.MSE, Metric: api.ByLoss}},
	{"tiled", mlp.Setting{Batch: 7, Algorithm: api.AdamW, Activation: api.ReLU, Loss: api.MSE, Metric: api.ByLoss, Gradient: api.Mean}},
	{"streamed", mlp.Setting{Batch: 7, Loss: api.MSE, Metric: api.ByLoss}},
	{"layered", mlp.Setting{Algorithm: api.Quickprop, Loss: api.MSE, Metric: api.ByLoss}},
}

// packOf returns runs of a setting that learn, that run out of patience, that diverge, and that follow schedules.
func packOf(setting mlp.Setting, trial *mlp.Trial, epochs int) (jobs []*mlp.Job) {
	for _, rate := range []float64{0.02, 1e-30, 3e38} {
		job := mlptest.Job(trial, []int{5}, setting.Batch, rate, epochs)
		plain := job.Setting
		job.Setting = setting
		job.AllCurves = setting.Regression() && setting.Batch != 7 // so that both ways to its deltas are taken
		job.Hidden, job.Batch, job.Rate = plain.Hidden, plain.Batch, rate
		job.Algorithm = cmp.Or(setting.Algorithm, api.Backprop)
		if rate < 1e-9 {
			job.Patience = 2
		}
		jobs = append(jobs, job)
	}
	if setting.Algorithm == api.Rprop {
		return jobs
	}
	for warmup, schedule := range []string{api.Linear, "", api.Cosine} {
		job := *jobs[0]
		job.Schedule, job.ScheduleEpochs, job.Warmup = schedule, epochs, warmup
		jobs = append(jobs, &job)
	}
	return jobs
}

func TestEveryRuleEqualsTheCPUAndChangesHands(t *testing.T) {
	for i, c := range variety {
		t.Run(fmt.Sprintf("%d/%s", i, c.form), func(t *testing.T) {
			t.Parallel()
			const epochs = 9
			trial := mlp.SyntheticFor(mlp.Network{3, 3}, c.setting.Loss, mlp.Parts{Train: 300, Holdout: 40, Test: 30}, 7)
			device, jobs := openForm(t, c.form), packOf(c.setting, trial, epochs)
			want := mlptest.Trained(t, plain, jobs...)
			mlptest.Same(t, want, mlptest.Trained(t, device, jobs...))

			for turn, trainer := range []mlp.Trainer{device, vector, device} {
				for _, job := range jobs {
					job.Until = []int{1, 4, epochs}[turn]
				}
				jobs = mlptest.Trained(t, trainer, jobs...)
			}
			mlptest.Same(t, want, jobs)

			// Runs that have begun share a pack with one that has not.
			mixed := packOf(c.setting, trial, epochs)
			for _, job := range mixed {
				job.Until = 2
			}
			mixed = append(mlptest.Trained(t, vector, mixed[:len(mixed)-1]...), mixed[len(mixed)-1])
			for _, job := range mixed {
				job.Until = epochs
			}
			mlptest.Same(t, want, mlptest.Trained(t, device, mixed...))
			if c.setting.Algorithm != api.Rprop && !want[1].Stopped {
				t.Error("no run ran out of patience")
			}
			sameWithinEpochs(t, device, mixed[len(mixed)-1])
		})
	}
}
