package kernels

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// settledMemory waits for the rows that are being released, and returns the bytes in use.
func settledMemory(device *Trainer) int64 {
	for m := &device.memory; ; runtime.Gosched() {
		m.mutex.Lock()
		used, leaving := m.used, m.leaving
		if m.mutex.Unlock(); leaving == 0 {
			return used
		}
	}
}

// jobsOnOwnTrials returns jobs of one shape, each with other rows.
func jobsOnOwnTrials(n int) (jobs []*mlp.Job) {
	like := mixedJobs(100)[0]
	for i := range n {
		run := like.Run
		run.Trial = mlp.SyntheticTrial(like.Trial.Data.Inputs, like.Trial.Data.Classes, like.Trial.Parts, uint64(i+1))
		jobs = append(jobs, &mlp.Job{Run: run, Until: 2})
	}
	return jobs
}

// spoil changes a job's data on the host, so that its run goes wrong if its rows are uploaded again.
func spoil(job *mlp.Job) { clear(job.Trial.Data.Raw) }

func TestRowsStayOnTheDeviceForOtherPacks(t *testing.T) {
	t.Parallel()
	device, jobs := open(t), jobsOnOwnTrials(4)
	want := mlptest.Trained(t, vector, jobs...)
	if err := device.Prepare(t.Context(), jobs[:2]); err != nil {
		t.Fatal(err)
	}
	spoil(jobs[0])
	spoil(jobs[1])
	for _, pack := range []mlp.Span{{From: 1, To: 2}, {From: 1, To: 3}, {From: 0, To: 4}, {From: 2, To: 4}} {
		mlptest.Same(t, want[pack.From:pack.To], mlptest.Trained(t, device, jobs[pack.From:pack.To]...))
		spoil(jobs[pack.To-1])
	}
	if used, oneCopy := settledMemory(device), newRowSet([]*mlp.Trial{jobs[0].Trial}).bytes*4; used != oneCopy {
		t.Errorf("%d bytes are in use, and one copy of the rows takes %d", used, oneCopy)
	}
}

func TestTheLeastRecentRowsGoWhenMemoryIsShort(t *testing.T) {
	t.Parallel()
	device, jobs := open(t), jobsOnOwnTrials(3)
	m, trial := &device.memory, func(i int) []*mlp.Trial { return []*mlp.Trial{jobs[i].Trial} }
	one := newRowSet(trial(0)).bytes
	device.room.bytes = 2*one + 10
	use := func(bytes int64, trials []*mlp.Trial) {
		set, err := m.take(t.Context(), bytes, trials)
		if err == nil {
			_, err = set.filled.wait(t.Context())
		}
		if err != nil {
			t.Fatal(err)
		}
		m.giveBack(bytes, set)
	}
	wantKept := func(want ...bool) {
		t.Helper()
		settledMemory(device)
		if kept := []bool{m.find(trial(0)) != nil, m.find(trial(1)) != nil, m.find(trial(2)) != nil}; !slices.Equal(kept, want) {
			t.Errorf("the trials on the device are %v, want %v", kept, want)
		}
	}
	for _, i := range []int{0, 1, 0, 2} {
		use(10, trial(i))
	}
	wantKept(true, false, true)
	if m.preload(trial(1)) != nil {
		t.Error("rows that may never be used pushed others out")
	}
	use(10, slices.Concat(trial(0), trial(1)))
	use(one, trial(1)) // the set that has its rows is in its way
	wantKept(false, true, false)
}

func TestADeviceThatGivesNoAnswerIsGivenUp(t *testing.T) {
	t.Parallel()
	device := open(t)
	device.hungAfter, device.quirks.simulator = 45*time.Millisecond, false
	var c connection
	_ = device.connect(&c, func() error {
		c.call(func() error {
			<-device.background.ctx.Done()
			return nil
		})
		return nil
	})
	err := device.Advance(t.Context(), mixedJobs(0), mlp.Unobserved{})
	if err == nil || errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "it has hung") {
		t.Errorf("the error is %v", err)
	}
}
