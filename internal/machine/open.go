package machine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/memlimit"
	"github.com/gradsweep/gradsweep/internal/schedule"
	"github.com/gradsweep/gradsweep/kernels"
)

// callDriver stops waiting for a call that cannot be interrupted if the context ends, or if the driver seems to have hung.
func callDriver[T any](ctx context.Context, call func() (T, error)) (none T, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, kernels.HungAfter,
		fmt.Errorf("the OpenCL driver has hung: it gave no answer for %v", kernels.HungAfter))
	defer cancel()
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// List lists the OpenCL devices.
func (m Machine) List(ctx context.Context) ([]cl.Device, error) {
	return callDriver(ctx, m.drivers().List)
}

// OpenNamed opens the devices that the user named. inexact is told if one turns out not to give the CPU's bits.
// The caller must close them.
func (m Machine) OpenNamed(ctx context.Context, options kernels.Options, inexact func(w *schedule.Worker, reason string)) (workers []*schedule.Worker, err error) {
	devices, err := m.List(ctx)
	if err != nil {
		return nil, err
	}
	named, err := m.Named(devices)
	if err != nil {
		return nil, err
	}
	for _, d := range named {
		w := workerFor(d)
		own := options
		own.Warn = func(reason string) { inexact(w, reason) }
		opened, err := callDriver(ctx, func() (Device, error) { return m.drivers().Open(d, own) })
		if err != nil {
			if Close(workers); ctx.Err() != nil {
				return nil, err
			}
			return nil, fmt.Errorf("%w\nuse --device cpu or --device auto to carry on without it", &schedule.Fault{Worker: w.String(), Err: err})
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

func workerFor(d cl.Device) *schedule.Worker {
	return &schedule.Worker{Name: d.Name, Index: d.Index, GPU: d.Type == cl.GPU && !d.Simulated()}
}

// OpenExactGPUs opens each card that gives the CPU's bits, once, and says why it left any other out.
func (m Machine) OpenExactGPUs(ctx context.Context, options kernels.Options) (workers []*schedule.Worker, notices []string) {
	// A driver that runs out of memory ends the process.
	const driverBytes = 500e6
	if err := memlimit.Check(driverBytes, "an OpenCL driver", "allow more to use a GPU"); err != nil {
		return nil, []string{"training on the cores alone: " + err.Error()}
	}
	devices, err := m.drivers().List()
	if err = cmp.Or(err, CheckForGPU(devices)); err != nil {
		return nil, []string{"training on the cores alone: " + err.Error()}
	}
	options.ExactOnly = true
	for _, d := range gpus(devices) {
		if slices.ContainsFunc(workers, func(w *schedule.Worker) bool { return d.SameCard(devices[w.Index]) }) {
			continue
		}
		w, reason := workerFor(d), ""
		opened, err := m.drivers().Open(d, options)
		if err == nil {
			w.Device = opened
			reason, err = opened.Exact(ctx)
		}
		switch {
		case err != nil:
			notices = append(notices, fmt.Sprintf("%v\ncarrying on without it", &schedule.Fault{Worker: w.String(), Err: err}))
		case reason != "":
			notices = append(notices, fmt.Sprintf("leaving out %v, which does not give the CPU's bits (%s); --device %d uses it all the same", w, reason, d.Index))
		default:
			workers = append(workers, w)
			continue
		}
		w.Close()
	}
	return workers, notices
}
