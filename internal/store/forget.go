package store

import (
	"fmt"
	"slices"
)

// Forget removes the results of some runs, by data set, that are no longer than each run's Planned.
// A kill leaves all of them or none.
func (s *Store) Forget(runs map[string][]*Run) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.writable(); err != nil {
		return err
	}
	before := s.index.waste
	for dataset, unwanted := range runs {
		shelf, err := s.shelf(dataset)
		if err != nil {
			return err
		}
		for _, run := range unwanted {
			if h := shelf.runs[Key(*s.index.protocol, shelf.Dataset, run)]; h != nil {
				s.index.waste += h.forget(run.Planned)
			}
		}
	}
	if s.index.waste == before {
		return nil
	}
	if err := s.compact(); err != nil || s.index.waste == 0 {
		return err
	}
	s.written = false // so that closing leaves them too
	return fmt.Errorf("cannot rewrite %s without the results to be trained again: free some space, or "+useAnotherFolder, s.path(logName))
}

// forget returns the bytes of the results that it drops.
func (h *history) forget(epochs int) (waste int64) {
	h.results = slices.DeleteFunc(h.results, func(r result) bool {
		if r.epochs > epochs {
			return false
		}
		waste += r.size
		return true
	})
	return waste
}
