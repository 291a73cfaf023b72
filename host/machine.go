package host

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/kernels"
)

// Machine says where to train, and who hears of it. The zero value chooses for itself, silently.
type Machine struct {
	// Device is "auto", "cpu", "plain", "gpu", "opencl", or indices from [Devices] such as "0,1".
	Device string
	// Threads is the most cores that train at a time. 0 means all.
	Threads int
	// Progress is called several times a second during training, and Notice with
	// each line that a person should see. Neither is called twice at the same time.
	Progress func(Progress)
	Notice   func(string)

	// drivers is nil but in tests.
	drivers drivers
}

// The values of Machine.Device that are no indices.
const (
	autoDevice   = "auto"
	cpuDevice    = "cpu"
	plainDevice  = "plain"
	gpuDevice    = "gpu"
	openCLDevice = "opencl"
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

// checked returns the machine with its defaults filled in, and callbacks that are safe to call from anywhere.
func (m Machine) checked(defaultDevice string) (Machine, error) {
	if err := checkRange("--threads", m.Threads, 0, mostOfAKind); err != nil {
		return m, err
	}
	if m.Threads == 0 {
		m.Threads = runtime.GOMAXPROCS(0)
	}
	if m.Device == "" || m.Device == autoDevice {
		m.Device = defaultDevice
	}
	if !slices.Contains([]string{autoDevice, cpuDevice, plainDevice, gpuDevice, openCLDevice}, m.Device) {
		if _, err := m.indices(); err != nil {
			return m, err
		}
	}
	if m.drivers == nil {
		m.drivers = openCL{}
	}
	var oneAtATime sync.Mutex
	m.Progress, m.Notice = serialised(&oneAtATime, m.Progress), serialised(&oneAtATime, m.Notice)
	return m, nil
}

func serialised[T any](mutex *sync.Mutex, callback func(T)) func(T) {
	return func(value T) {
		if callback != nil {
			mutex.Lock()
			defer mutex.Unlock()
			callback(value)
		}
	}
}

func (m Machine) say(format string, args ...any) { m.Notice(fmt.Sprintf(format, args...)) }

func (m Machine) indices() (indices []int, err error) {
	for word := range strings.SplitSeq(m.Device, ",") {
		index, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || index < 0 {
			return nil, badInput("--device cannot be %q: give auto, cpu, plain, gpu, opencl, or indices from `gradsweep devices`", m.Device)
		}
		if !slices.Contains(indices, index) {
			indices = append(indices, index)
		}
	}
	return indices, nil
}

// namesOpenCL reports whether the user asked for particular OpenCL devices.
func (m Machine) namesOpenCL() bool {
	return m.Device != autoDevice && m.Device != cpuDevice && m.Device != plainDevice
}

// worker is a trainer with a name.
type worker struct {
	name    string // as runs report it
	trainer mlp.Trainer
	// For an OpenCL device only.
	device cl.Device
	opened deviceTrainer
}

func (w *worker) onDevice() bool { return w.name != cpuDevice && w.name != plainDevice }

// isGPU does not take a simulator's word for it.
func (w *worker) isGPU() bool { return w.device.Type == cl.GPU && w.device.Platform != "Oclgrind" }

func (m Machine) cpuWorker() *worker { return &worker{name: cpuDevice, trainer: cpuref.New(m.Threads)} }

func (m Machine) plainWorker() *worker {
	return &worker{name: plainDevice, trainer: cpuref.NewPlain(m.Threads)}
}

func deviceWorker(d cl.Device) *worker { return &worker{name: d.Name, device: d} }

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
