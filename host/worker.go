package host

import (
	"context"
	"fmt"
	"time"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/kernels"
)

// drivers is all that the host asks of OpenCL.
type drivers interface {
	list() ([]cl.Device, error)
	open(cl.Device, kernels.Options) (deviceTrainer, error)
}

type deviceTrainer interface {
	mlp.Trainer
	Prepare(ctx context.Context, jobs []*mlp.Job) error
	Close() error
}

type openCL struct{}

func (openCL) list() ([]cl.Device, error) { return cl.Devices() }

func (openCL) open(d cl.Device, o kernels.Options) (deviceTrainer, error) { return kernels.New(d, o) }

// worker is a trainer with a name.
type worker struct {
	name    string // as runs report it
	trainer mlp.Trainer
	// For an OpenCL device only.
	device cl.Device
	index  int
	opened deviceTrainer
}

// String tells apart devices of one name.
func (w *worker) String() string {
	if w.onDevice() {
		return fmt.Sprintf("device %d (%s)", w.index, w.name)
	}
	return w.name
}

func (w *worker) onDevice() bool { return w.device != cl.Device{} }

// isGPU does not take a simulator's word for it.
func (w *worker) isGPU() bool { return w.device.Type == cl.GPU && w.device.Platform != "Oclgrind" }

func (m Machine) cpuWorker() *worker { return &worker{name: cpuDevice, trainer: cpuref.New(m.Threads)} }

func (m Machine) plainWorker() *worker {
	return &worker{name: plainDevice, trainer: cpuref.NewPlain(m.Threads)}
}

// prepare opens a worker's device if need be, and builds and tests the kernels for some jobs.
func (m Machine) prepare(ctx context.Context, w *worker, jobs []*mlp.Job, refresh time.Duration) error {
	if !w.onDevice() {
		return nil
	}
	if w.opened == nil {
		opened, err := m.drivers.open(w.device, kernels.Options{
			Reference: cpuref.New(1),
			Refresh:   refresh,
			Warn: func(reason string) {
				m.say("warning: %s does not give the CPU's bits (%s), so its results are marked inexact; use --device cpu for exact ones", w.name, reason)
			},
		})
		if err != nil {
			return err
		}
		w.opened, w.trainer = opened, opened
	}
	return w.opened.Prepare(ctx, jobs)
}

// close lets go of a device. Its results are in hand by then, so a failure changes nothing.
func (w *worker) close() {
	if w.opened != nil {
		_ = w.opened.Close()
		w.opened = nil
	}
}
