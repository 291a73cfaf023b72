package store

import (
	"fmt"
	"maps"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Lost names what the folder once held and holds no longer, as after its log was cut short.
func (s *Store) Lost() (lost []string) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	reached := s.reached()
	for _, id := range s.goalIDs() {
		if goal := s.goals[id]; reached[id] < goal.Stored {
			lost = append(lost, fmt.Sprintf("%s (%d of %d epochs are left)", mlp.RunName(id.dataset, goal.setting, id.trial), reached[id], goal.Stored))
		}
	}
	if missing := s.expectedSweeps - len(s.index.sweeps); missing > 0 {
		lost = append(lost, "the record of "+english.Count(missing, "sweep"))
	}
	if missing := s.runsOfSweepsWithoutGoals() - s.knownRuns(); missing > 0 {
		lost = append(lost, english.Count(missing, "finished run"))
	}
	return lost
}

// runsOfSweepsWithoutGoals is the least number of runs that the sweeps with no stored goals have left. They kept only a count.
func (s *Store) runsOfSweepsWithoutGoals() (least int) {
	counted, byGrid := map[Shard]bool{}, map[string]int{}
	for _, sweep := range s.index.sweeps {
		if sweep.HasGoals || !sweep.Done {
			continue
		}
		if sweep.Shard.Count > 0 && !counted[sweep.Shard] { // shards of one grid have no run in common
			counted[sweep.Shard] = true
			byGrid[sweep.Shard.Grid] += sweep.Runs
		}
		least = max(least, sweep.Runs, byGrid[sweep.Shard.Grid])
	}
	return least
}

func (s *Store) knownRuns() int {
	known := maps.Clone(s.goals)
	for h := range s.index.histories {
		known[h.id] = nil
	}
	return len(known)
}

// Unfinished reports whether the latest sweep was stopped, or is still running.
// Its runs may not show that, if it was between two rounds.
func (s *Store) Unfinished() bool {
	latest := s.LatestSweep()
	return latest.HasGoals && !latest.Done
}
