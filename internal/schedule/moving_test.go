package schedule

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/split"
	"github.com/gradsweep/gradsweep/internal/transform"
)

// pacedTrainer is a real trainer whose epochs take simulated time.
type pacedTrainer struct {
	mlp.Trainer
	epoch func() time.Duration
}

func (p pacedTrainer) Suits(mlp.Run) error                            { return nil }
func (p pacedTrainer) Prepare(context.Context, []*mlp.Job) error      { return nil }
func (p pacedTrainer) PacksAtOnce() int                               { return 2 }
func (p pacedTrainer) RememberedSpeeds(mlp.Run) map[int]time.Duration { return nil }
func (p pacedTrainer) Close() error                                   { return nil }

func (p pacedTrainer) Advance(ctx context.Context, jobs []*mlp.Job, observer mlp.Observer) error {
	return p.Trainer.Advance(ctx, jobs, pacedObserver{observer, p.epoch})
}

type pacedObserver struct {
	mlp.Observer
	epoch func() time.Duration
}

func (p pacedObserver) Advanced(job *mlp.Job, epochs int) {
	took := p.epoch()
	time.Sleep(took)
	job.Took += took
	p.Observer.Advanced(job, epochs)
}

func TestRunsThatMoveSeveralTimesKeepTheirBits(t *testing.T) {
	t.Run("by epochs", func(t *testing.T) { moveSeveralTimes(t, false) })
	t.Run("within epochs", func(t *testing.T) { moveSeveralTimes(t, true) })
}

func moveSeveralTimes(t *testing.T, withinEpochs bool) {
	set, err := dataset.Load("iris", api.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	trials, err := transform.Trials(t.Context(), set, split.Options{Seed: 1, Shares: [3]float64{60, 20, 20}}, "standard", 2)
	if err != nil {
		t.Fatal(err)
	}
	newJobs := func() (jobs []*mlp.Job) {
		for _, trial := range trials {
			s := mlp.Setting{Algorithm: api.AdamW, Hidden: []int{3}, Batch: 16, Rate: 0.01, WeightDecay: 0.1,
				Activation: api.Tanh, Loss: api.CrossEntropy, Schedule: api.Cosine, ScheduleEpochs: 1500, WithinEpochs: withinEpochs}
			jobs = append(jobs, &mlp.Job{Run: mlp.Run{Setting: s, Trial: trial}, Until: s.ScheduleEpochs})
		}
		return jobs
	}
	want, got, heard := newJobs(), newJobs(), newLastWorkers()
	if err := cpuref.New(1).Advance(t.Context(), want, mlp.Unobserved{}); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		// Every few seconds the slow one of the two workers becomes the quick one.
		began := time.Now()
		quickIn := func(turn time.Duration) func() time.Duration {
			return func() time.Duration {
				if time.Since(began)/(10*time.Second)%2 == turn {
					return 30 * time.Millisecond
				}
				return 300 * time.Millisecond
			}
		}
		s := New(Options{
			Cores:   &Worker{Name: "cpu", Cores: pacedTrainer{cpuref.New(2), quickIn(0)}, Threads: 2},
			Devices: []*Worker{{Name: "plain", Device: pacedTrainer{cpuref.NewPlain(2), quickIn(1)}}},
			Notice:  func(string) {}, Progress: func(api.Progress) {},
		})
		defer s.Close()
		if err := s.Train(t.Context(), got, heard); err != nil {
			t.Fatal(err)
		}
	})
	if !slices.ContainsFunc(got, func(job *mlp.Job) bool { return heard.moves[job] >= 3 }) {
		t.Errorf("no run moved three times: %v", heard.moves)
	}
	for i := range want {
		if diff := cmp.Diff(want[i].State, got[i].State); diff != "" {
			t.Errorf("(-unmoved +moved):\n%s", diff)
		}
	}
}
