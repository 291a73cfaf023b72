package store

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Goal says how far the first trials of a setting are to be trained.
type Goal struct {
	Dataset string
	Setting mlp.Setting
	// Until has the scoring point that each trial is to reach.
	Until []int
	// Short says that a policy has chosen fewer epochs than the sweep allows.
	Short bool
}

// runID names a run, whichever device trained it.
type runID struct {
	dataset, setting string
	trial            int
}

func idOf(dataset string, s mlp.Setting, trial int) runID { return runID{dataset, Canonical(s), trial} }

func (a runID) compare(b runID) int {
	return cmp.Or(cmp.Compare(a.dataset, b.dataset), cmp.Compare(a.setting, b.setting), cmp.Compare(a.trial, b.trial))
}

// runGoal is what the folder should hold of one run. Like a result, it counts scoring points, and stores them as epochs.
type runGoal struct {
	setting mlp.Setting
	Trial   int  `json:"trial"`
	Epochs  int  `json:"epochs"`
	Short   bool `json:"short,omitempty"`
	// Stored is the epoch that the log was last known to hold. If it holds less, the rest is lost.
	Stored int `json:"stored"`
	// Made is when its sweep began, in Unix milliseconds. In a merge the later goal wins.
	Made int64 `json:"made,omitempty"`
}

// SetGoals replaces the earlier goals of some runs, for the sweep that began at a time. Their results are kept.
func (s *Store) SetGoals(began time.Time, goals ...Goal) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, p := range goals {
		id := idOf(p.Dataset, p.Setting, 0)
		for id.trial = range p.Until {
			s.goals[id] = &runGoal{setting: p.Setting, Trial: id.trial, Epochs: p.Until[id.trial], Short: p.Short, Made: began.UnixMilli()}
		}
	}

	if err := s.writable(); err != nil {
		return err
	}
	s.inferGoals()
	for id, epochs := range s.reached() {
		s.goals[id].Stored = max(s.goals[id].Stored, epochs)
	}
	return s.writeGoals()
}

// SaveGoals records how much of each goal the log now holds, so that a later loss shows.
func (s *Store) SaveGoals() error { return s.SetGoals(time.Time{}) }

// inferGoals gives each run that has no goal, as in a folder with no goals file, the goal in its records.
func (s *Store) inferGoals() {
	found := map[runID]*runGoal{}
	for h := range s.index.histories {
		r, there := h.furthest(math.MaxInt)
		if other := found[h.id]; there && h.current && s.goals[h.id] == nil && (other == nil || r.epochs > other.Stored) {
			found[h.id] = &runGoal{setting: h.setting, Trial: h.id.trial, Epochs: r.planned, Stored: max(0, r.epochs)}
		}
	}
	maps.Copy(s.goals, found)
}

// reported returns the result that stands for a run: the longest finished one
// if that is as long as the goal, and otherwise the furthest within the goal.
func (h *history) reported(goal *runGoal) (best result, found bool) {
	if goal == nil {
		return h.furthest(math.MaxInt)
	}
	for _, r := range h.results {
		if r.finished && r.epochs >= max(goal.Epochs, best.epochs) {
			best, found = r, true
		}
	}
	if found {
		return best, true
	}
	return h.furthest(goal.Epochs)
}

// reached gives the epoch at which each planned run with a result is reported.
func (s *Store) reached() map[runID]int {
	epochs := map[runID]int{}
	for h := range s.index.histories {
		if goal := s.goals[h.id]; goal != nil && h.current {
			if r, found := h.reported(goal); found {
				epochs[h.id] = max(epochs[h.id], r.epochs)
			}
		}
	}
	return epochs
}

// withGoal compares a run's results with its goal. There are several if inexact devices trained it too.
func withGoal(results []*Run, goal *runGoal) []*Run {
	if len(results) == 0 {
		if goal == nil {
			return nil
		}
		results = []*Run{{Setting: goal.setting, Trial: goal.Trial}}
	}
	furthest := slices.MaxFunc(results, func(a, b *Run) int { return cmp.Compare(a.State.Epoch(), b.State.Epoch()) })
	if state := &furthest.State; goal != nil && !state.Diverged && !state.Stopped {
		furthest.Planned = max(goal.Epochs, goal.Stored, state.Epoch())
		furthest.Short = goal.Short && state.Epoch() == goal.Epochs
	}
	// A checkpoint from which another device has carried on is of no more interest.
	return slices.DeleteFunc(results, func(r *Run) bool { return r != furthest && r.Status() == Interrupted })
}

func (s *Store) goalIDs() []runID { return slices.SortedFunc(maps.Keys(s.goals), runID.compare) }
