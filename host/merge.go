package host

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// Merge joins the folders of a sweep's shards into out, and reports on the
// whole. It refuses a sweep with shards missing, and a run that two folders
// hold with different results; then it has added nothing to out.
func Merge(dirs []string, out string, options ReportOptions) (*Result, error) {
	if len(dirs) == 0 || out == "" {
		return nil, badInput("merging takes the folders of the shards, and --out for the whole")
	}
	if err := checkTarget(options.Target); err != nil {
		return nil, err
	}
	var parts []folder
	for _, dir := range dirs {
		stored, err := openStore(dir, options.Notice)
		if err != nil {
			return nil, err
		}
		defer stored.Close()
		parts = append(parts, folder{stored, dir})
	}
	// What out holds already has a say too. If it is no store, Create says whether it can be one.
	all := parts
	if earlier, err := store.Open(out); err == nil {
		defer earlier.Close()
		all = append(slices.Clone(parts), folder{earlier, out})
	}
	if err := cmp.Or(checkShards(all), checkAgreement(all)); err != nil {
		return nil, err
	}

	whole, err := store.Create(out, parts[0].Protocol())
	if err != nil {
		return nil, classified(err)
	}
	defer whole.Close()
	for _, part := range parts {
		if err := part.copyTo(whole); err != nil {
			return nil, classified(err)
		}
	}
	return Report(out, ReportOptions{Target: options.Target})
}

type folder struct {
	*store.Store
	dir string
}

// checkShards names the shards that are missing from any sharded grid.
func checkShards(folders []folder) error {
	var seen []store.Shard
	for _, f := range folders {
		for _, sweep := range f.Sweeps() {
			seen = append(seen, sweep.Shard)
		}
	}
	for _, shard := range seen {
		var missing []string
		for index := range min(shard.Count, mostOfAKind) {
			if !slices.Contains(seen, store.Shard{Index: index, Count: shard.Count, Grid: shard.Grid}) {
				missing = append(missing, strconv.Itoa(index))
			}
		}
		if len(missing) > 0 {
			return badInput("of %d shards, these are missing: %s; run the same sweep with --shard %s/%[1]d, and name every shard's folder",
				shard.Count, strings.Join(missing, ", "), missing[0])
		}
	}
	return nil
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
				s, key := &run.State, fmt.Sprint(store.Key(f.Protocol(), d, run), d.Name, run.State.Epoch())
				outcome := fmt.Sprint(mlp.Digest(s.Weights), s.BestEpoch, s.Holdout, s.Test, s.Ledger)
				if other := conflict(key, f, fmt.Sprintf("%x", sha256.Sum256([]byte(outcome)))); other != "" {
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

// eachResult visits a data set's results with their weights: of each run, every length that is stored.
func (f folder) eachResult(d store.Dataset, visit func(*store.Run) error) error {
	runs, err := f.Runs(d.Name)
	if err != nil {
		return err
	}
	for _, like := range runs {
		for epochs := like.State.Epoch(); ; {
			run, err := f.LoadLike(d.Name, like, epochs)
			if err == nil && run != nil {
				err = visit(run)
			}
			if err != nil {
				return err
			}
			if run == nil {
				break
			}
			epochs = run.State.Epoch() - 1
		}
	}
	return nil
}

func (f folder) copyTo(whole *store.Store) error {
	for _, d := range f.Datasets() {
		if err := whole.AddDataset(d); err != nil {
			return err
		}
		saver := startSaver(whole, longestWaitToSave, func(error) {})
		err := f.eachResult(d, func(run *store.Run) error {
			saver.add(d.Name, run)
			return nil
		})
		if err := cmp.Or(saver.close(), err); err != nil {
			return err
		}
	}
	for _, sweep := range f.Sweeps() {
		if err := whole.AddSweep(sweep); err != nil {
			return err
		}
	}
	return nil
}
