package store

import (
	"context"
	"sync"
	"time"
)

// putter is a Store, or a failing one in a test.
type putter interface {
	Put(dataset string, runs ...*Run) error
}

// Saver writes runs in the background, many to one sync, so that trainers need not wait for the disk.
type Saver struct {
	to   putter
	fail context.CancelCauseFunc // stops the sweep

	mutex   sync.Mutex
	waiting map[string][]*Run
	floats  int

	writing sync.Mutex // keeps a run's states in order
	err     error
	stop    chan struct{}
	writer  sync.WaitGroup
}

const (
	longestWaitToSave = time.Second
	mostWaitingFloats = 8 << 20
)

// StartSaver starts a Saver that writes at an interval, and at least every second. A failed write is passed to fail.
func StartSaver(to putter, every time.Duration, fail context.CancelCauseFunc) *Saver {
	s := &Saver{to: to, fail: fail, waiting: map[string][]*Run{}, stop: make(chan struct{})}
	s.writer.Go(func() {
		for ticks := time.Tick(min(every, longestWaitToSave)); ; {
			select {
			case <-ticks:
				s.Flush()
			case <-s.stop:
				return
			}
		}
	})
	return s
}

// Add queues a run, which must not change afterwards.
func (s *Saver) Add(dataset string, run *Run) {
	s.mutex.Lock()
	s.waiting[dataset] = append(s.waiting[dataset], run)
	s.floats += len(run.State.Weights) + len(run.State.BestWeights) + len(run.State.Memory)
	full := s.floats > mostWaitingFloats
	s.mutex.Unlock()
	if full {
		s.Flush()
	}
}

// Flush writes what is waiting.
func (s *Saver) Flush() {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mutex.Lock()
	waiting := s.waiting
	s.waiting, s.floats = map[string][]*Run{}, 0
	s.mutex.Unlock()
	for dataset, runs := range waiting {
		if err := s.to.Put(dataset, runs...); err != nil && s.err == nil {
			s.err = err
			s.fail(err)
		}
	}
}

// Close writes what is waiting, and returns the first error of any write.
func (s *Saver) Close() error {
	close(s.stop)
	s.writer.Wait()
	s.Flush()
	return s.err
}
