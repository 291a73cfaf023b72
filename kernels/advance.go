package kernels

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Prepare builds and tests kernels for the jobs, and uploads their rows if there is room, so that a later
// Advance of any number of runs of their shapes starts at once. Advance does so itself if need be.
// If the context ends, both return without waiting for the driver.
func (t *Trainer) Prepare(ctx context.Context, jobs []*mlp.Job) error {
	return t.eachPack(ctx, jobs, runtime.GOMAXPROCS(0), func(ctx context.Context, pack []*mlp.Job) error {
		first, err := nextWave(shapeOf(pack[0].Run), 0, pack, t.room)
		if err != nil {
			return err
		}
		rows := t.memory.preload(first.trials())
		if _, err = t.variantFor(ctx, t.tunerFor(pack[0].Run), len(pack), false); err == nil && rows != nil {
			_, err = rows.filled.wait(ctx)
		}
		return err
	})
}

// Advance trains each job until it is finished. Whatever it returns, every
// job's state is that of a scoring point, or of a run not begun.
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
	// A simulator's timings mean nothing.
	found, _ := t.tuners.LoadOrStore(b.shape.key(), newTuner(b, t.options.Fixed || t.quirks.simulator))
	return found.(*tuner)
}

// variantFor waits for a variant, and warns of it or refuses it if it is inexact.
func (t *Trainer) variantFor(ctx context.Context, tuner *tuner, runs int, mayBorrow bool) (*builtVariant, error) {
	p, err := tuner.prepare(ctx, runs, mayBorrow)
	if err != nil {
		return nil, err
	}
	if err := t.refuseInexact(p.inexact); err != nil {
		return nil, err
	}
	if p.inexact != "" && t.options.Warn != nil {
		t.warned[p.departure].Do(func() { t.options.Warn(p.inexact) })
	}
	return p, nil
}

// advanceWave trains as many of the pack's first jobs as the device has room for, and returns how many that is.
func (t *Trainer) advanceWave(ctx context.Context, pack []*mlp.Job, observer mlp.Observer, tuner *tuner) (taken int, err error) {
	p, err := t.variantFor(ctx, tuner, len(pack), true)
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
	late, stop := t.afterLastBurst(ctx)
	defer stop()
	return running.wait(late)
}

// mostHandoverTime is how long a cancelled wave may take to end its burst and hand its state over.
const mostHandoverTime = 3 * time.Second

// afterLastBurst returns a context that ends some time after ctx, when a cancelled wave is no longer
// worth waiting for: the device is slow or has hung, or a compiler holds up its launches.
func (t *Trainer) afterLastBurst(ctx context.Context) (late context.Context, stop func() bool) {
	late, cancel := context.WithCancel(context.Background())
	return late, context.AfterFunc(ctx, func() {
		defer cancel()
		for range mostHandoverTime / (2 * burstTime) {
			if time.Sleep(2 * burstTime); t.stalling.Load() > 0 {
				return
			}
		}
	})
}

// onDevice gives a wave its memory, its rows and its first kernels for the length of a call.
func (t *Trainer) onDevice(ctx context.Context, w *wave, p *builtVariant, do func() error) (err error) {
	bytes := w.ownBytes()
	if w.rows, err = t.memory.take(ctx, bytes, w.trials()); err != nil {
		return err
	}
	defer t.memory.giveBack(bytes, w.rows)
	if _, err := w.rows.filled.wait(ctx); err != nil {
		return err
	}
	w.trainer, w.layout, w.loaded = t, newLayout(w.shape), map[string]*loadedForm{}
	return t.connect(&w.connection, func() error {
		if w.allocate(); !w.use(p) {
			return w.err
		}
		return do()
	})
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
