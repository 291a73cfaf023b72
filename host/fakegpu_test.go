package host

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/internal/machine"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/kernels"
)

// fakeGPU is a made-up device that trains on the CPU, with whatever faults a test gives it.
type fakeGPU struct {
	name                     string
	notGPU                   bool
	openError, buildError    error
	afterEpoch               func(job *mlp.Job) error
	epochs, opened, released int
	// card is the same for two listings of one card, and inexact is what its probes find.
	card, inexact string
	mostLayers    int
	remembered    []mlp.Trainer
	// An epoch of a pack takes pause, and pauseForEach more for each of its runs.
	pause, pauseForEach time.Duration
	options             kernels.Options
}

type fakeDrivers struct {
	gpus      []*fakeGPU
	listError error
	listed    int
	interrupt context.CancelCauseFunc
	// corePause is how long an epoch takes on a core.
	corePause time.Duration
}

var errInterrupt = errors.New("interrupted by the test")

func (d *fakeDrivers) on(m Machine) Machine {
	m.FakeDrivers = d
	return m
}

func machineWith(device string, gpus ...*fakeGPU) Machine {
	return (&fakeDrivers{gpus: gpus}).on(Machine{Device: device, Threads: 2})
}

// pacedMachine has slow cores and quick GPUs, so that auto wants the GPUs even for iris. It needs synctest's clock.
func pacedMachine(device string, gpus ...*fakeGPU) Machine {
	for _, g := range gpus {
		g.pause = 20 * time.Millisecond
	}
	return (&fakeDrivers{gpus: gpus, corePause: 200 * time.Millisecond}).on(Machine{Device: device, Threads: 2})
}

type pacedCores struct {
	mlp.Trainer
	pause time.Duration
}

type pausingObserver struct {
	mlp.Observer
	pause time.Duration
}

func (c pacedCores) Advance(ctx context.Context, jobs []*mlp.Job, observer mlp.Observer) error {
	return c.Trainer.Advance(ctx, jobs, pausingObserver{observer, c.pause})
}

func (o pausingObserver) Advanced(job *mlp.Job, epochs int) {
	time.Sleep(o.pause)
	job.Took += o.pause
	o.Observer.Advanced(job, epochs)
}

func (d *fakeDrivers) Cores(threads int) mlp.Trainer {
	return pacedCores{cpuref.New(threads), d.corePause}
}

// interruptedAt returns a machine that interrupts its sweep when a run first gets to an epoch.
func interruptedAt(epoch int) Machine {
	fakes := &fakeDrivers{}
	fakes.gpus = []*fakeGPU{{name: "Fake", afterEpoch: func(job *mlp.Job) error {
		if job.Epoch() == epoch {
			fakes.interrupt(errInterrupt)
		}
		return nil
	}}}
	return fakes.on(Machine{Device: gpuDevice})
}

func (d *fakeDrivers) interruptible(ctx context.Context) context.Context {
	ctx, d.interrupt = context.WithCancelCause(ctx)
	return ctx
}

func (d *fakeDrivers) List() (devices []cl.Device, err error) {
	d.listed++
	for i, g := range d.gpus {
		device := cl.Device{Index: i, Name: g.name, Type: cl.GPU, ComputeUnits: 100, ClockMHz: 1500, Platform: g.name, PCIAddress: cmp.Or(g.card, g.name)}
		if g.notGPU {
			device.Type, device.ComputeUnits = cl.CPU, 1000
		}
		devices = append(devices, device)
	}
	return devices, d.listError
}

func (d *fakeDrivers) Open(device cl.Device, options kernels.Options) (machine.Device, error) {
	g := d.gpus[slices.IndexFunc(d.gpus, func(g *fakeGPU) bool { return g.name == device.Name })]
	if g.options = options; g.openError == nil {
		g.opened++
	}
	return g, g.openError
}

func (g *fakeGPU) PacksAtOnce() int                               { return 1 }
func (g *fakeGPU) Exact(context.Context) (string, error)          { return g.inexact, nil }
func (g *fakeGPU) Variants() (remembered, tuned int)              { return len(g.remembered), 0 }
func (g *fakeGPU) RememberedSpeeds(mlp.Run) map[int]time.Duration { return nil }
func (g *fakeGPU) RememberedFor(mlp.Run) []mlp.Trainer            { return g.remembered }

func (g *fakeGPU) Suits(run mlp.Run) error {
	if g.mostLayers > 0 && len(run.Hidden) > g.mostLayers {
		return errors.New("too deep")
	}
	return nil
}

func (g *fakeGPU) Prepare(context.Context, []*mlp.Job) error {
	if g.inexact != "" {
		g.options.Warn(g.inexact)
	}
	return g.buildError
}

func (g *fakeGPU) Close() error {
	g.released++
	return nil
}

// Advance takes the jobs an epoch at a time, in step, as a pack goes.
func (g *fakeGPU) Advance(ctx context.Context, jobs []*mlp.Job, observer mlp.Observer) error {
	for jobs = slices.Clone(jobs); len(jobs) > 0; jobs = slices.DeleteFunc(jobs, (*mlp.Job).Finished) {
		time.Sleep(g.pause + time.Duration(len(jobs))*g.pauseForEach)
		for _, job := range jobs {
			next := &mlp.Job{Run: job.Run, State: job.Clone(), Until: job.Epoch() + 1}
			if err := cpuref.New(1).Advance(ctx, []*mlp.Job{next}, mlp.Unobserved{}); err != nil {
				return err
			}
			if g.afterEpoch != nil {
				if err := g.afterEpoch(next); err != nil {
					return err
				}
			}
			job.State = next.State
			g.epochs += min(1, job.Epoch())
			observer.Advanced(job, min(1, job.Epoch()))
			if job.Finished() {
				if err := observer.Finished(job); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// epochsTrained sweeps on a fake GPU, which tells how much training that took.
func epochsTrained(sweep func(Machine)) int {
	gpu := &fakeGPU{name: "Fake"}
	sweep(machineWith(gpuDevice, gpu))
	return gpu.epochs
}
