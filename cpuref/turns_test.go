package cpuref

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// onlineJobs are alike enough to share a core, and differ in their rates.
func onlineJobs(trial *mlp.Trial, runs, epochs int) (jobs []*mlp.Job) {
	for i := range runs {
		jobs = append(jobs, mlptest.Job(trial, []int{5}, 1, 0.1/float64(i+1), epochs))
	}
	return jobs
}

func smallTrial(seed uint64) *mlp.Trial {
	return mlp.SyntheticTrial(3, 2, mlp.Parts{Train: 37, Holdout: 6, Test: 5}, seed)
}

func sharedCores(jobs []*mlp.Job) (shared []bool) {
	for _, job := range jobs {
		shared = append(shared, job.SharedCore)
	}
	return shared
}

// The runs begin and end at different epochs, and some diverge or lose patience, so the company on a core keeps changing.
func TestRunsInTurnsEqualPlain(t *testing.T) {
	needVectorCode(t)
	rapid.Check(t, func(t *rapid.T) {
		inputs, classes := oneOf(t, "inputs", 3, 1, 17), oneOf(t, "classes", 2, 7, 19)
		parts := mlp.Parts{Train: oneOf(t, "training rows", 19, 1, 16, 34), Holdout: 4, Test: 3}
		trials := []*mlp.Trial{mlp.SyntheticTrial(inputs, classes, parts, 1), mlp.SyntheticTrial(inputs, classes, parts, 2)}
		like := mlptest.Job(trials[0], oneOf(t, "hidden", []int{9}, nil, []int{33}, []int{4, 17}), 1, 0, 0).Setting
		like.Activation, like.Loss = oneOf(t, "activation", activations...), oneOf(t, "loss", losses...)
		like.ClassWeight = oneOf(t, "class weight", api.Unweighted, api.Balanced)
		jobs := make([]*mlp.Job, rapid.IntRange(2, 6).Draw(t, "runs"))
		for i := range jobs {
			job := &mlp.Job{Run: mlp.Run{Setting: like, Trial: oneOf(t, "trial", trials...)}, Until: oneOf(t, "begun", -1, -1, 1)}
			job.Rate, job.Warmup, job.Patience = oneOf(t, "rate", 0.1, 0.003, 3e38), oneOf(t, "warm-up", 0, 2), oneOf(t, "patience", 0, 1)
			jobs[i] = mlptest.Trained(t, NewPlain(1), job)[0]
			jobs[i].Until = oneOf(t, "epochs", 3, 2)
		}
		checkVectorEqualsPlain(t, jobs...)
	})
}

func TestWhichRunsShareACore(t *testing.T) {
	forEachSet(t, func(t *testing.T, set *simd.Set) {
		for _, c := range []struct {
			name   string
			change func(*mlp.Job)
			shared bool
		}{
			{"like runs", func(*mlp.Job) {}, true},
			{"another trial", func(j *mlp.Job) { j.Trial = smallTrial(2) }, true},
			{"one that is to be alone", func(j *mlp.Job) { j.Alone = true }, false},
			{"another network", func(j *mlp.Job) { j.Hidden = []int{6} }, false},
			{"another activation", func(j *mlp.Job) { j.Activation = api.Tanh }, false},
			{"another loss", func(j *mlp.Job) { j.Loss = api.CrossEntropy }, false},
			{"class weights", func(j *mlp.Job) { j.ClassWeight = api.Balanced }, false},
			{"other rows", func(j *mlp.Job) { j.Trial = mlp.SyntheticTrial(3, 2, mlp.Parts{Train: 9}, 1) }, false},
			{"a batch", func(j *mlp.Job) { j.Batch = 2 }, false},
			{"momentum", func(j *mlp.Job) { j.Momentum = 0.5 }, false},
		} {
			jobs := onlineJobs(smallTrial(1), 2, 2)
			c.change(jobs[1])
			if err := newTrainer(1, set).Advance(t.Context(), jobs, mlp.Unobserved{}); err != nil {
				t.Fatal(err)
			}
			if got := sharedCores(jobs); got[0] != c.shared || got[1] != c.shared {
				t.Errorf("with %s, they shared a core: %v", c.name, got)
			}
		}
		if wide := mlptest.Job(smallTrial(1), []int{100, 100}, 1, 0.1, 1); runsPerCore(set, wide.Run) != 1 {
			t.Error("a network that is too large for the cache would share a core")
		}
	})
}

func TestNoRunsShareACoreWhileAnotherIsFree(t *testing.T) {
	forEachSet(t, func(t *testing.T, set *simd.Set) {
		if shared := sharedCores(mlptest.Trained(t, newTrainer(3, set), onlineJobs(smallTrial(1), 3, 2)...)); slices.Contains(shared, true) {
			t.Errorf("three runs on three cores shared them: %v", shared)
		}
	})
}

// Two long runs start on one core, and a short one on the other.
func TestACoreThatComesFreeTakesOverASharedRun(t *testing.T) {
	forEachSet(t, func(t *testing.T, set *simd.Set) {
		jobs := onlineJobs(smallTrial(1), 3, 1<<30)
		jobs[2].Until = 1
		// The observer holds each long run up. Only from another core can the other one arrive meanwhile.
		var first sync.Mutex
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		apart := &listener{onAdvanced: func(job *mlp.Job) {
			if job == jobs[2] {
				return
			}
			if !first.TryLock() {
				cancel()
				return
			}
			defer first.Unlock()
			time.Sleep(time.Millisecond)
		}}
		if err := newTrainer(2, set).Advance(ctx, jobs, apart); !errors.Is(err, context.Canceled) {
			t.Fatalf("the two long runs never trained at the same time: %v", err)
		}
		for _, job := range jobs {
			job.Until = job.Epoch()
			mlptest.Same(t, mlptest.Trained(t, NewPlain(1), &mlp.Job{Run: job.Run, Until: job.Until}), []*mlp.Job{job})
		}
	})
}

func TestRunsOfOneTrialArePutTogether(t *testing.T) {
	forEachSet(t, func(t *testing.T, set *simd.Set) {
		a, b := onlineJobs(smallTrial(1), 2, 1), onlineJobs(smallTrial(2), 2, 1)
		core := newQueue(set, []*mlp.Job{a[0], b[0], a[1], b[1]}).take(nil, 2)
		if len(core) != 2 || core[0].Job != a[0] || core[1].Job != a[1] {
			t.Errorf("the first core got %v", core)
		}
	})
}

func TestCancellingRunsInTurnsLeavesTheEndOfAnEpoch(t *testing.T) {
	forEachSet(t, func(t *testing.T, set *simd.Set) {
		cpu := newTrainer(1, set)
		want := mlptest.Trained(t, NewPlain(1), onlineJobs(smallTrial(1), 2, 2)...)
		for answers, err := 0, context.Canceled; err != nil; answers++ {
			jobs := onlineJobs(want[0].Trial, 2, 2)
			ctx, core := &impatient{t.Context(), answers}, []*training{{Job: jobs[0]}, {Job: jobs[1]}}
			for err = nil; err == nil && !jobs[0].Finished(); {
				err = cpu.advance(ctx, core, 1, mlp.Unobserved{})
			}
			mlptest.Same(t, want, mlptest.Trained(t, cpu, jobs...))
		}
	})
}
