package host

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/store"
)

// Merge joins the folders of a sweep's shards into out, and reports on the
// whole. It refuses a sweep with shards missing or unfinished, and a run that
// two folders hold with different results; then it has added nothing to out.
func Merge(dirs []string, out string, options ReportOptions) (*Result, error) {
	began := time.Now()
	if len(dirs) == 0 || out == "" {
		return nil, badInput("merging takes the folders of the shards, and --out for the whole")
	}
	if err := checkTarget(options.Target); err != nil {
		return nil, err
	}
	var parts []folder
	var unreadable error
	for _, dir := range dirs {
		stored, err := openStore(dir, options.Notice)
		if err != nil {
			unreadable = cmp.Or(unreadable, err)
			continue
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
	if unreadable != nil { // the others can still tell which shard it was to hold
		return nil, errors.Join(unreadable, checkShards(parts, all))
	}
	if err := checkAgreement(all); err != nil {
		return nil, err
	}
	if err := checkShards(parts, all); err != nil {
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
	return reportOn(out, whole, options.Target, began)
}

type folder struct {
	*store.Store
	dir string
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
