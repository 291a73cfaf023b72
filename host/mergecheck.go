package host

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// checkShards names the shards that no folder holds finished, of the grid that each part last took a shard of.
func checkShards(parts, all []folder) error {
	begun, finished := map[store.Shard]string{}, map[store.Shard]bool{}
	for _, f := range all {
		held, err := f.finishedRuns()
		if err != nil {
			return err
		}
		for _, sweep := range f.Sweeps() {
			// A folder that was damaged, or copied in part, holds fewer runs than were done.
			begun[sweep.Shard], finished[sweep.Shard] = f.dir, finished[sweep.Shard] || sweep.Done && held >= sweep.Runs
		}
	}
	for _, part := range parts {
		shard := part.lastShard()
		var missing, unfinished []string
		for shard.Index = 0; shard.Index < min(shard.Count, mostOfAKind); shard.Index++ {
			if dir, there := begun[shard]; !there {
				missing = append(missing, strconv.Itoa(shard.Index))
			} else if !finished[shard] {
				unfinished = append(unfinished, fmt.Sprintf("%d (in %s)", shard.Index, dir))
			}
		}
		var faults []string
		if len(missing) > 0 {
			faults = append(faults, "missing: "+abridged(missing))
		}
		if len(unfinished) > 0 {
			faults = append(faults, "unfinished: "+abridged(unfinished))
		}
		if len(faults) == 0 {
			continue
		}
		remedy := fmt.Sprintf("run the same sweep with --shard I/%d for each, and name every shard's folder", shard.Count)
		if i := slices.IndexFunc(parts, func(f folder) bool { return f.lastShard().Count > 0 && f.lastShard().Grid != shard.Grid }); i >= 0 {
			remedy = fmt.Sprintf("%s and %s are shards of different grids, so give all shards the same data and flags", part.dir, parts[i].dir)
		}
		return badInput("of %d shards, these are %s; %s", shard.Count, strings.Join(faults, ", and these "), remedy)
	}
	return nil
}

func abridged(items []string) string {
	const most = 20
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// lastShard is zero if the folder's last sweep was a whole one.
func (f folder) lastShard() store.Shard {
	if sweeps := f.Sweeps(); len(sweeps) > 0 {
		return sweeps[len(sweeps)-1].Shard
	}
	return store.Shard{}
}

func (f folder) finishedRuns() (int, error) {
	finished := map[string]bool{}
	for _, d := range f.Datasets() {
		if err := f.eachResult(d, func(run *store.Run) error {
			if run.Status() != store.Interrupted {
				finished[d.Name+store.Key(f.Protocol(), d, run)] = true
			}
			return nil
		}); err != nil {
			return 0, err
		}
	}
	return len(finished), nil
}

// checkAgreement refuses folders that differ in their protocol, their data, or a run that both hold.
func checkAgreement(folders []folder) error {
	type sighting struct{ dir, what string }
	first := map[string]sighting{}
	conflict := func(key string, f folder, what string) (earlier string) {
		if s, there := first[key]; there && s.what != what {
			return s.dir
		}
		first[key] = sighting{f.dir, what}
		return ""
	}
	for _, f := range folders {
		if a, b := folders[0].Protocol(), f.Protocol(); a != b {
			return badInput("%s has seed %d, split %v and scale %s, but %s has seed %d, split %v and scale %s: merge only folders that share all three",
				folders[0].dir, a.Seed, a.Split, a.Scale, f.dir, b.Seed, b.Split, b.Scale)
		}
		for _, d := range f.Datasets() {
			if other := conflict("data "+d.Name, f, d.Hash); other != "" {
				return badInput("%s and %s hold different data under the name %q: sweep both on the same file", other, f.dir, d.Name)
			}
			if err := f.eachResult(d, func(run *store.Run) error {
				s, key := &run.State, d.Name+store.Key(f.Protocol(), d, run)
				outcome := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, mlp.Digest(s.Weights), s.BestEpoch, s.Holdout, s.Test, s.Ledger)))
				other := conflict(fmt.Sprint(key, " at ", s.Epoch()), f, outcome)
				if other == "" && run.Status() != store.Interrupted { // two that were asked the same must end alike
					other = conflict(fmt.Sprint(key, " until ", run.Planned), f, outcome)
				}
				if other != "" {
					return badInput("%s and %s disagree on %s, at epoch %d: find the wrong one with `gradsweep verify DIR --all`, and leave it out",
						other, f.dir, runName(d.Name, run.Setting, run.Trial), s.Epoch())
				}
				return nil
			}); err != nil {
				return err
			}
		}
	}
	return nil
}
