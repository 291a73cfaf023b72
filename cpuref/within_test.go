package cpuref

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// jobsWithinEpochs have a short last batch, a rate that changes with the epoch, and more hold-out rows than are sampled.
func jobsWithinEpochs() map[string]*mlp.Job {
	parts := mlp.Parts{Train: 70, Holdout: mlp.SampleRows + 300, Test: 9}
	classes := mlp.SyntheticTrial(2, 3, parts, 1)
	inOrder := mlp.SyntheticTrial(2, 3, mlp.Parts{Train: 40}, 2)
	inOrder.KeepOrder = true
	jobs := map[string]*mlp.Job{}
	for name, run := range map[string]mlp.Run{
		"on-line":    {Trial: classes, Setting: mlp.Setting{Algorithm: api.Backprop, Batch: 1}, AllCurves: true},
		"adam":       {Trial: classes, Setting: mlp.Setting{Algorithm: api.Adam, Batch: 16, Loss: api.CrossEntropy, Gradient: api.Mean}},
		"balanced":   {Trial: classes, Setting: mlp.Setting{Algorithm: api.Backprop, Batch: 32, Momentum: 0.5, Metric: api.Balanced}},
		"regression": {Trial: mlp.SyntheticRegression(2, parts, 1), Setting: mlp.Setting{Algorithm: api.Adam, Batch: 16, Loss: api.MSE}},
		"in order":   {Trial: inOrder, Setting: mlp.Setting{Algorithm: api.Backprop, Batch: 3}},
		"blocks":     {Trial: mlp.SyntheticTrial(2, 3, mlp.Parts{Train: 700, Holdout: 20}, 3), Setting: mlp.Setting{Algorithm: api.Adam, Batch: 300}},
	} {
		run.Hidden, run.Rate, run.Warmup, run.TieBreak, run.WithinEpochs = []int{3}, 0.1, 2, api.ByLoss, true
		jobs[name] = &mlp.Job{Run: run, Until: run.Timeline().PointAfterEpochs(2) + 1}
	}
	return jobs
}

// stoppedAt takes the plain learner through whole epochs' orders a batch at a time, with no scoring and no use of lessons.
func stoppedAt(t *testing.T, run mlp.Run, updates int64) (weights []float32) {
	job, rows := &mlp.Job{Run: run}, run.Trial.Parts.Train
	job.Begin()
	l := newPlain(run, &job.State)
	var counts mlp.Counts
	for epoch := 1; counts.Updates < updates; epoch++ {
		for batch := range slices.Chunk(run.Positions(mlp.Lesson{Epoch: epoch, Span: mlp.Span{To: rows}, EndsEpoch: true}, nil), run.Batch) {
			if counts.Updates == updates {
				break
			}
			if err := l.Train(t.Context(), batch, run.RateAt(epoch), &counts); err != nil {
				t.Fatal(err)
			}
		}
	}
	l.Export(&job.State)
	return job.Weights
}

// fullScoring returns a job that trains nothing, and scores some weights of the run on all the hold-out and test rows, as its point 0.
func fullScoring(run mlp.Run, weights []float32) *mlp.Job {
	run.WithinEpochs = false
	return &mlp.Job{Run: run, State: mlp.State{Weights: slices.Clone(weights)}}
}

// onlySample returns a run of ordinary scoring whose hold-out rows are the other's sample.
func onlySample(run mlp.Run) mlp.Run {
	sample, _ := run.Scored()
	trial := *run.Trial
	trial.Rows, trial.Parts = slices.Clone(trial.Rows[:trial.Parts.Train]), mlp.Parts{Train: trial.Parts.Train, Holdout: sample.Len()}
	for _, position := range sample.Sample {
		trial.Rows = append(trial.Rows, run.Trial.Rows[position])
	}
	if run.Trial = &trial; run.Regression() {
		trial.StandardiseTargets()
	}
	return run
}

func TestScoresWithinEpochsAreThoseOfAPlainRunStoppedThere(t *testing.T) {
	for name, job := range jobsWithinEpochs() {
		t.Run(name, func(t *testing.T) {
			got, sampled := mlptest.Trained(t, New(2), job)[0], onlySample(job.Run)
			mlptest.Same(t, mlptest.Trained(t, NewPlain(1), job), []*mlp.Job{got})
			for point := range job.Until + 1 {
				weights := stoppedAt(t, job.Run, job.Timeline().Updates(point))
				want := mlptest.Trained(t, New(1), fullScoring(sampled, weights))[0]
				if got.Holdout[point] != want.Holdout[0] || got.HoldoutLoss[point] != want.HoldoutLoss[0] || got.Test[point] != 0 {
					t.Fatalf("point %d scores %d with loss %d, not %d with %d", point, got.Holdout[point], got.HoldoutLoss[point], want.Holdout[0], want.HoldoutLoss[0])
				}
				if point == job.Until && !slices.Equal(weights, got.Weights) || point == got.BestEpoch && !slices.Equal(weights, got.BestWeights) {
					t.Fatalf("the weights of point %d differ", point)
				}
			}
		})
	}
}

func TestWeightsDoNotDependOnWhereARunIsScored(t *testing.T) {
	for name, job := range jobsWithinEpochs() {
		job.Until = job.Timeline().PointAfterEpochs(3)
		ordinary := &mlp.Job{Run: job.Run, Until: 3}
		ordinary.WithinEpochs = false
		got := mlptest.Trained(t, New(1), job, ordinary)
		within, whole := got[0].Counts(), got[1].Counts()
		within.ScoringCrossings = whole.ScoringCrossings
		if !slices.Equal(got[0].Weights, got[1].Weights) || !slices.Equal(got[0].Memory, got[1].Memory) || within != whole {
			t.Errorf("%s: the weights differ, or the counts %+v from %+v", name, within, whole)
		}
		if full := mlptest.Trained(t, New(1), fullScoring(job.Run, got[0].Weights))[0]; full.Holdout[0] != got[1].Holdout[3] || full.Test[0] != got[1].Test[3] {
			t.Errorf("%s: a full scoring gives %v and %v, and whole epochs %v and %v", name, full.Holdout, full.Test, got[1].Holdout, got[1].Test)
		}
	}
}

func TestARunChangesTrainersAtEveryPoint(t *testing.T) {
	jobs := mlptest.Ties(true)
	for _, job := range jobsWithinEpochs() {
		jobs = append(jobs, job)
	}
	for _, job := range jobs {
		want, got := mlptest.Trained(t, New(1), job), []*mlp.Job{{Run: job.Run}}
		for point := 0; point <= job.Until && !got[0].Stopped; point++ {
			got[0].Until = point
			got = mlptest.Trained(t, []mlp.Trainer{New(1), NewPlain(1)}[point%2], got...)
		}
		mlptest.Same(t, want, got)
	}
}

func TestRunsAtDifferentPointsShareACore(t *testing.T) {
	jobs := mlptest.Staggered(t, NewPlain(1), mlptest.Job(mlp.SyntheticTrial(4, 3, mlp.Parts{Train: 90, Holdout: 200}, 1), []int{5}, 1, 0.2, 0), 12)
	mlptest.Same(t, mlptest.Trained(t, NewPlain(1), jobs...), mlptest.Trained(t, New(1), jobs...))
}

func TestTiesGoToTheLeastLossAndDoNotRenewPatience(t *testing.T) {
	for _, withinEpochs := range []bool{false, true} {
		jobs := mlptest.Trained(t, New(1), mlptest.Ties(withinEpochs)...)
		first, byLoss, line := jobs[0], jobs[1], jobs[0].Timeline()
		want := first.BestEpoch
		for point := want; point <= byLoss.Epoch(); point++ {
			if byLoss.Holdout[point] == first.Holdout[first.BestEpoch] && byLoss.HoldoutLoss[point] < byLoss.HoldoutLoss[want] {
				want = point
			}
		}
		if first.BestEpoch != slices.Index(first.Holdout, slices.Max(first.Holdout)) || want == first.BestEpoch || byLoss.BestEpoch != want {
			t.Errorf("the best points are %d and %d, of the scores %v and the losses %v", first.BestEpoch, byLoss.BestEpoch, byLoss.Holdout, byLoss.HoldoutLoss)
		}
		if end := line.PointAfterUpdates(line.Updates(first.BestEpoch) + 6*line.EpochUpdates()); !byLoss.Stopped || byLoss.Epoch() != end {
			t.Errorf("the run ended at point %d, not %d", byLoss.Epoch(), end)
		}
		if first.Counts() != byLoss.Counts() || !slices.Equal(first.Weights, byLoss.Weights) {
			t.Error("the tie-break changed the counts or the last weights")
		}
	}
}

// The points and the sample are part of the arithmetic, so these curves may never change.
func TestKnownDigestsAndCurvesWithinEpochs(t *testing.T) {
	job := mlptest.Trained(t, New(1), jobsWithinEpochs()["adam"])[0]
	mlptest.Golden(t, "../testdata/golden-within-epochs.json", "adam", fmt.Sprint(mlp.Digest(job.Weights), " ", job.Holdout, job.HoldoutLoss))
}
