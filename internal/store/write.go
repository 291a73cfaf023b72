package store

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// AddDataset makes a data set known, or notes its new source. Other data under a known name is refused.
func (s *Store) AddDataset(d Dataset) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if known := s.index.datasets[d.Name]; known != nil {
		if known.Dataset == d {
			return s.writable()
		}
		moved := known.Dataset
		if moved.Source, moved.Reading = d.Source, d.Reading; moved != d {
			return refuse(s.dir, "restore the data and the options that read it, or "+useAnotherFolder,
				"holds results for other data named %q, from %s (%s)", d.Name, known.Source, differences(moved, d))
		}
	}
	return s.save(record{label: label{Protocol: *s.index.protocol, Dataset: newDatasetLabel(d)}})
}

// AddSweep records a command that added runs.
func (s *Store) AddSweep(sweep Sweep) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	sweep.Devices, sweep.PilotTargets = slices.Clone(sweep.Devices), maps.Clone(sweep.PilotTargets)
	return s.save(record{label: label{Protocol: *s.index.protocol, Sweep: &sweep}})
}

// Put stores runs, finished or not, of a data set that has been added. If it
// returns nil they are on the disk. It keeps no reference to them.
func (s *Store) Put(dataset string, runs ...*Run) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	held, err := s.dataset(dataset)
	if err != nil || len(runs) == 0 {
		return err
	}
	records := make([]record, len(runs))
	for i, run := range runs {
		records[i] = runRecord(*s.index.protocol, held.Dataset, run)
	}
	return s.save(records...)
}

func (s *Store) writable() error {
	switch {
	case s.log == nil:
		return errClosed
	case s.lock == nil:
		return errors.New("the store was opened only for reading")
	}
	return nil
}

func (s *Store) save(records ...record) error {
	if err := s.writable(); err != nil {
		return err
	}
	if err := s.commit(records...); err != nil {
		return s.cannotSave(err)
	}
	s.written = true
	if s.index.waste > max(s.end/wasteShare, leastWaste, s.compactAbove) {
		return s.compact()
	}
	return nil
}

func (s *Store) cannotSave(err error) error {
	return fmt.Errorf("cannot save to %s (%w): earlier results are intact, so free some space or mend the fault, and run the command again", s.dir, err)
}

// commit appends and syncs all the records, and only then indexes them.
func (s *Store) commit(records ...record) error {
	sizes, err := s.appendToLog(records)
	if err != nil {
		s.torn = true
		_ = s.dropTornTail() // failing that, the next write or the next reader drops it
		return err
	}
	for i := range records {
		s.index.add(&records[i].label, s.end, sizes[i])
		s.end += sizes[i]
	}
	return nil
}

func (s *Store) appendToLog(records []record) (sizes []int64, err error) {
	if err := s.dropTornTail(); err != nil {
		return nil, err
	}
	at := s.end
	for _, r := range records {
		encoded, err := r.encode()
		if err != nil {
			return nil, err
		}
		if _, err := s.log.WriteAt(encoded, at); err != nil {
			return nil, err
		}
		sizes = append(sizes, int64(len(encoded)))
		at += int64(len(encoded))
	}
	return sizes, s.log.Sync()
}

func (s *Store) dropTornTail() error {
	if !s.torn {
		return nil
	}
	err := s.log.Truncate(s.end)
	s.torn = err != nil
	return err
}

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
		for id.trial = range p.Until {
			if limits[id] = p.Until[id.trial]; s.goals[id] != nil {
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
			s.index.waste += h.drop(func(r result) bool { return r.epochs <= limit })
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
