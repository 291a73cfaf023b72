package cpuref

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// largeJob has enough work in its batches, and in its scoring, for several cores.
func largeJob(batch int) *mlp.Job {
	trial := mlp.SyntheticTrial(60, 5, mlp.Parts{Train: 5*mlp.Block + 7, Holdout: 1100, Test: 3}, 1)
	return mlptest.Job(trial, []int{128}, batch, 0.001, 1)
}

// Other tests hold one core to the plain trainer, which would be slow at this size.
func TestOneRunOnSeveralCoresEqualsItOnOne(t *testing.T) {
	forEachSet(t, func(t *testing.T, set *simd.Set) {
		for _, job := range []*mlp.Job{largeJob(0), largeJob(2*mlp.Block + 1)} {
			want := mlptest.Trained(t, newTrainer(1, set), job)
			for _, cores := range []int{2, 5} {
				mlptest.Same(t, want, mlptest.Trained(t, newTrainer(cores, set), job))
			}
		}
	})
}

// meeting is a context that holds up each core that asks it, and ends when two ask at once.
type meeting struct {
	context.Context
	cancel context.CancelFunc
	asking sync.Mutex
}

func (m *meeting) Err() error {
	if m.asking.TryLock() {
		defer m.asking.Unlock()
		time.Sleep(time.Millisecond)
	} else {
		m.cancel()
	}
	return m.Context.Err()
}

func TestSpareCoresWorkAtTheSameTime(t *testing.T) {
	forEachSet(t, func(t *testing.T, set *simd.Set) {
		for name, c := range map[string]struct {
			job  *mlp.Job
			from int
		}{"scoring": {largeJob(1), -1}, "blocks": {largeJob(0), 0}} {
			if c.from == 0 { // leave the scoring too little for two cores
				c.job.Trial.Parts.Holdout, c.job.Until = 1, 0
				c.job = mlptest.Trained(t, newTrainer(1, set), c.job)[0]
			}
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			var err error
			for together := (&meeting{Context: ctx, cancel: cancel}); err == nil; { // a core may wake too late for one try
				job := &mlp.Job{Run: c.job.Run, State: c.job.Clone(), Until: 1}
				err = newTrainer(2, set).advance(together, []*training{{Job: job}}, 2, mlp.Unobserved{})
				if err != nil && job.Epoch() != c.from {
					t.Errorf("%s: the cancelled epoch was recorded", name)
				}
			}
			if cancel(); !errors.Is(err, context.Canceled) {
				t.Errorf("%s: two cores never met: %v", name, err)
			}
		}
	})
}

// coreCounter is a learner that notes the cores that it is offered.
type coreCounter struct {
	scripted
	cores *int
}

func (c *coreCounter) UseCores(cores int) { *c.cores = cores }

func TestOnlyARunThatNeedNotBeAloneGetsTheSpareCores(t *testing.T) {
	for alone, want := range map[bool]int{false: 3, true: 1} {
		cores := 1
		cpu := trainer{3, nil, func(*simd.Set, mlp.Run, *mlp.State) learner {
			return &coreCounter{scripted{scores: []int32{0, 0}}, &cores}
		}}
		job := mlptest.Job(smallTrial(1), nil, 0, 0.1, 1)
		job.Alone = alone
		if err := cpu.Advance(t.Context(), []*mlp.Job{job}, mlp.Unobserved{}); err != nil || cores != want {
			t.Errorf("alone %t: it got %d cores, and the error %v", alone, cores, err)
		}
	}
}

// Two cores take turns here, an epoch each, so no clock is involved.
func TestTwoCoresEndFiveEqualRunsTogether(t *testing.T) {
	const epochs = 40
	var jobs, want []*mlp.Job
	for seed := range uint64(5) {
		jobs, want = append(jobs, mlptest.Job(smallTrial(seed), []int{5}, 7, 0.1, epochs)), append(want, mlptest.Job(smallTrial(seed), []int{5}, 7, 0.1, epochs))
	}
	s := &scheduler{trainer: newTrainer(2, chosenSet().Set), observer: mlp.Unobserved{}, queue: newQueue(chosenSet().Set, jobs)}
	cores, turns := [][]*training{s.queue.take(nil, 1), s.queue.take(nil, 1)}, 0
	for ; len(cores[0])+len(cores[1]) > 0; turns++ {
		for i, core := range cores {
			if len(core) == 0 {
				continue
			}
			var err error
			if cores[i], err = s.takeStep(t.Context(), core, 1); err != nil {
				t.Fatal(err)
			}
		}
	}
	if least := mlp.CeilDiv(5*(epochs+1), 2); turns > least+1 {
		t.Errorf("they took %d turns, and need %d", turns, least)
	}
	mlptest.Same(t, mlptest.Trained(t, NewPlain(1), want...), jobs)
}
