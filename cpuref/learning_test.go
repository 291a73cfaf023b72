package cpuref

import (
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
	"github.com/gradsweep/gradsweep/internal/split"
	"github.com/gradsweep/gradsweep/internal/transform"
)

func bundledTrials(t *testing.T, name string, n int) []*mlp.Trial {
	t.Helper()
	set, err := dataset.Load(name, api.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	trials, err := transform.Trials(t.Context(), set, split.Options{Seed: 1, Shares: [3]float64{60, 20, 20}}, "standard", n)
	if err != nil {
		t.Fatal(err)
	}
	return trials
}

// everyAlgorithm has 32 hidden units, and for each algorithm one of the default rates.
func everyAlgorithm(trial *mlp.Trial, epochs, stageEpochs int) []*mlp.Job {
	hidden := []int{32}
	growing := growingJob(trial, hidden, stageEpochs, 200, 2)
	growing.Loss = api.CrossEntropy // squared error is too flat where XOR's last pattern starts
	jobs := []*mlp.Job{mlptest.Job(trial, hidden, 1, 0.1, epochs), cascadeJob(trial, mlp.DefaultPool, mlp.DefaultMaxHidden), growing}
	for algorithm, rate := range map[string]float64{api.Quickprop: 0.01, api.Rprop: 0.1, api.Adam: 0.01} {
		job := mlptest.Job(trial, hidden, 0, rate, epochs)
		job.Algorithm = algorithm
		jobs = append(jobs, job)
	}
	return jobs
}

func bestAccuracy(job *mlp.Job) float64 {
	full, _ := job.FullScores()
	return float64(job.Holdout[job.BestEpoch]) / float64(full)
}

func TestEveryAlgorithmLearns(t *testing.T) {
	for _, c := range []struct {
		data                string
		epochs, stageEpochs int
		want                float64
	}{{"xor", 1000, 100, 1}, {"wine", 1000, 1, 0.9}} {
		for _, job := range mlptest.Trained(t, New(2), everyAlgorithm(bundledTrials(t, c.data, 1)[0], c.epochs, c.stageEpochs)...) {
			if got := bestAccuracy(job); got < c.want || job.Diverged {
				t.Errorf("%s, %v: the accuracy is %g, diverged %t", c.data, job.Run, got, job.Diverged)
			}
		}
	}
}

func TestCascadeUntanglesTheSpirals(t *testing.T) {
	for _, trial := range bundledTrials(t, "spirals", 10) {
		job := mlptest.Trained(t, New(1), cascadeJob(trial, mlp.DefaultPool, 30))[0]
		if got := bestAccuracy(job); got < 1 || !job.Stopped {
			t.Errorf("trial %d: the accuracy is %g with %d hidden units", trial.Index, got, job.HiddenUnits)
		}
	}
}

// These two have no OpenCL twin, so only a known answer shows that every processor gives the same bits.
func TestCPUOnlyAlgorithmsOnKnownDigests(t *testing.T) {
	trial := noisyTrial(3, 3, mlp.Parts{Train: 40, Holdout: 5}, 1)
	forEachTrainer(t, func(t *testing.T, trainer mlp.Trainer) {
		for _, job := range []*mlp.Job{cascadeJob(trial, 4, 3), growingJob(trial, []int{5}, 1, 20, 2)} {
			mlptest.Golden(t, "../testdata/golden-cpu-only.json", job.Algorithm, mlp.Digest(mlptest.Trained(t, trainer, job)[0].Weights))
		}
	})
}
