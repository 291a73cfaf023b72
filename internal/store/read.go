package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
)

// Protocol is what the folder's runs share. It never changes once the store is open.
func (s *Store) Protocol() Protocol { return *s.index.protocol }

// Datasets lists the data sets by name.
func (s *Store) Datasets() []Dataset {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return s.datasets()
}

func (s *Store) datasets() []Dataset {
	var all []Dataset
	for _, held := range s.index.datasets {
		all = append(all, held.Dataset)
	}
	slices.SortFunc(all, func(a, b Dataset) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// Sweeps lists the sweeps in the order in which they were added. The caller must not change their lists.
func (s *Store) Sweeps() []Sweep {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return slices.Clone(s.index.sweeps)
}

// Damage says what was skipped when the store was opened. A torn tail never counted, and is not listed.
func (s *Store) Damage() []string { return slices.Clone(s.damage) }

// Runs returns a result for each run that is stored or planned, without weights: the longest
// finished one or, if that falls short of the run's goal, an interrupted one. The order is
// by algorithm, hidden layers, batch, falling rate, other settings and trial.
// An inexact result has a key of its own, and follows the exact one.
func (s *Store) Runs(ctx context.Context, dataset string) ([]*Run, error) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	held, err := s.dataset(dataset)
	if err != nil {
		return nil, err
	}
	results := map[runID][]*Run{}
	for id := range s.goals {
		if id.dataset == dataset {
			results[id] = nil
		}
	}
	for _, key := range slices.Sorted(maps.Keys(held.runs)) {
		h := held.runs[key]
		if r, found := h.reported(s.goals[h.id]); found && h.current {
			run, err := s.readRun(r, curvesPart)
			if err = cmp.Or(context.Cause(ctx), err); err != nil {
				return nil, err
			}
			results[h.id] = append(results[h.id], run)
		}
	}
	runs := make([]*Run, 0, len(results))
	for id, ofOneRun := range results {
		runs = append(runs, withGoal(ofOneRun, s.goals[id])...)
	}
	slices.SortFunc(runs, compareRuns)
	return runs, nil
}

// Load returns, with weights, the result with the given run's key that has come furthest without passing epochs, or nil.
// If that falls short, it prefers the shortest finished result of up to limit epochs. It can pass over results that lack some curve.
func (s *Store) Load(dataset string, like *Run, epochs, limit int, needAllCurves bool) (*Run, error) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	held, err := s.dataset(dataset)
	if err != nil {
		return nil, err
	}
	h := held.runs[Key(*s.index.protocol, held.Dataset, like)]
	if h == nil {
		return nil, nil
	}
	if needAllCurves {
		h = h.withAllCurves()
	}
	best, found := h.furthest(epochs)
	for _, r := range h.results {
		longer := r.finished && epochs < r.epochs && r.epochs <= limit
		if longer && (!found || best.epochs < epochs || r.epochs < best.epochs) {
			best, found = r, true
		}
	}
	if !found {
		return nil, nil
	}
	return s.readRun(best, weightsPart)
}

func (s *Store) dataset(dataset string) (*datasetIndex, error) {
	if s.log == nil {
		return nil, errClosed
	}
	held := s.index.datasets[dataset]
	if held == nil {
		return nil, fmt.Errorf("%s has no data set named %q", s.dir, dataset)
	}
	return held, nil
}

func (s *Store) readRun(r result, lastPart int) (_ *Run, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: cannot read the record at byte %d (%w): check the disk and try again", s.path(logName), r.at, err)
		}
	}()
	f, err := readFrame(s.log, r.at)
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
