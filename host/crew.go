package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// crew is the cores and devices that a call trains on.
type crew struct {
	Machine
	cores   *worker
	devices []*worker
	// looked says that auto has asked OpenCL for its GPUs, and noGPU why it got none, until that has been said.
	looked bool
	noGPU  error
	// refresh is how stale the state of a run on a device may get.
	refresh time.Duration
	// trained is the wall time of training so far, without kernel builds.
	trained time.Duration
}

// hire finds the devices that the user named. Auto looks for its own only once there is work to repay it.
func (m Machine) hire(points []*point, refresh time.Duration) (*crew, error) {
	c := &crew{Machine: m, cores: m.cpuWorker(), refresh: refresh}
	if m.Device == plainDevice {
		c.cores = m.plainWorker()
	}
	if !m.namesOpenCL() {
		return c, nil
	}
	if i := slices.IndexFunc(points, func(p *point) bool { return p.CPUOnly() }); i >= 0 {
		return nil, badInput("%s runs only on the CPU, so it cannot go to --device %s: use --device auto, which places it there", points[i].Algorithm, m.Device)
	}
	var err error
	c.devices, err = c.openCLWorkers()
	return c, err
}

// wantsDevices reports whether some of the jobs may go to a device. The first time that they may, auto looks for GPUs.
func (c *crew) wantsDevices(jobs []*mlp.Job) bool {
	if c.Device != autoDevice {
		return c.namesOpenCL()
	}
	if !worthAGPU(jobs, c.Threads) {
		return false
	}
	if !c.looked {
		c.looked = true
		c.devices, c.noGPU = c.openCLWorkers()
	}
	return len(c.devices) > 0
}

// deviceNames names the devices that the jobs may go to.
func (c *crew) deviceNames(jobs []*mlp.Job) (names []string) {
	if c.wantsDevices(jobs) {
		for _, w := range c.devices {
			names = append(names, w.name)
		}
	}
	return names
}

func (c *crew) close() {
	for _, w := range c.devices {
		w.close()
	}
}

// listener hears of the jobs that a crew trains.
type listener interface {
	// advanced may read the job's state. A device's is new only now and then.
	advanced(w *worker, job *mlp.Job)
	finished(job *mlp.Job)
}

// deviceFault is a failure of one device, which others might make up for.
type deviceFault struct {
	worker *worker
	err    error
}

// Error keeps the start of a compiler's log, which may run to thousands of lines.
func (f *deviceFault) Error() string {
	const mostLines = 20
	lines := strings.Split(fmt.Sprintf("%s failed: %v", f.worker, f.err), "\n")
	if len(lines) > mostLines+1 {
		lines = append(lines[:mostLines], fmt.Sprintf("(and %d more lines)", len(lines)-mostLines))
	}
	return strings.Join(lines, "\n")
}

func (f *deviceFault) Unwrap() error { return f.err }

// train takes the jobs to their ends. If auto loses a device, the rest of the
// crew carries on from the last state that it gave back.
func (c *crew) train(ctx context.Context, jobs []*mlp.Job, l listener) error {
	meter := startMeter(c.Progress, len(jobs))
	defer meter.stop()
	for {
		jobs = slices.DeleteFunc(slices.Clone(jobs), (*mlp.Job).Finished)
		if len(jobs) == 0 {
			return nil
		}
		shifts, err := c.place(ctx, longestFirst(jobs))
		if err == nil {
			err = c.work(ctx, shifts, meter, l)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		fault, faulted := errors.AsType[*deviceFault](err)
		if !faulted {
			return err
		}
		if c.Device != autoDevice {
			return fmt.Errorf("%w\nuse --device cpu or --device auto to carry on without it", fault)
		}
		c.say("%v\ncarrying on without it, from the last good state", fault)
		fault.worker.close()
		c.devices = slices.DeleteFunc(c.devices, func(w *worker) bool { return w == fault.worker })
	}
}
