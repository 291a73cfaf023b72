package store

import (
	"fmt"
	"slices"
)

// Forget removes the results of the planned runs that are no longer than their goals, from whichever device.
// A kill leaves all of them or none.
func (s *Store) Forget(goals ...Goal) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.writable(); err != nil {
		return err
	}
	limits := map[runID]int{}
	for _, p := range goals {
		id := idOf(p.Dataset, p.Setting, 0)
		for id.trial = range p.Trials {
			if limits[id] = p.Epochs; s.goals[id] != nil {
				s.goals[id].Stored = 0
			}
		}
	}
	// This comes first, or after a kill the results would seem lost.
	if err := s.writeGoals(); err != nil {
		return err
	}
	before := s.index.waste
	for h := range s.index.histories {
		if limit, unwanted := limits[h.id]; unwanted && h.current {
			s.index.waste += h.forget(limit)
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
