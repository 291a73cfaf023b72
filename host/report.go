package host

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/report"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// ReportOptions are the choices of [Report] and [Merge].
type ReportOptions struct {
	// Target is as in [SweepOptions], but 0 means that of the folder's latest sweep.
	Target float64
	// Notice, if set, is told of any damage in a store.
	Notice func(string)
}

// Report rebuilds the tables and report.html in a sweep's folder from its store. It needs no data, and trains nothing.
func Report(dir string, options ReportOptions) (*Result, error) {
	began := time.Now()
	if err := checkTarget(options.Target); err != nil {
		return nil, err
	}
	stored, err := openStore(dir, options.Notice)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	return reportOn(dir, stored, options.Target, began)
}

func reportOn(dir string, stored *store.Store, target float64, began time.Time) (*Result, error) {
	notices, damaged := shardNotices(stored), len(stored.Damage()) > 0
	if damaged {
		notices = append(notices, "This report is partial: the store is damaged, and the runs that the damage touches are left out. Run the sweep again to redo them.")
	}
	studies, page, err := writeReport(dir, stored, cmp.Or(target, latestSweep(stored).Target), notices)
	if err != nil {
		return nil, err
	}
	result := newResult(studies, stored.Protocol())
	result.notices, result.Partial = notices, result.Partial || damaged
	result.Page, result.Seconds.Total = page, time.Since(began).Seconds()
	return result, nil
}

func latestSweep(stored *store.Store) store.Sweep {
	return slices.MaxFunc(append(stored.Sweeps(), store.Sweep{}), func(a, b store.Sweep) int { return a.Began.Compare(b.Began) })
}

// shardNotices warns if a folder's latest sweep is one shard, and the others are elsewhere.
func shardNotices(stored *store.Store) []string {
	shard, present := latestSweep(stored).Shard, map[int]bool{}
	for _, sweep := range stored.Sweeps() {
		if sweep.Shard.Grid == shard.Grid && sweep.Shard.Count == shard.Count {
			present[sweep.Shard.Index] = true
		}
	}
	if len(present) >= shard.Count {
		return nil
	}
	return []string{fmt.Sprintf("This is shard %d of %d, with only some of the settings: merge the shards before you choose one.", shard.Index, shard.Count)}
}

func openStore(dir string, notice func(string)) (*store.Store, error) {
	stored, err := store.Open(dir)
	if err != nil {
		return nil, classified(err)
	}
	for _, damage := range stored.Damage() {
		if notice != nil {
			notice("warning: " + damage)
		}
	}
	return stored, nil
}

func writeReport(dir string, from *store.Store, target float64, notices []string) (studies []*study.Study, page string, err error) {
	if studies, err = report.Write(dir, from, study.Options{Target: target}, notices...); err != nil {
		return nil, "", fmt.Errorf("cannot write the report (%w): the results are stored, so mend that and run `gradsweep report` on %s", err, dir)
	}
	return studies, filepath.Join(dir, report.PageName), nil
}

// checkInputsSurvive refuses a folder in which the report would replace a data file.
func checkInputsSurvive(data []*Data, out string) error {
	for _, d := range data {
		for _, source := range []string{d.set.Source, d.reading.Test} {
			name := filepath.Base(source)
			input, noInput := os.Stat(source)
			output, noOutput := os.Stat(filepath.Join(out, name))
			if out != "" && noInput == nil && noOutput == nil && os.SameFile(input, output) && report.MayWrite(name) {
				return badInput("the report in %s could replace the data file %s: choose another folder with --out", out, name)
			}
		}
	}
	return nil
}
