package host

import (
	"context"
	"time"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/sweep"
)

// ReportOptions are the choices of [Report] and [Merge].
type ReportOptions struct {
	// Target and Targets are as in [SweepOptions], but none means those of the folder's latest sweep.
	Target  float64
	Targets []float64
	// Notice, if set, is told of any damage in a store, and of any loss.
	Notice func(string)
}

// Report rebuilds the tables and report.html in a sweep's folder from its store. It needs no data, and trains nothing.
// If the folder is read-only, it says so in a notice, and the result has no Page.
func Report(dir string, options ReportOptions) (*Result, error) {
	if err := checkNotFitFolder(dir); err != nil {
		return nil, err
	}
	return options.report(dir, func() (*store.Store, error) {
		stored, err := store.Open(dir)
		if err == nil {
			for _, damage := range stored.Damage() {
				options.warn(damage)
			}
		}
		return stored, err
	})
}

// Merge joins the folders of a sweep's shards into out, and reports on the whole. It refuses
// a sweep with shards missing or unfinished, a folder that is damaged or has lost results,
// and a run that two folders hold with different results; then it has added nothing to out.
func Merge(dirs []string, out string, options ReportOptions) (*Result, error) {
	if len(dirs) == 0 || out == "" {
		return nil, badInput("merging takes the folders of the shards, and --out for the whole")
	}
	return options.report(out, func() (*store.Store, error) { return store.Merge(context.Background(), dirs, out, options.warn) })
}

func (o ReportOptions) report(dir string, open func() (*store.Store, error)) (*Result, error) {
	began := time.Now()
	stored, err := open()
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	found, err := sweep.Report(context.Background(), dir, stored, allTargets(o.Target, o.Targets), o.say)
	if err != nil {
		return nil, err
	}
	if lost := stored.Lost(); len(lost) > 0 {
		o.warn("the store has lost " + english.Some(lost, "; ", 3))
	}
	return newResult(found, began), nil
}

func (o ReportOptions) say(notice string) { tell(o.Notice, notice) }

func (o ReportOptions) warn(damage string) { o.say("warning: " + damage) }
