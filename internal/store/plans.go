package store

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Plan says how far the first trials of a setting are to be trained.
type Plan struct {
	Dataset string
	Setting mlp.Setting
	Trials  int
	Epochs  int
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

// runPlan is what the folder should hold of one run.
type runPlan struct {
	setting mlp.Setting
	Trial   int  `json:"trial"`
	Epochs  int  `json:"epochs"`
	Short   bool `json:"short,omitempty"`
	// Stored is the epoch that the log was last known to hold. If it holds less, the rest is lost.
	Stored int `json:"stored"`
	// Made is when its sweep began, in Unix milliseconds. In a merge the later plan wins.
	Made int64 `json:"made,omitempty"`
}

// Plan replaces the earlier plans of some runs, for the sweep that began at a time. Their results are kept.
func (s *Store) Plan(began time.Time, plans ...Plan) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, p := range plans {
		id := idOf(p.Dataset, p.Setting, 0)
		for id.trial = range p.Trials {
			s.plans[id] = &runPlan{setting: p.Setting, Trial: id.trial, Epochs: p.Epochs, Short: p.Short, Made: began.UnixMilli()}
		}
	}
	return s.savePlans()
}

// SavePlans records how much of each plan the log now holds, so that a later loss shows.
func (s *Store) SavePlans() error { return s.Plan(time.Time{}) }

func (s *Store) savePlans() error {
	if err := s.writable(); err != nil {
		return err
	}
	s.planUnplanned()
	for id, epochs := range s.reached() {
		s.plans[id].Stored = max(s.plans[id].Stored, epochs)
	}
	return s.writePlans()
}

// planUnplanned gives each run that has no plan, as those of the first release have not, the plan in its records.
func (s *Store) planUnplanned() {
	found := map[runID]*runPlan{}
	for h := range s.index.histories {
		r, there := h.furthest(math.MaxInt)
		if other := found[h.id]; there && h.current && s.plans[h.id] == nil && (other == nil || r.epochs > other.Stored) {
			found[h.id] = &runPlan{setting: h.setting, Trial: h.id.trial, Epochs: r.planned, Stored: max(0, r.epochs)}
		}
	}
	maps.Copy(s.plans, found)
}

// reported returns the result that stands for a run: the longest finished one
// if that is as long as the plan, and otherwise the furthest within the plan.
func (h *history) reported(plan *runPlan) (best result, found bool) {
	if plan == nil {
		return h.furthest(math.MaxInt)
	}
	for _, r := range h.results {
		if r.finished && r.epochs >= max(plan.Epochs, best.epochs) {
			best, found = r, true
		}
	}
	if found {
		return best, true
	}
	return h.furthest(plan.Epochs)
}

// reached gives the epoch at which each planned run with a result is reported.
func (s *Store) reached() map[runID]int {
	epochs := map[runID]int{}
	for h := range s.index.histories {
		if plan := s.plans[h.id]; plan != nil && h.current {
			if r, found := h.reported(plan); found {
				epochs[h.id] = max(epochs[h.id], r.epochs)
			}
		}
	}
	return epochs
}

// judge compares a run's results with its plan. There are several if inexact devices trained it too.
func judge(results []*Run, plan *runPlan) []*Run {
	if len(results) == 0 {
		if plan == nil {
			return nil
		}
		results = []*Run{{Setting: plan.setting, Trial: plan.Trial}}
	}
	furthest := slices.MaxFunc(results, func(a, b *Run) int { return cmp.Compare(a.State.Epoch(), b.State.Epoch()) })
	if state := &furthest.State; plan != nil && !state.Diverged && !state.Stopped {
		furthest.Planned = max(plan.Epochs, plan.Stored, state.Epoch())
		furthest.Short = plan.Short && state.Epoch() == plan.Epochs
	}
	// A checkpoint from which another device has carried on is of no more interest.
	return slices.DeleteFunc(results, func(r *Run) bool { return r != furthest && r.Status() == Interrupted })
}

func (s *Store) plannedIDs() []runID { return slices.SortedFunc(maps.Keys(s.plans), runID.compare) }
