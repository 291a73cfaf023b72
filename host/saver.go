package host

import (
	"context"
	"sync"
	"time"

	"github.com/gradsweep/gradsweep/internal/store"
)

// shelf is what a sweep needs of a store.
type shelf interface {
	Put(dataset string, runs ...*store.Run) error
}

// saver writes runs in the background, many to one sync, so that trainers need not wait for the disk.
type saver struct {
	to   shelf
	fail context.CancelCauseFunc // stops the sweep

	mutex   sync.Mutex
	waiting map[string][]*store.Run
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

func startSaver(to shelf, every time.Duration, fail context.CancelCauseFunc) *saver {
	s := &saver{to: to, fail: fail, waiting: map[string][]*store.Run{}, stop: make(chan struct{})}
	s.writer.Go(func() {
		for ticks := time.Tick(min(every, longestWaitToSave)); ; {
			select {
			case <-ticks:
				s.flush()
			case <-s.stop:
				return
			}
		}
	})
	return s
}

// add queues a run, which must not change afterwards.
func (s *saver) add(dataset string, run *store.Run) {
	s.mutex.Lock()
	s.waiting[dataset] = append(s.waiting[dataset], run)
	s.floats += len(run.State.Weights) + len(run.State.BestWeights) + len(run.State.Memory)
	full := s.floats > mostWaitingFloats
	s.mutex.Unlock()
	if full {
		s.flush()
	}
}

func (s *saver) flush() {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mutex.Lock()
	waiting := s.waiting
	s.waiting, s.floats = map[string][]*store.Run{}, 0
	s.mutex.Unlock()
	for dataset, runs := range waiting {
		if err := s.to.Put(dataset, runs...); err != nil && s.err == nil {
			s.err = err
			s.fail(err)
		}
	}
}

// close writes what is waiting, and returns the first error of any write.
func (s *saver) close() error {
	close(s.stop)
	s.writer.Wait()
	s.flush()
	return s.err
}
