package store

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Protocol is what the folder's runs share.
func (s *Store) Protocol() Protocol {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return *s.index.protocol
}

// Datasets lists the data sets by name.
func (s *Store) Datasets() []Dataset {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return s.datasets()
}

func (s *Store) datasets() []Dataset {
	var all []Dataset
	for _, shelf := range s.index.shelves {
		all = append(all, shelf.Dataset)
	}
	slices.SortFunc(all, func(a, b Dataset) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// Sweeps lists the sweeps in the order in which they were added.
func (s *Store) Sweeps() []Sweep {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	sweeps := slices.Clone(s.index.sweeps)
	for i := range sweeps {
		sweeps[i].Devices = slices.Clone(sweeps[i].Devices)
	}
	return sweeps
}

// Damage says what was skipped when the store was opened. A torn tail never counted, and is not listed.
func (s *Store) Damage() []string { return slices.Clone(s.damage) }

// Runs returns the furthest result of each key, without weights. The order is
// by algorithm, hidden layers, batch, falling rate, other settings and trial.
// An inexact run has a key of its own, and follows the exact one unless that is a checkpoint which it has passed.
func (s *Store) Runs(dataset string) ([]*Run, error) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	shelf, err := s.shelf(dataset)
	if err != nil {
		return nil, err
	}
	runs := make([]*Run, 0, len(shelf.runs))
	for _, h := range shelf.runs {
		if furthest, found := h.furthest(math.MaxInt); found && h.current {
			run, err := s.readRun(furthest, curvesPart)
			if err != nil {
				return nil, err
			}
			runs = append(runs, run)
		}
	}
	slices.SortFunc(runs, compareRuns)
	return withoutOvertaken(runs), nil
}

// withoutOvertaken drops each exact checkpoint from which an inexact device has carried on.
func withoutOvertaken(sorted []*Run) []*Run {
	kept := sorted[:0]
	for i, run := range sorted {
		if i+1 < len(sorted) && !run.State.Inexact && run.Status() == Interrupted {
			next := sorted[i+1]
			if next.State.Inexact && next.Trial == run.Trial && next.State.Epoch() > run.State.Epoch() && canonical(next.Setting) == canonical(run.Setting) {
				continue
			}
		}
		kept = append(kept, run)
	}
	return kept
}

// Load returns, with weights, the exact result that has come furthest without passing epochs, or nil.
func (s *Store) Load(dataset string, setting mlp.Setting, trial, epochs int) (*Run, error) {
	return s.LoadLike(dataset, &Run{Setting: setting, Trial: trial}, epochs)
}

// LoadLike is Load for the key of the given run, which may be an inexact one.
func (s *Store) LoadLike(dataset string, like *Run, epochs int) (*Run, error) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	shelf, err := s.shelf(dataset)
	if err != nil {
		return nil, err
	}
	if h := shelf.runs[Key(*s.index.protocol, shelf.Dataset, like)]; h != nil {
		if furthest, found := h.furthest(epochs); found {
			return s.readRun(furthest, weightsPart)
		}
	}
	return nil, nil
}

func (s *Store) shelf(dataset string) (*shelf, error) {
	if s.log == nil {
		return nil, errClosed
	}
	shelf := s.index.shelves[dataset]
	if shelf == nil {
		return nil, fmt.Errorf("%s has no data set named %q", s.dir, dataset)
	}
	return shelf, nil
}

func (s *Store) readRun(r result, lastPart int) (*Run, error) {
	run, err := s.decodeRun(r.at, lastPart)
	if err != nil {
		return nil, fmt.Errorf("%s: cannot read the record at byte %d (%w): check the disk and try again", s.path(logName), r.at, err)
	}
	return run, nil
}

func (s *Store) decodeRun(at int64, lastPart int) (*Run, error) {
	f, err := readFrame(s.log, at)
	if err != nil {
		return nil, err
	}
	l, err := readLabel(s.log, f)
	if err != nil {
		return nil, err
	}
	if l.Result == nil {
		return nil, errMalformed
	}
	var parts [partCount][]byte
	for part := curvesPart; part <= lastPart; part++ {
		if parts[part], err = f.read(s.log, part); err != nil {
			return nil, err
		}
	}
	run := &l.Result.Run
	return run, decodeState(parts[curvesPart], parts[weightsPart], &run.State)
}
