package cpuref

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// scheduler keeps the cores busy. It has a worker on each, which trains one job or several in turns.
type scheduler struct {
	trainer
	observer mlp.Observer
	workers  *errgroup.Group
	// busy is the number of workers. It falls below threads only once the queue is empty.
	busy atomic.Int64

	mutex sync.Mutex
	queue *queue
}

func schedule(ctx context.Context, t trainer, q *queue, observer mlp.Observer) error {
	workers, ctx := errgroup.WithContext(ctx)
	s := &scheduler{trainer: t, observer: observer, workers: workers, queue: q}
	var starts [][]*training
	for free := t.threads; free > 0 && q.waiting > 0; free-- {
		starts = append(starts, q.take(nil, mlp.CeilDiv(q.waiting, free)))
	}
	s.busy.Store(int64(len(starts)))
	for _, jobs := range starts {
		s.start(ctx, jobs)
	}
	return workers.Wait()
}

func (s *scheduler) start(ctx context.Context, jobs []*training) {
	s.workers.Go(func() error { return s.work(ctx, jobs) })
}

// work trains some jobs, and then others from the queue, until there are none.
func (s *scheduler) work(ctx context.Context, jobs []*training) error {
	for len(jobs) > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		busy := s.busy.Load()
		if len(jobs) > 1 && int(busy) < s.threads && s.busy.CompareAndSwap(busy, busy+1) {
			keep := mlp.CeilDiv(len(jobs), 2)
			s.start(ctx, slices.Clone(jobs[keep:]))
			jobs = jobs[:keep]
			continue
		}
		var err error
		if jobs, err = s.takeStep(ctx, jobs, s.threads/int(busy)); err != nil {
			return err
		}
	}
	s.busy.Add(-1)
	return nil
}

// takeStep advances a core's jobs, and returns those that it is to advance next.
func (s *scheduler) takeStep(ctx context.Context, jobs []*training, cores int) ([]*training, error) {
	if err := s.advance(ctx, jobs, cores, s.observer); err != nil {
		return nil, err
	}
	jobs, err := s.replaceFinished(jobs)
	if len(jobs) == 1 && jobs[0].kind.perCore == 1 {
		jobs[0] = s.swapNearTheEnd(jobs[0])
	}
	return jobs, err
}

func (s *scheduler) replaceFinished(jobs []*training) ([]*training, error) {
	left := jobs[:0]
	for _, t := range jobs {
		if !t.Finished() {
			left = append(left, t)
			continue
		}
		t.learner, t.positions = nil, nil // the queue may still point at it
		if err := s.observer.Finished(t.Job); err != nil {
			return nil, err
		}
	}
	if len(left) == len(jobs) {
		return left, nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.queue.take(left, s.queue.waiting), nil
}

// swapNearTheEnd swaps only once fewer jobs wait than there are cores, since every job that has started holds memory.
func (s *scheduler) swapNearTheEnd(job *training) *training {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.queue.waiting == 0 || s.queue.waiting >= s.threads {
		return job
	}
	return s.queue.longer(job)
}
