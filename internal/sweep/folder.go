package sweep

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/atomicfile"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// enterFolder makes the sweep and its data known to the store.
func (s *sweep) enterFolder() error {
	held := map[string]*store.Dataset{}
	var names []string
	for _, d := range s.store.Datasets() {
		held[d.Name], names = &d, append(names, strconv.Quote(d.Name))
	}
	// A collection of data sets may grow or shrink, but with none in common it is another.
	if given := s.plan.Names; len(held) > 0 && !slices.ContainsFunc(given, func(name string) bool { return held[name] != nil }) {
		return badinput.New("%s holds results for other data (%s, not %q): choose another folder with --out, or name both in one sweep",
			s.Out, strings.Join(names, ", "), given[0])
	}
	// Only a known name can be refused, and a refused sweep must add nothing.
	for _, known := range []bool{true, false} {
		for _, t := range s.plan.Tasks {
			stored := held[t.Set.Name]
			if (stored != nil) != known {
				continue
			}
			if err := s.store.AddDataset(t.Record()); err != nil {
				if known && stored.Hash != t.Set.Hash {
					err = dataset.ExplainOlderRules(err, stored.Source, stored.Reading)
				}
				return err
			}
		}
	}
	atomicfile.RemoveLeftovers(s.Out)
	for _, damage := range s.store.Damage() {
		s.Say("warning: %s", damage)
	}
	if s.Fresh {
		// Left until they are replaced, the old results would be taken for this sweep's own after an interrupt.
		var all []Goal
		for _, p := range s.plan.Points() {
			for _, candidate := range p.Candidates() {
				all = append(all, Goal{candidate, candidate.PointAfterEpochs(p.Limit)})
			}
		}
		if err := s.store.Forget(storedGoals(all)...); err != nil {
			return err
		}
	}
	if last := s.store.LastShard(); last.Count > 0 && s.Shard.Count == 0 && s.plan.ShardIdentity(last.Count) == last.Grid {
		s.record.Covers = last.Grid
	}
	return s.saveRecord()
}

func (s *sweep) saveRecord() error {
	if err := s.store.AddSweep(s.record); err != nil {
		return err
	}
	return s.store.SaveGoals()
}

func storedGoals(goals []Goal) (stored []store.Goal) {
	for _, g := range goals {
		until := make([]int, g.TrialCount())
		for trial := range until {
			until[trial] = g.PointOfTrial(trial, g.Until)
		}
		stored = append(stored, store.Goal{Dataset: g.Task.Set.Name, Setting: g.Setting, Until: until, Short: g.Until < g.PointAfterEpochs(g.Epochs)})
	}
	return stored
}

// resume stores a round's goals, gives its jobs what the store holds of them, and returns those with training left.
func (s *sweep) resume(ctx context.Context, goals []Goal, jobs []*mlp.Job) ([]*mlp.Job, error) {
	if s.store == nil {
		return jobs, nil
	}
	s.runs.saver.Flush()
	if err := s.store.SetGoals(s.record.Began, storedGoals(goals)...); err != nil {
		return nil, err
	}
	asked, adopted := len(jobs), map[*mlp.Job]bool{}
	// What an inexact device made is of use only to a sweep that names that device.
	sources := []string{""}
	for _, w := range s.workers.Named {
		sources = append(sources, w.Name)
	}
	for _, device := range sources {
		for _, job := range jobs {
			e := s.runs.byJob[job]
			like := &store.Run{Setting: e.point.Setting, Trial: job.Trial.Index, Device: device, State: mlp.State{Inexact: device != ""}}
			limit := job.Until
			if s.needs.LongerRuns {
				limit = job.Timeline().PointAfterEpochs(e.point.Limit)
			}
			stored, err := s.store.Load(e.dataset(), like, job.Until, limit, job.AllCurves)
			if err = cmp.Or(context.Cause(ctx), err); err != nil {
				return nil, err
			}
			if stored != nil && s.runs.adopt(e, stored) {
				adopted[job] = true
			}
		}
		jobs = slices.DeleteFunc(jobs, (*mlp.Job).Finished)
	}
	if s.needs.ReuseToldOnce {
		return jobs, nil
	}
	if reused := asked - len(jobs); len(adopted) > reused {
		s.Say("reused %s from %s, and carrying on %d more", english.Count(reused, "finished run"), s.Out, len(adopted)-reused)
	} else if reused > 0 {
		s.Say("reused %s from %s", english.Count(reused, "finished run"), s.Out)
	}
	return jobs, nil
}
