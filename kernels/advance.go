package kernels

import (
	"context"
	"errors"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Prepare builds and tests kernels for the jobs, so that a later Advance of
// any number of runs of their shapes starts at once. Advance does so itself if need be.
// If the context ends, both return without waiting for the compiler.
func (t *Trainer) Prepare(ctx context.Context, jobs []*mlp.Job) error {
	return t.eachPack(ctx, jobs, runtime.GOMAXPROCS(0), func(ctx context.Context, pack []*mlp.Job) error {
		_, err := t.planFor(ctx, t.tunerFor(pack[0].Run), len(pack), false)
		return err
	})
}

// Advance trains each job until it is finished. Whatever it returns, every
// job's state is that of the end of an epoch, or of a run not begun.
func (t *Trainer) Advance(ctx context.Context, jobs []*mlp.Job, observer mlp.Observer) error {
	return t.advance(ctx, jobs, observer, t.tunerFor)
}

func (t *Trainer) advance(ctx context.Context, jobs []*mlp.Job, observer mlp.Observer, tunerFor func(mlp.Run) *tuner) error {
	var unfinished []*mlp.Job
	for _, job := range jobs {
		if !job.Finished() {
			unfinished = append(unfinished, job)
		} else if err := observer.Finished(job); err != nil {
			return err
		}
	}
	return t.eachPack(ctx, unfinished, t.packsAtOnce, func(ctx context.Context, pack []*mlp.Job) error {
		for tuner := tunerFor(pack[0].Run); len(pack) > 0; {
			taken, err := t.advanceWave(ctx, pack, observer, tuner)
			if err != nil {
				return err
			}
			pack = pack[taken:]
		}
		return nil
	})
}

// eachPack first makes sure that the device suits every job.
func (t *Trainer) eachPack(ctx context.Context, jobs []*mlp.Job, atOnce int, do func(context.Context, []*mlp.Job) error) error {
	for _, job := range jobs {
		if err := t.Suits(job.Run); err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, pack := range packs(jobs) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return do(ctx, pack)
		})
	}
	return group.Wait()
}

func (t *Trainer) tunerFor(run mlp.Run) *tuner {
	b := t.builderFor(run)
	// Oclgrind simulates, so its timings mean nothing.
	found, _ := t.tuners.LoadOrStore(b.shape.key(), newTuner(b, t.options.Fixed || t.quirks.oneAtATime))
	return found.(*tuner)
}

// planFor waits for a plan, and warns of it or refuses it if it is inexact.
func (t *Trainer) planFor(ctx context.Context, tuner *tuner, runs int, mayBorrow bool) (*builtPlan, error) {
	p, err := tuner.prepare(ctx, runs, mayBorrow)
	if err != nil {
		return nil, err
	}
	if err := t.refuseInexact(p.inexact); err != nil {
		return nil, err
	}
	if p.inexact != "" && t.options.Warn != nil {
		t.warned.Do(func() { t.options.Warn(p.inexact) })
	}
	return p, nil
}

// advanceWave trains as many of the pack's first jobs as the device has room for, and returns how many that is.
func (t *Trainer) advanceWave(ctx context.Context, pack []*mlp.Job, observer mlp.Observer, tuner *tuner) (taken int, err error) {
	p, err := t.planFor(ctx, tuner, len(pack), true)
	if err != nil {
		return 0, err
	}
	w, err := nextWave(shapeOf(pack[0].Run), p.scratch(), pack, t.room)
	if err != nil {
		return 0, err
	}
	h := &handover{jobs: pack, observer: observer}
	defer h.cut()
	loop := &epochLoop{wave: w, handover: h, tuner: tuner, waitingEpochs: epochsLeft(pack[w.runCount:])}
	running := start(t.background, func(context.Context) (int, error) {
		return w.runCount, t.onDevice(ctx, w, p, func() error { return loop.run(ctx) })
	})
	select {
	case <-running.done:
	case <-ctx.Done():
	}
	// A cancelled wave ends its burst and hands its state over, unless a compiler holds up its launches.
	for {
		select {
		case <-running.done:
			return running.value, running.err
		case <-time.After(2 * burstTime):
			if t.stalling.Load() > 0 {
				return 0, ctx.Err()
			}
		}
	}
}

// onDevice gives a wave its memory and its first kernels for the length of a call.
func (t *Trainer) onDevice(ctx context.Context, w *wave, p *builtPlan, do func() error) error {
	bytes, _ := w.needs(t.room)
	if err := t.memory.Acquire(ctx, bytes); err != nil {
		return err
	}
	defer t.memory.Release(bytes)
	defer t.takeTurn()()
	err := w.open(t)
	if err == nil && w.use(p) {
		err = do()
	} else if err == nil {
		err = w.err
	}
	return errors.Join(err, w.release())
}

// takeTurn keeps other goroutines off a driver that cannot serve several, until its result is called.
func (t *Trainer) takeTurn() (done func()) {
	if !t.quirks.oneAtATime {
		return func() {}
	}
	t.turn.Lock()
	return t.turn.Unlock
}

// mayStall says that kernels are about to be launched for the first time, which on some drivers holds up all others.
func (t *Trainer) mayStall() (done func()) {
	if !t.quirks.compilesAtLaunch {
		return func() {}
	}
	t.stalling.Add(1)
	return func() { t.stalling.Add(-1) }
}

// refresh is how often the state of an unfinished job is fetched. Where a compiler can stall a wave,
// an interrupt abandons the wave, so its state is fetched often and little training is lost.
func (t *Trainer) refresh() time.Duration {
	if t.quirks.compilesAtLaunch {
		return min(t.options.Refresh, 2*burstTime)
	}
	return t.options.Refresh
}
