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
	// lanes is how many packs run at once, and builders how many programs compile.
	lanes, builders int

	memory    *semaphore.Weighted
	programs  once[*cl.Program]
	selfTests once[string]
	warned    sync.Once
}

// Some drivers print their warnings, which users can do nothing about, on standard error.
const buildOptions = "-cl-std=CL1.2 -w"

// gpuLanes lets small packs, which leave most of a GPU idle, share it.
const gpuLanes = 8

// Options configure a Trainer.
type Options struct {
	// Reference is the CPU trainer against which every kernel is tested before it is used.
	Reference mlp.Trainer
	// Warn is told why, once, if a kernel comes close but not equal. Its results are marked inexact.
	Warn func(reason string)
	// Refresh is how often the state of unfinished jobs is fetched from the device.
	Refresh time.Duration
}

// New opens a device. The caller must Close the trainer.
func New(device cl.Device, options Options) (*Trainer, error) {
	context, err := device.NewContext()
	if err != nil {
		return nil, err
	}
	t := &Trainer{
		device: device, context: context, options: options,
		quirks: quirksOf(device), limits: limitsOf(device), room: roomOf(device),
		choosePlan: choosePlan, buildOptions: buildOptions, lanes: 1, builders: 1,
	}
	t.memory = semaphore.NewWeighted(t.room.bytes)
	if !t.quirks.oneAtATime {
		t.builders = runtime.GOMAXPROCS(0)
		if device.Type == cl.GPU {
			t.lanes = gpuLanes
		}
	}
	return t, nil
}

// Close releases all that the trainer holds on its device.
func (t *Trainer) Close() error { return t.context.Release() }

// Prepare builds and tests the kernels that Advance will need for the jobs, so
// that a caller can time the training alone. Advance does so itself if need be.
func (t *Trainer) Prepare(ctx context.Context, jobs []*mlp.Job) error {
	return eachPack(ctx, jobs, t.builders, func(ctx context.Context, pack []*mlp.Job) error {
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
	return eachPack(ctx, unfinished, t.lanes, func(ctx context.Context, pack []*mlp.Job) error {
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

// Every layer is written out for the compiler, whose work grows with the cube of their number.
const mostHiddenLayers = 24

// prepared is a pack's plan, built and tested.
type prepared struct {
	plan
	programs []builtProgram
	inexact  bool
}

func (t *Trainer) prepare(ctx context.Context, pack []*mlp.Job) (prepared, error) {
	first := pack[0]
	if first.CPUOnly() {
		return prepared{}, fmt.Errorf("%s has no OpenCL kernels", first.Algorithm)
	}
	if len(first.Hidden) > mostHiddenLayers {
		return prepared{}, fmt.Errorf("the kernels take at most %d hidden layers, not %d", mostHiddenLayers, len(first.Hidden))
	}
	p, programs, err := t.buildFor(shapeOf(first.Run), len(pack))
	if err != nil {
		return prepared{}, err
	}
	var key strings.Builder
	for _, built := range programs {
		fmt.Fprintf(&key, "%p ", built.Program)
	}
	reason, err := t.selfTests.get(key.String(), func() (string, error) { return t.selfTest(ctx, p, programs, first.Setting) })
	if reason != "" {
		t.warned.Do(func() { t.options.Warn(reason) })
	}
	return prepared{p, programs, reason != ""}, err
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
		w.inexact, w.refresh = p.inexact, t.options.Refresh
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
	err := w.open(t.context, programs)
	if err == nil {
		err = do()
	}
	return errors.Join(err, w.release())
}
