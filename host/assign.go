package host

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// place decides what runs where, and says so.
func (c *crew) place(ctx context.Context, jobs []*mlp.Job) ([]shift, error) {
	onCores, onDevices := c.divide(jobs)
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
			shifts, places = append(shifts, shift{c.devices[i], share}), append(places, runsOn(share, c.devices[i].String()))
		}
	}
	if len(onCores) > 0 {
		where := fmt.Sprintf("%s (%s)", c.cores.name, counted(min(c.Threads, len(onCores)), "thread"))
		shifts, places = append(shifts, shift{c.cores, onCores}), append(places, runsOn(onCores, where))
	}
	if c.noGPU != nil {
		places, c.noGPU = append(places, c.noGPU.Error()), nil
	}
	c.Notice(strings.Join(places, "; "))
	return shifts, nil
}

// divide splits the jobs between cores and devices.
func (c *crew) divide(jobs []*mlp.Job) (onCores, onDevices []*mlp.Job) {
	switch {
	case !c.wantsDevices(jobs):
		return jobs, nil
	case c.namesOpenCL():
		return nil, jobs
	}
	gpus := make([]cl.Device, len(c.devices))
	for i, w := range c.devices {
		gpus[i] = w.device
	}
	return divide(jobs, c.Threads, gpus)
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
