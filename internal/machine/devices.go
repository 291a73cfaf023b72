package machine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/schedule"
	"github.com/gradsweep/gradsweep/kernels"
)

// ErrNoGPU is wrapped by the error that says that OpenCL works, but has no GPU.
var ErrNoGPU = errors.New("no GPU")

// CheckForGPU says what to install, unless one of the devices is a GPU.
func CheckForGPU(devices []cl.Device) error {
	var others []string
	for _, d := range devices {
		if d.Type == cl.GPU {
			return nil
		}
		others = append(others, d.Name)
	}
	offered := "no device"
	if len(others) > 0 {
		offered = "only " + strings.Join(others, ", ")
	}
	return fmt.Errorf("%w: OpenCL offers %s; if this machine has a GPU, install its vendor's OpenCL driver (Mesa's may need RUSTICL_ENABLE), "+
		"or set OCL_ICD_VENDORS to a folder whose .icd file names that driver", ErrNoGPU, offered)
}

// OpenNamed opens the devices that the user named. inexact is told if one turns out not to give the CPU's bits.
// The caller must close them.
func (m Machine) OpenNamed(options kernels.Options, inexact func(w *schedule.Worker, reason string)) (workers []*schedule.Worker, err error) {
	devices, err := m.Drivers.List()
	if err != nil {
		return nil, err
	}
	indices, err := m.Named(devices)
	if err != nil {
		return nil, err
	}
	for _, index := range indices {
		w := workerFor(devices, index)
		options.Warn = func(reason string) { inexact(w, reason) }
		opened, err := m.Drivers.Open(devices[index], options)
		if err != nil {
			Close(workers)
			return nil, fmt.Errorf("%w\nuse --device cpu or --device auto to carry on without it", &schedule.Fault{Worker: label(w), Err: err})
		}
		w.Device, workers = opened, append(workers, w)
	}
	return workers, nil
}

// Close closes devices.
func Close(workers []*schedule.Worker) {
	for _, w := range workers {
		w.Close()
	}
}

func workerFor(devices []cl.Device, index int) *schedule.Worker {
	d := devices[index]
	return &schedule.Worker{Name: d.Name, Index: index, GPU: d.Type == cl.GPU && d.Platform != "Oclgrind"} // a simulator calls itself a GPU
}

func label(w *schedule.Worker) string { return fmt.Sprintf("device %d (%s)", w.Index, w.Name) }

// Named returns the indices of the devices that the machine's Device stands for.
func (m Machine) Named(devices []cl.Device) (indices []int, err error) {
	switch {
	case m.Device == GPU, len(devices) == 0:
		for i, d := range devices {
			if d.Type == cl.GPU && !slices.ContainsFunc(indices, func(j int) bool { return d.SameCard(devices[j]) }) {
				indices = append(indices, i)
			}
		}
		return indices, CheckForGPU(devices)
	case m.Device == OpenCL:
		return []int{slices.Index(devices, slices.MaxFunc(devices, gpuThenLargest))}, nil
	}
	indices, err = m.indices()
	if i := slices.IndexFunc(indices, func(index int) bool { return index >= len(devices) }); i >= 0 {
		return nil, badinput.New("there is no device %d: `gradsweep devices` lists them, from 0 to %d", indices[i], len(devices)-1)
	}
	return indices, err
}

func gpuThenLargest(a, b cl.Device) int {
	if (a.Type == cl.GPU) != (b.Type == cl.GPU) {
		if a.Type == cl.GPU {
			return 1
		}
		return -1
	}
	return cmp.Compare(a.ComputeUnits*max(1, a.ClockMHz), b.ComputeUnits*max(1, b.ClockMHz))
}

// OpenExactGPUs opens each card that gives the CPU's bits, once, and says why it left any other out.
func (m Machine) OpenExactGPUs(ctx context.Context, options kernels.Options) (workers []*schedule.Worker, notices []string) {
	devices, err := m.Drivers.List()
	if err = cmp.Or(err, CheckForGPU(devices)); err != nil {
		return nil, []string{"training on the cores alone: " + err.Error()}
	}
	options.ExactOnly = true
	for i, d := range devices {
		if d.Type != cl.GPU || slices.ContainsFunc(workers, func(w *schedule.Worker) bool { return d.SameCard(devices[w.Index]) }) {
			continue
		}
		w, reason := workerFor(devices, i), ""
		opened, err := m.Drivers.Open(d, options)
		if err == nil {
			w.Device = opened
			reason, err = opened.Exact(ctx)
		}
		switch {
		case err != nil:
			notices = append(notices, fmt.Sprintf("%v\ncarrying on without it", &schedule.Fault{Worker: label(w), Err: err}))
		case reason != "":
			notices = append(notices, fmt.Sprintf("leaving out %s, which does not give the CPU's bits (%s); --device %d uses it all the same", label(w), reason, i))
		default:
			workers = append(workers, w)
			continue
		}
		w.Close()
	}
	return workers, notices
}
