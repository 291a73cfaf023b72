package kernels

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// heldReference stops a self-test until it is let go, as a slow compiler would.
type heldReference struct {
	entered func()
	letGo   chan struct{}
}

func (h heldReference) Advance(_ context.Context, jobs []*mlp.Job, observer mlp.Observer) error {
	h.entered()
	<-h.letGo
	return vector.Advance(context.Background(), jobs, observer)
}

// These tests would hang, not fail, if a call waited for the build.
func TestACancelledBuildIsLeftBehind(t *testing.T) {
	t.Parallel()
	for _, closed := range []bool{false, true} {
		device, jobs := open(t), mixedJobs(1)[:1]
		ctx, cancel := context.WithCancel(t.Context())
		held := heldReference{cancel, make(chan struct{})}
		device.options.Reference = held
		if err := device.Advance(ctx, jobs, mlp.Unobserved{}); !errors.Is(err, context.Canceled) || jobs[0].Epoch() >= 0 {
			t.Fatalf("the run is at epoch %d, and the error is %v", jobs[0].Epoch(), err)
		}
		if !closed {
			close(held.letGo)
			mlptest.Same(t, mlptest.Trained(t, vector, jobs...), mlptest.Trained(t, device, jobs...))
			continue
		}
		released := make(chan struct{})
		if err := device.background.close(func() error { close(released); return device.context.Release() }); err != nil {
			t.Fatal(err)
		}
		if queue, err := device.context.NewQueue(); err != nil || queue.Release() != nil {
			t.Errorf("the context was released under a running build: %v", err)
		}
		close(held.letGo)
		<-released
		if err := device.Advance(t.Context(), mixedJobs(0), mlp.Unobserved{}); err == nil {
			t.Error("a closed trainer trained")
		}
	}
}

// cancelsOnce is an observer that cancels when it first hears of a job.
type cancelsOnce struct {
	mlp.Unobserved
	cancel func()
}

func (c cancelsOnce) Advanced(*mlp.Job, int) { c.cancel() }

func TestRunsCanBeTakenBackAndGivenAgain(t *testing.T) {
	t.Parallel()
	device, jobs := open(t), mixedJobs(0)
	want := mlptest.Trained(t, vector, jobs...)
	if err := device.Prepare(t.Context(), jobs[:1]); err != nil {
		t.Fatal(err)
	}
	device.options.Reference = nil // a new self-test would panic
	var group sync.WaitGroup
	for _, share := range [][]*mlp.Job{jobs[:1], jobs[1:]} {
		group.Go(func() {
			for calls := 1; ; calls++ {
				ctx, cancel := context.WithCancel(t.Context())
				err := device.Advance(ctx, share, cancelsOnce{cancel: cancel})
				if cancel(); !errors.Is(err, context.Canceled) {
					if err != nil || calls < 3 {
						t.Errorf("call %d ended with %v", calls, err)
					}
					return
				}
			}
		})
	}
	group.Wait()
	mlptest.Same(t, want, jobs)
}

func TestAStalledWaveIsAbandoned(t *testing.T) {
	t.Parallel()
	device, jobs := open(t), mixedJobs(0)[:1]
	want := mlptest.Trained(t, vector, jobs...)
	if err := device.Prepare(t.Context(), jobs); err != nil {
		t.Fatal(err)
	}
	kept := settledMemory(device)
	// Another's turn at the driver stands in for its compiler.
	device.quirks.oneAtATime, device.quirks.compilesAtLaunch = true, true
	endStall, endTurn := device.mayStall(), device.takeTurn()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for device.memory.tryTake(device.room.bytes - kept) { // until the wave has its memory
			device.memory.giveBack(device.room.bytes-kept, nil)
			runtime.Gosched()
		}
		cancel()
	}()
	if err := device.Advance(ctx, jobs, mlp.Unobserved{}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	endTurn()
	endStall()
	mlptest.Same(t, want, mlptest.Trained(t, device, jobs...))
}
