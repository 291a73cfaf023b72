package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// crew is the cores and devices that a call trains on.
type crew struct {
	Machine
	cores   *worker
	devices []*worker
	// looked says that auto has asked OpenCL for its GPUs.
	looked bool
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
	return c, c.findDevices()
}

func (c *crew) findDevices() error {
	devices, err := c.openCLDevices()
	for _, d := range devices {
		c.devices = append(c.devices, deviceWorker(d))
	}
	return err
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

func (f *deviceFault) Error() string { return fmt.Sprintf("%s failed: %v", f.worker.name, f.err) }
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

// shift is one worker's share of the jobs.
type shift struct {
	*worker
	jobs []*mlp.Job
}

// place decides what runs where, and says so.
func (c *crew) place(ctx context.Context, jobs []*mlp.Job) ([]shift, error) {
	onCores, onDevices, why := c.divide(jobs)
	shares := [][]*mlp.Job{onDevices}
	if len(onDevices) > 1 && len(c.devices) > 1 {
		speeds := make([]float64, len(c.devices))
		group, ctx := errgroup.WithContext(ctx)
		for i, w := range c.devices {
			group.Go(func() (err error) {
				if speeds[i], err = c.measureSpeed(ctx, w, onDevices, c.refresh); err != nil {
					return &deviceFault{w, err}
				}
				return nil
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		shares = shareBySpeed(onDevices, speeds)
	}
	var shifts []shift
	var places []string
	for i, share := range shares {
		if len(share) > 0 {
			shifts, places = append(shifts, shift{c.devices[i], share}), append(places, runsOn(share, c.devices[i].name))
		}
	}
	if len(onCores) > 0 {
		where := fmt.Sprintf("%s (%s)", c.cores.name, counted(min(c.Threads, len(onCores)), "thread"))
		shifts, places = append(shifts, shift{c.cores, onCores}), append(places, runsOn(onCores, where))
	}
	c.say("%s%s", strings.Join(places, "; "), why)
	return shifts, nil
}

// divide splits the jobs between cores and devices. If auto uses no GPU, it also says why, once.
func (c *crew) divide(jobs []*mlp.Job) (onCores, onDevices []*mlp.Job, why string) {
	if c.namesOpenCL() {
		return nil, jobs, ""
	}
	if c.Device != autoDevice || !worthAGPU(jobs, c.Threads) {
		return jobs, nil, ""
	}
	if !c.looked {
		c.looked = true
		if err := c.findDevices(); err != nil {
			why = "; " + err.Error()
		}
	}
	if len(c.devices) == 0 {
		return jobs, nil, why
	}
	gpus := make([]cl.Device, len(c.devices))
	for i, w := range c.devices {
		gpus[i] = w.device
	}
	onCores, onDevices = divide(jobs, c.Threads, gpus)
	return onCores, onDevices, ""
}

func runsOn(jobs []*mlp.Job, where string) string {
	online := 0
	for _, job := range jobs {
		if job.Batch == Online {
			online++
		}
	}
	var kinds []string
	if online > 0 {
		kinds = append(kinds, counted(online, "on-line run"))
	}
	if online < len(jobs) {
		kinds = append(kinds, counted(len(jobs)-online, "batch run"))
	}
	return strings.Join(kinds, " and ") + " on " + where
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// work runs the shifts side by side. The first to fail stops the others at the end of an epoch.
func (c *crew) work(ctx context.Context, shifts []shift, meter *meter, l listener) error {
	group, ctx := errgroup.WithContext(ctx)
	took := make([]time.Duration, len(shifts))
	for i, gauge := range meter.watch(shifts) {
		s := shifts[i]
		group.Go(func() error {
			o := &observer{s.worker, gauge, l}
			err := c.prepare(ctx, s.worker, s.jobs, c.refresh)
			if err == nil {
				gauge.start()
				began := time.Now()
				err = s.trainer.Advance(ctx, s.jobs, o)
				took[i] = time.Since(began)
			}
			if err != nil && s.onDevice() {
				return &deviceFault{s.worker, err}
			}
			return err
		})
	}
	err := group.Wait()
	c.trained += slices.Max(took)
	return err
}

// observer passes a trainer's news on to the progress meter and the listener.
type observer struct {
	worker   *worker
	gauge    *gauge
	listener listener
}

func (o *observer) Advanced(job *mlp.Job, epochs int) {
	o.gauge.advanced(job, epochs)
	o.listener.advanced(o.worker, job)
}

func (o *observer) Finished(job *mlp.Job) error {
	o.gauge.finished(job)
	o.listener.finished(job)
	return nil
}
