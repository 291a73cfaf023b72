package host

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// enter makes the sweep's data known to its store.
func (s *sweep) enter(data []*Data) error {
	held := map[string]bool{}
	var names []string
	for _, d := range s.store.Datasets() {
		held[d.Name], names = true, append(names, strconv.Quote(d.Name))
	}
	// A collection of data sets may grow or shrink, but with none in common it is another.
	if len(held) > 0 && !slices.ContainsFunc(data, func(d *Data) bool { return held[d.set.Name] }) {
		return badInput("%s holds results for other data (%s, not %q): choose another folder with --out, or name both in one sweep",
			s.Out, strings.Join(names, ", "), data[0].set.Name)
	}
	// Only a known name can be refused, and a refused sweep must add nothing.
	for _, known := range []bool{true, false} {
		for _, t := range s.tasks {
			if held[t.data.set.Name] != known {
				continue
			}
			if err := s.store.AddDataset(t.record()); err != nil {
				for _, stored := range s.store.Datasets() {
					if stored.Name == t.data.set.Name && stored.Hash != t.data.set.Hash {
						err = explainOlderRules(err, stored)
					}
				}
				return classified(err)
			}
		}
	}
	for _, damage := range s.store.Damage() {
		s.say("warning: %s", damage)
	}
	if s.Fresh {
		if err := s.forget(); err != nil {
			return err
		}
	}
	return s.store.AddSweep(s.record)
}

// forget removes the results that the sweep could reuse. Were they left until
// replaced, they would outrank its checkpoints, and be taken for its own after an interrupt.
func (s *sweep) forget() error {
	unwanted := map[string][]*store.Run{}
	for _, t := range s.tasks {
		limits := map[string]int{}
		for _, p := range t.points {
			limits[settingKey(p.Setting)] = s.grid.epochLimit(p, s.Extend)
		}
		name := t.data.set.Name
		runs, err := s.store.Runs(name)
		if err != nil {
			return err
		}
		for _, run := range runs {
			if limit, inGrid := limits[settingKey(run.Setting)]; inGrid && run.Trial < s.grid.Trials {
				exact := &store.Run{Setting: run.Setting, Trial: run.Trial, Planned: limit}
				run.Planned, run.State = limit, mlp.State{Inexact: run.State.Inexact}
				unwanted[name] = append(unwanted[name], exact, run)
			}
		}
	}
	return s.store.Forget(unwanted)
}

// resume gives the points' runs what the store holds of them, and returns those with training left.
func (s *sweep) resume(points []*point) ([]*mlp.Job, error) {
	var jobs []*mlp.Job
	for _, p := range points {
		for _, e := range s.roster.byPoint[p] {
			if !e.job.Finished() {
				jobs = append(jobs, e.job)
			}
		}
	}
	if s.store == nil {
		return jobs, nil
	}
	asked, adopted := len(jobs), map[*mlp.Job]bool{}
	jobs, err := s.adoptStored(jobs, "", adopted)
	// What an inexact device made is of use only where that device could have been given the run.
	for _, device := range s.crew.deviceNames(jobs) {
		if err == nil {
			jobs, err = s.adoptStored(jobs, device, adopted)
		}
	}
	if err != nil {
		return nil, err
	}
	for _, job := range jobs {
		s.roster.owe(s.roster.entries[job])
	}
	if reused := asked - len(jobs); len(adopted) > reused {
		s.say("reused %s from %s, and carrying on %d more", counted(reused, "finished run"), s.Out, len(adopted)-reused)
	} else if reused > 0 {
		s.say("reused %s from %s", counted(reused, "finished run"), s.Out)
	}
	s.roster.saver.flush()
	return jobs, nil
}

// adoptStored moves jobs on to their stored states, exact ones or those of an inexact device. It returns the unfinished.
func (s *sweep) adoptStored(jobs []*mlp.Job, inexactDevice string, adopted map[*mlp.Job]bool) ([]*mlp.Job, error) {
	for _, job := range jobs {
		e := s.roster.entries[job]
		like := &store.Run{Setting: job.Setting, Trial: job.Trial.Index, Device: inexactDevice, State: mlp.State{Inexact: inexactDevice != ""}}
		stored, err := s.store.LoadLike(e.dataset(), like, job.Until)
		if err != nil {
			return nil, err
		}
		if stored != nil && s.roster.adopt(e, stored) {
			adopted[job] = true
		}
	}
	return slices.DeleteFunc(jobs, (*mlp.Job).Finished), nil
}
