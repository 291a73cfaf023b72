package host

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// shift is one worker's share of the jobs.
type shift struct {
	*worker
	jobs []*mlp.Job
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
