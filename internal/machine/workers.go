package machine

import (
	"context"
	"fmt"
	"time"

	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/schedule"
	"github.com/gradsweep/gradsweep/kernels"
)

// Workers is a scheduler over all that the machine may use.
type Workers struct {
	*schedule.Scheduler
	// Named are the devices that the user named.
	Named []*schedule.Worker
}

// Start returns the machine's workers, which the caller must Close. A device hands
// over the states of its unfinished runs at the interval refresh.
func (m Machine) Start(ctx context.Context, refresh time.Duration) (_ *Workers, err error) {
	options, onDevices := schedule.Options{Notice: m.Notice, Progress: m.Progress}, kernels.Options{Refresh: refresh, Threads: m.Threads}
	switch m.Device {
	case Plain:
		options.Cores = m.PlainCores()
	case Auto:
		options.Find = func(ctx context.Context) ([]*schedule.Worker, []string) { return m.OpenExactGPUs(ctx, onDevices) }
		fallthrough
	case CPU:
		options.Cores = m.Cores()
	default:
		options.Devices, err = m.OpenNamed(ctx, onDevices, func(w *schedule.Worker, reason string) {
			m.Say("warning: %s does not give the CPU's bits (%s), so its results are marked inexact; use --device cpu for exact ones", w.Name, reason)
		})
		if err != nil {
			return nil, err
		}
	}
	return &Workers{schedule.New(options), options.Devices}, nil
}

// Close closes all the devices.
func (w *Workers) Close() {
	w.Scheduler.Close()
	Close(w.Named)
}

// CheckAlgorithm refuses an algorithm that the named devices have no kernels for.
func (m Machine) CheckAlgorithm(s mlp.Setting) error {
	if m.NamesDevices() && s.CPUOnly() {
		return badinput.New("%s runs only on the CPU, so it cannot go to --device %s: use --device auto, which places it there", s.Algorithm, m.Device)
	}
	return nil
}

// CheckSuited fails if devices were named and none of them can train a run.
func CheckSuited(named []*schedule.Worker, run mlp.Run) (err error) {
	for _, w := range named {
		if err = w.Device.Suits(run); err == nil {
			return nil
		}
		err = fmt.Errorf("%v cannot train %v: %w; use --device auto, which leaves such runs to the cores", w, run.Setting, err)
	}
	return err
}

// Summary says what ran where, and with which kernel variants. It is empty if no run was finished.
func (w *Workers) Summary() string {
	summary := w.Scheduler.Summary()
	if summary == "" {
		return ""
	}
	var remembered, tuned int
	for _, worker := range w.Devices {
		r, t := worker.Device.(Device).Variants()
		remembered, tuned = remembered+r, tuned+t
	}
	if remembered > 0 {
		summary += "; used " + english.Count(remembered, "remembered variant")
	}
	if tuned > 0 {
		summary += "; tuned " + english.Count(tuned, "variant")
	}
	return "trained " + summary
}
