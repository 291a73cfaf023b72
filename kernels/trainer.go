package kernels

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Trainer trains on one OpenCL device. It is safe for concurrent use.
type Trainer struct {
	device  cl.Device
	context *cl.Context
	options Options

	quirks       quirks
	limits       limits
	room         room
	choosePlan   func(shape, int, limits) plan
	buildOptions string
	packsAtOnce  int

	background        *background
	memory, compilers *semaphore.Weighted
	turn              sync.Mutex
	probed            func() *task[probed]
	programs          once[*cl.Program]
	plans             once[prepared]
	selfTests         once[string]
	warned            sync.Once
}

// Some drivers print their warnings, which users can do nothing about, on standard error.
const buildOptions = "-cl-std=CL1.2 -w"

// packsOnAGPU lets small packs, which leave most of a GPU idle, share it.
const packsOnAGPU = 8

// ErrInexact is wrapped by the error of a trainer that [Options.ExactOnly] keeps from training.
var ErrInexact = errors.New("it does not give the CPU's bits")

// Options configure a Trainer.
type Options struct {
	// Reference is the CPU trainer against which every kernel is tested before it is used. It must be set.
	Reference mlp.Trainer
	// Warn is told why, once, if a kernel comes close but not equal. Its results are marked inexact.
	Warn func(reason string)
	// ExactOnly refuses such a kernel instead, with [ErrInexact].
	ExactOnly bool
	// Refresh is how often the state of unfinished jobs is fetched from the device.
	Refresh time.Duration
	// Cache is the folder of remembered plans, such as [DefaultCache]. If it is empty, nothing is remembered.
	Cache string
	// Fixed takes the first plan that passes its self-test. It neither tunes nor reads the cache.
	Fixed bool
}

// New opens a device. The caller must Close the trainer.
func New(device cl.Device, options Options) (*Trainer, error) {
	if options.Reference == nil {
		return nil, errors.New("kernels.Options has no Reference to test the kernels against: set it to cpuref.New(1)")
	}
	context, err := device.NewContext()
	if err != nil {
		return nil, err
	}
	t := &Trainer{
		device: device, context: context, options: options,
		quirks: quirksOf(device), limits: limitsOf(device), room: roomOf(device),
		choosePlan: choosePlan, buildOptions: buildOptions, packsAtOnce: 1, background: newBackground(),
	}
	t.memory, t.compilers = semaphore.NewWeighted(t.room.bytes), semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0)))
	t.probed = sync.OnceValue(func() *task[probed] { return start(t.background, t.probe) })
	if device.Type == cl.GPU && !t.quirks.oneAtATime {
		t.packsAtOnce = packsOnAGPU
	}
	return t, nil
}

// Close releases all that the trainer holds on its device. It does not wait
// for a compiler: if one is still running, the release follows when it ends.
func (t *Trainer) Close() error { return t.background.close(t.context.Release) }

// PacksAtOnce is how many concurrent calls of Advance are worth making.
func (t *Trainer) PacksAtOnce() int { return t.packsAtOnce }

// Every layer is written out for the compiler, whose work grows with the cube of their number.
const mostHiddenLayers = 24

// Suits says why the device cannot train a run, or returns nil. It builds nothing.
func (t *Trainer) Suits(run mlp.Run) error {
	if err := run.CheckAlgorithm(); err != nil {
		return err
	}
	if run.CPUOnly() {
		return fmt.Errorf("%s has no OpenCL kernels", run.Algorithm)
	}
	if len(run.Hidden) > mostHiddenLayers {
		return fmt.Errorf("the kernels take at most %d hidden layers, not %d", mostHiddenLayers, len(run.Hidden))
	}
	_, err := nextWave(t.choosePlan(shapeOf(run), 1, t.limits), []*mlp.Job{{Run: run}}, t.room)
	return err
}

// Prepare builds and tests kernels for the jobs, so that a later Advance of
// any number of runs of their shapes starts at once. Advance does so itself if need be.
// If the context ends, both return without waiting for the compiler.
func (t *Trainer) Prepare(ctx context.Context, jobs []*mlp.Job) error {
	return eachPack(ctx, jobs, runtime.GOMAXPROCS(0), func(ctx context.Context, pack []*mlp.Job) error {
		_, err := t.prepare(ctx, pack)
		return err
	})
}

// Advance trains each job until it is finished. Whatever it returns, every
// job's state is that of the end of an epoch, or of a run not begun.
func (t *Trainer) Advance(ctx context.Context, jobs []*mlp.Job, observer mlp.Observer) error {
	var unfinished []*mlp.Job
	for _, job := range jobs {
		if !job.Finished() {
			unfinished = append(unfinished, job)
		} else if err := observer.Finished(job); err != nil {
			return err
		}
	}
	return eachPack(ctx, unfinished, t.packsAtOnce, func(ctx context.Context, pack []*mlp.Job) error {
		return t.advancePack(ctx, pack, observer)
	})
}

func eachPack(ctx context.Context, jobs []*mlp.Job, atOnce int, do func(context.Context, []*mlp.Job) error) error {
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

// prepared is a pack's plan, built and tested.
type prepared struct {
	plan
	programs []builtProgram
	inexact  string // why its bits are not the CPU's
}

func (t *Trainer) prepare(ctx context.Context, pack []*mlp.Job) (prepared, error) {
	first, s, runs := pack[0].Run, shapeOf(pack[0].Run), len(pack)
	if err := t.Suits(first); err != nil {
		return prepared{}, err
	}
	p, err := t.plans.get(t.background, fmt.Sprint(s), func(ctx context.Context) (prepared, error) {
		p, programs, err := t.buildFor(ctx, s, runs)
		if err != nil {
			return prepared{}, err
		}
		var key strings.Builder
		for _, built := range programs {
			fmt.Fprintf(&key, "%p ", built.Program)
		}
		reason, err := t.selfTests.get(t.background, key.String(), func(ctx context.Context) (string, error) {
			return t.selfTest(ctx, p, programs, first.Setting)
		}).wait(ctx)
		return prepared{p, programs, reason}, err
	}).wait(ctx)
	if p.inexact != "" && t.options.ExactOnly {
		return p, fmt.Errorf("%w: %s", ErrInexact, p.inexact)
	}
	if p.inexact != "" && t.options.Warn != nil {
		t.warned.Do(func() { t.options.Warn(p.inexact) })
	}
	return p, err
}

// takeTurn keeps other goroutines off a driver that cannot serve several, until its result is called.
func (t *Trainer) takeTurn() (done func()) {
	if !t.quirks.oneAtATime {
		return func() {}
	}
	t.turn.Lock()
	return t.turn.Unlock
}

func (t *Trainer) advancePack(ctx context.Context, pack []*mlp.Job, observer mlp.Observer) error {
	p, err := t.prepare(ctx, pack)
	if err != nil {
		return err
	}
	for len(pack) > 0 {
		w, err := nextWave(p.plan, pack, t.room)
		if err != nil {
			return err
		}
		w.inexact, w.refresh = p.inexact != "", t.options.Refresh
		if err := t.onDevice(ctx, w, p.programs, func() error { return w.run(ctx, observer) }); err != nil {
			return err
		}
		pack = pack[len(w.jobs):]
	}
	return nil
}

// onDevice gives a wave its memory and kernels for the length of a call.
func (t *Trainer) onDevice(ctx context.Context, w *wave, programs []builtProgram, do func() error) error {
	bytes, _ := w.needs(t.room)
	if err := t.memory.Acquire(ctx, bytes); err != nil {
		return err
	}
	defer t.memory.Release(bytes)
	defer t.takeTurn()()
	err := w.open(t.context, programs)
	if err == nil {
		err = do()
	}
	return errors.Join(err, w.release())
}
