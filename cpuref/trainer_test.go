package cpuref

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

func mixedJobs(epochs int) (jobs []*mlp.Job) {
	trial := mlp.SyntheticTrial(5, 4, mlp.Parts{Train: 70, Holdout: 20, Test: 10}, 6)
	for _, batch := range []int{1, 8, 0} {
		for _, hidden := range [][]int{nil, {9, 5}} {
			jobs = append(jobs, mlptest.Job(trial, hidden, batch, 0.2, epochs))
		}
	}
	return jobs
}

func TestThreadsChangeNothing(t *testing.T) {
	jobs := mixedJobs(5)
	want := mlptest.Trained(t, NewPlain(1), jobs...)
	for _, trainer := range []mlp.Trainer{New(0), New(2), New(16), NewPlain(3)} {
		mlptest.Same(t, want, mlptest.Trained(t, trainer, jobs...))
	}
}

func TestTrainingInPiecesChangesNothing(t *testing.T) {
	jobs := mixedJobs(0)
	for i, until := range []int{0, 1, 2, 2, 5, 7} {
		for _, job := range jobs {
			job.Until = until
		}
		jobs = mlptest.Trained(t, []mlp.Trainer{New(1), NewPlain(1)}[i%2], jobs...)
	}
	mlptest.Same(t, mlptest.Trained(t, New(1), mixedJobs(7)...), jobs)
}

// impatient is a context that is cancelled once it has been asked some number of times.
type impatient struct {
	context.Context
	answers int
}

func (c *impatient) Err() error {
	if c.answers--; c.answers < 0 {
		return context.Canceled
	}
	return nil
}

// advanceOnOneCore leaves out the scheduler, which would wrap the context in one of its own.
func advanceOnOneCore(ctx context.Context, cpu mlp.Trainer, job *mlp.Job) error {
	for jobs := []*training{{Job: job}}; !job.Finished(); {
		if err := cpu.(trainer).advance(ctx, jobs, 1, mlp.Unobserved{}); err != nil {
			return err
		}
	}
	return nil
}

func TestCancellingAnywhereLeavesTheEndOfAnEpoch(t *testing.T) {
	const epochs = 2
	trial := mlp.SyntheticTrial(2, 2, mlp.Parts{Train: mlp.Block + 9, Holdout: 9, Test: 5}, 7)
	forEachTrainer(t, func(t *testing.T, cpu mlp.Trainer) {
		for _, batch := range []int{1, 100, 0} {
			var ends []*mlp.Job // from before epoch 0
			for until := -1; until <= epochs; until++ {
				ends = append(ends, mlptest.Trained(t, cpu, mlptest.Job(trial, []int{2}, batch, 0.1, until))...)
			}
			stoppedAt := map[int]bool{}
			// Plain asks at every on-line pattern, so the steps lengthen.
			for answers := 0; ; answers += 1 + answers/30 {
				job := mlptest.Job(trial, []int{2}, batch, 0.1, epochs)
				err := advanceOnOneCore(&impatient{t.Context(), answers}, cpu, job)
				if err == nil {
					break
				}
				stoppedAt[job.Epoch()] = true
				if d := mlp.Difference(job.Network(), &ends[job.Epoch()+1].State, &job.State); d != "" {
					t.Fatalf("batch %d, cancelled at check %d: %s", batch, answers, d)
				}
				mlptest.Same(t, ends[epochs+1:], mlptest.Trained(t, New(1), job))
			}
			if len(stoppedAt) != epochs+1 {
				t.Errorf("batch %d stopped only after epochs %v", batch, stoppedAt)
			}
		}
	})
}

func TestCancellingIsNoticedWithinABlock(t *testing.T) {
	trial := mlp.SyntheticTrial(2, 2, mlp.Parts{Train: 5 * mlp.Block}, 8)
	forEachTrainer(t, func(t *testing.T, cpu mlp.Trainer) {
		for _, batch := range []int{1, 7, 0} {
			job := mlptest.Job(trial, nil, batch, 0.1, 1)
			job.Begin()
			order := make([]int32, trial.Parts.Train)
			job.Positions(job.Timeline().Lesson(1), order)
			var counts mlp.Counts
			err := newLearner(cpu.(trainer).set, job.Run, &job.State).Train(&impatient{t.Context(), 2}, order, 0.1, &counts)
			if !errors.Is(err, context.Canceled) || counts.Presentations > 2*mlp.Block {
				t.Errorf("batch %d: error %v after %d patterns", batch, err, counts.Presentations)
			}
		}
	})
}

// listener adds up what it hears, and may interfere.
type listener struct {
	epochs     atomic.Int64
	finished   sync.Map
	onAdvanced func(*mlp.Job)
	refusal    error
}

func (l *listener) Advanced(job *mlp.Job, epochs int) {
	l.epochs.Add(int64(epochs))
	if l.onAdvanced != nil {
		l.onAdvanced(job)
	}
}

func (l *listener) Finished(job *mlp.Job) error {
	l.finished.Store(job, true)
	return l.refusal
}

func TestObserverHearsEveryEpochAndJob(t *testing.T) {
	jobs, heard := mixedJobs(3), &listener{}
	if err := New(2).Advance(t.Context(), jobs, heard); err != nil {
		t.Fatal(err)
	}
	if got, want := heard.epochs.Load(), int64(3*len(jobs)); got != want {
		t.Errorf("heard of %d epochs, want %d", got, want)
	}
	for _, job := range jobs {
		if _, ok := heard.finished.Load(job); !ok {
			t.Errorf("%v was not handed back", job.Run)
		}
	}
}

func TestStoppedJobsCarryOnToTheSameBits(t *testing.T) {
	want, diskFull := mlptest.Trained(t, New(1), mixedJobs(4)...), errors.New("disk full")
	cancellable, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, c := range []struct {
		ctx      context.Context
		observer *listener
		want     error
	}{
		{t.Context(), &listener{refusal: diskFull}, diskFull},
		{cancellable, &listener{onAdvanced: func(*mlp.Job) { cancel() }}, context.Canceled},
	} {
		jobs := mixedJobs(4)
		if err := New(2).Advance(c.ctx, jobs, c.observer); !errors.Is(err, c.want) {
			t.Fatalf("got error %v, want %v", err, c.want)
		}
		if last := jobs[len(jobs)-1]; last.Epoch() >= 0 {
			t.Errorf("after %v, the last job still began", c.want)
		}
		mlptest.Same(t, want, mlptest.Trained(t, New(1), jobs...))
	}
}

// scripted is a learner with one weight, which is the epoch's number until it diverges.
type scripted struct {
	scores           []int32
	epoch, divergeAt int
}

func (s *scripted) Train(context.Context, []int32, float32, *mlp.Counts) error {
	s.epoch++
	return nil
}

func (s *scripted) Score(context.Context, mlp.Selection, []int32, *mlp.Counts) (int32, error) {
	return s.scores[s.epoch], nil
}

func (*scripted) TakeLosses() mlp.LossSum { return mlp.LossSum{} }

func (s *scripted) Export(to *mlp.State) {
	to.Weights[0] = float32(s.epoch)
	if s.divergeAt > 0 && s.epoch == s.divergeAt {
		to.Weights[0] = infinity
	}
}

func TestBestEpoch(t *testing.T) {
	for _, c := range []struct {
		name            string
		holdout         int
		scores          []int32
		divergeAt, best int
	}{
		{"the first of the highest", 9, []int32{0, 3, 7, 5, 7}, 0, 2},
		{"never the untrained network", 9, []int32{9, 2, 1}, 0, 1},
		{"unless there is no other", 9, []int32{9}, 0, 0},
		{"the last with no hold-out rows", 0, []int32{0, 8, 2}, 0, 2},
		{"never one that diverged", 9, []int32{0, 3, 8, 9}, 2, 1},
		{"nor with no hold-out rows", 0, []int32{0, 3, 2, 8, 9}, 3, 2},
		{"0 if the first diverged", 9, []int32{1, 8, 9}, 1, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			script := trainer{1, nil, func(*simd.Set, mlp.Run, *mlp.State) learner {
				return &scripted{scores: c.scores, divergeAt: c.divergeAt}
			}}
			trial := mlp.SyntheticTrial(1, 2, mlp.Parts{Train: 9, Holdout: c.holdout}, 9)
			job := mlptest.Trained(t, script, mlptest.Job(trial, nil, 1, 0.1, len(c.scores)-1))[0]
			if job.BestEpoch != c.best || job.BestWeights[0] != float32(c.best) {
				t.Errorf("best epoch %d with the weights of epoch %g, want %d", job.BestEpoch, job.BestWeights[0], c.best)
			}
			curve := c.scores
			if c.divergeAt > 0 {
				curve = curve[:c.divergeAt+1]
			}
			if !slices.Equal(job.Holdout, curve) || job.Diverged != (c.divergeAt > 0) {
				t.Errorf("curve %v, diverged %t; want %v", job.Holdout, job.Diverged, curve)
			}
		})
	}
}

func TestPatience(t *testing.T) {
	for _, c := range []struct {
		name                    string
		holdout, patience, last int
		stopped                 bool
	}{
		{"equalling the best is no better", 9, 2, 4, true},
		{"a better epoch starts it again", 9, 3, 8, true},
		{"it may outlast the epochs", 9, 4, 8, false},
		{"0 is never", 9, 0, 8, false},
		{"it needs hold-out rows", 0, 1, 8, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			scores := []int32{9, 3, 7, 5, 7, 8, 1, 1, 1}
			script := trainer{1, nil, func(*simd.Set, mlp.Run, *mlp.State) learner { return &scripted{scores: scores} }}
			job := mlptest.Job(mlp.SyntheticTrial(1, 2, mlp.Parts{Train: 9, Holdout: c.holdout}, 9), nil, 1, 0.1, len(scores)-1)
			job.Patience = c.patience
			if job = mlptest.Trained(t, script, job)[0]; job.Epoch() != c.last || job.Stopped != c.stopped {
				t.Fatalf("ended at epoch %d, stopped %t", job.Epoch(), job.Stopped)
			}
			job.Until += 5
			if more := mlptest.Trained(t, New(1), job)[0]; (more.Epoch() == c.last) != c.stopped {
				t.Errorf("given more epochs, it went from %d to %d", c.last, more.Epoch())
			}
		})
	}
}

// The network always answers class 0, which has three of the four rows.
func TestBalancedMetricWeighsClassesAlike(t *testing.T) {
	forEachTrainer(t, func(t *testing.T, trainer mlp.Trainer) {
		for metric, want := range map[string]float64{api.Accuracy: 0.75, api.Balanced: 0.5} {
			job := mlptest.Job(oneInputTrial([]float32{1, 2, 3, 4}, []int32{0, 0, 1, 0}), nil, 1, 0.1, 0)
			job.Metric, job.Weights = metric, []float32{0, 0, 1, 0}
			full, _ := job.FullScores()
			if got := float64(mlptest.Trained(t, trainer, job)[0].Holdout[0]) / float64(full); math.Abs(got-want) > 1e-8 {
				t.Errorf("%s is %g, want %g", metric, got, want)
			}
		}
	})
}

func TestKeepOrderMakesEveryEpochAlike(t *testing.T) {
	forEachTrainer(t, func(t *testing.T, trainer mlp.Trainer) {
		for _, keep := range []bool{true, false} {
			trial := mlp.SyntheticTrial(3, 2, mlp.Parts{Train: 20}, 11)
			trial.KeepOrder = keep
			restarted := mlptest.Job(trial, nil, 1, 0.1, 1)
			restarted.Weights = mlptest.Trained(t, trainer, restarted)[0].Weights
			jobs := mlptest.Trained(t, trainer, restarted, mlptest.Job(trial, nil, 1, 0.1, 2))
			if alike := slices.Equal(jobs[0].Weights, jobs[1].Weights); alike != keep {
				t.Errorf("keep order %t: the second epoch is like the first: %t", keep, alike)
			}
		}
	})
}

func TestEachEpochHasItsScheduledRate(t *testing.T) {
	forEachTrainer(t, func(t *testing.T, trainer mlp.Trainer) {
		trial := mlp.SyntheticTrial(3, 2, mlp.Parts{Train: 20}, 11)
		for _, batch := range []int{1, 7} {
			scheduled, byHand := mlptest.Job(trial, []int{4}, batch, 0.3, 5), mlptest.Job(trial, []int{4}, batch, 0, 0)
			scheduled.Schedule, scheduled.ScheduleEpochs, scheduled.Warmup = api.Linear, 5, 1
			for _, rate := range []float64{0.15, 0.3, 0.225, 0.15, 0.075} {
				byHand.Rate, byHand.Until = rate, byHand.Until+1
				byHand = mlptest.Trained(t, trainer, byHand)[0]
			}
			mlptest.Same(t, []*mlp.Job{byHand}, mlptest.Trained(t, trainer, scheduled))
		}
	})
}

func TestUnknownAlgorithmIsRefused(t *testing.T) {
	job := mixedJobs(1)[0]
	job.Algorithm = "lion"
	err := New(1).Advance(t.Context(), []*mlp.Job{job}, mlp.Unobserved{})
	if err == nil || !strings.Contains(err.Error(), `no algorithm "lion"`) || job.Epoch() >= 0 {
		t.Errorf("got the error %v at epoch %d", err, job.Epoch())
	}
}

func TestTrainingLearns(t *testing.T) {
	trial := mlp.SyntheticTrial(12, 5, mlp.Parts{Train: 300, Holdout: 100, Test: 100}, 10)
	for _, batch := range []int{1, 10, 0} {
		job := mlptest.Trained(t, New(1), mlptest.Job(trial, []int{16}, batch, 0.02, 40))[0]
		if before, after := job.Test[0], job.Test[job.BestEpoch]; before > 50 || after < 90 {
			t.Errorf("batch %d went from %d to %d of 100 test rows right", batch, before, after)
		}
	}
}
