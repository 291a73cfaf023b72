package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Merge joins folders into out, and returns that open for writing. If it refuses them, it has added nothing to out.
// warn is told of any damage.
func Merge(ctx context.Context, dirs []string, out string, warn func(damage string)) (*Store, error) {
	var parts []*Store
	var unreadable, incomplete error
	for _, dir := range dirs {
		part, err := Open(dir)
		if err != nil {
			unreadable = cmp.Or(unreadable, err)
			continue
		}
		defer part.Close()
		for _, damage := range part.Damage() {
			warn(damage)
		}
		parts, incomplete = append(parts, part), cmp.Or(incomplete, part.checkWhole())
	}
	// The results that out holds already are checked too. If it is not a store, Create reports any fault.
	all := parts
	if earlier, err := Open(out); err == nil {
		defer earlier.Close()
		all = append(slices.Clone(parts), earlier)
	}
	if unreadable != nil || incomplete != nil { // the others can still tell which shard it was to hold
		return nil, errors.Join(unreadable, incomplete, checkShards(parts, all))
	}
	if err := cmp.Or(checkAgreement(ctx, all), checkShards(parts, all)); err != nil {
		return nil, err
	}

	whole, err := Create(out, parts[0].Protocol())
	if err != nil {
		return nil, err
	}
	if err := whole.takeIn(ctx, parts); err != nil {
		return nil, errors.Join(err, whole.Close())
	}
	return whole, nil
}

// takeIn saves the parts' goals before their results, so that a merge that is cut short cannot pass for whole.
func (s *Store) takeIn(ctx context.Context, parts []*Store) error {
	s.inferGoals()
	for _, part := range parts {
		if err := part.copyGoalsTo(s); err != nil {
			return err
		}
	}
	if err := s.SaveGoals(); err != nil {
		return err
	}
	for _, part := range parts {
		if err := part.copyResultsTo(ctx, s); err != nil {
			return err
		}
	}
	// These are counted anew, since a longer checkpoint from one folder may have replaced a shorter one from another.
	for _, part := range parts {
		for id := range part.goals {
			s.goals[id].Stored = 0
		}
	}
	return s.SaveGoals()
}

// eachResult visits a data set's results with their weights: of each run, every length that is stored.
func (s *Store) eachResult(ctx context.Context, d Dataset, visit func(*Run) error) error {
	var results []result
	for _, h := range s.index.datasets[d.Name].runs {
		if h.current {
			results = append(results, h.results...)
		}
	}
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.at, b.at) })
	for _, r := range results {
		run, err := s.readRun(r, weightsPart)
		if err = cmp.Or(context.Cause(ctx), err); err == nil {
			err = visit(run)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) copyResultsTo(ctx context.Context, whole *Store) error {
	for _, d := range s.Datasets() {
		saver := StartSaver(whole, time.Second, func(error) {})
		err := s.eachResult(ctx, d, func(run *Run) error {
			saver.Add(d.Name, run)
			return nil
		})
		if err := cmp.Or(saver.Close(), err); err != nil {
			return err
		}
	}
	return nil
}

// copyGoalsTo copies the data sets and the sweeps too.
func (s *Store) copyGoalsTo(whole *Store) error {
	for _, d := range s.Datasets() {
		if err := whole.AddDataset(d); err != nil {
			return err
		}
	}
	for _, sweep := range s.Sweeps() {
		if err := whole.AddSweep(sweep); err != nil {
			return err
		}
	}
	s.inferGoals()
	for id, goal := range s.goals {
		if earlier := whole.goals[id]; earlier == nil || cmp.Or(cmp.Compare(goal.Made, earlier.Made), cmp.Compare(goal.Stored, earlier.Stored)) >= 0 {
			whole.goals[id] = goal
		}
	}
	return nil
}

// checkAgreement refuses folders that differ in their protocol, their data, or a run that both hold.
func checkAgreement(ctx context.Context, folders []*Store) error {
	type sighting struct{ dir, what string }
	first := map[string]sighting{}
	conflict := func(key string, s *Store, what string) (earlier string) {
		if seen, there := first[key]; there && seen.what != what {
			return seen.dir
		}
		first[key] = sighting{s.dir, what}
		return ""
	}
	for _, s := range folders {
		if a, b := folders[0].Protocol(), s.Protocol(); a != b {
			return badinput.New("%s differs from %s, having %s: merge only folders that agree in these", s.dir, folders[0].dir, differences(b, a))
		}
		for _, d := range s.Datasets() {
			if other := conflict("data "+d.Name, s, d.Hash); other != "" {
				return badinput.New("%s and %s hold different data under the name %q: sweep both on the same file", other, s.dir, d.Name)
			}
			if err := s.eachResult(ctx, d, func(run *Run) error {
				state, key := &run.State, d.Name+Key(s.Protocol(), d, run)
				outcome := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, run.digestOfState(), state.BestEpoch, state.Holdout, state.Test, state.Ledger)))
				other := conflict(fmt.Sprint(key, " at ", state.Epoch()), s, outcome)
				if other == "" && run.Status() != Interrupted { // two runs with the same goal must end alike
					other = conflict(fmt.Sprint(key, " until ", run.Planned), s, outcome)
				}
				if other != "" {
					return badinput.New("%s and %s disagree on %s, at epoch %d: find the wrong one with `gradsweep verify DIR --all`, and leave it out",
						other, s.dir, mlp.RunName(d.Name, run.Setting, run.Trial), state.Epoch())
				}
				return nil
			}); err != nil {
				return err
			}
		}
	}
	return nil
}
