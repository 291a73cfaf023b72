package sweep

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/report"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// Findings are the conclusions from some runs.
type Findings struct {
	Protocol store.Protocol
	Studies  []*study.Study
	// Runs gives the runs behind a study, with their curves and without weights.
	Runs func(dataset string) ([]*store.Run, error)
	// Partial says that training is unfinished, or that results are lost.
	Partial bool
	// Notices go with the conclusions.
	Notices []string
	// Page is the path of report.html, if that was written.
	Page string
}

// Report studies all that a folder holds, and writes its tables and its page.
// No targets means those of the latest sweep. If the folder is read-only, it tells notice so, and writes nothing.
func Report(ctx context.Context, dir string, from *store.Store, targets []float64, notice func(string)) (Findings, error) {
	options, err := study.OptionsOfFolder(from).WithTargets(targets)
	if err != nil {
		return Findings{}, err
	}
	notices := folderNotices(from)
	if len(from.Damage()) > 0 {
		notices = append(notices, "This report is partial: the store is damaged, and the runs that the damage touches are left out. Run the sweep again to redo them.")
	}
	found, err := writeReport(ctx, dir, from, options, notices)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		notice(dir + " is read-only, so its tables and report.html are left as they were")
		found, err = analyse(ctx, from, options, notices, func(store.Dataset, []*study.Family) error { return nil })
	}
	found.Partial, found.Runs = found.Partial || len(from.Damage()) > 0, (&storedRuns{dir: dir}).of
	return found, err
}

// storedRuns reads a folder's runs on demand. It keeps only the last data set's, since a large study's curves may not fit in memory.
type storedRuns struct {
	dir string

	mutex   sync.Mutex
	dataset string
	runs    []*store.Run
}

func (s *storedRuns) of(dataset string) ([]*store.Run, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.runs != nil && s.dataset == dataset {
		return s.runs, nil
	}
	from, err := store.Open(s.dir)
	if err != nil {
		return nil, err
	}
	defer from.Close()
	s.dataset = dataset
	s.runs, err = from.Runs(context.Background(), dataset)
	return s.runs, err
}

func analyse(ctx context.Context, from *store.Store, options study.Options, notices []string, visit func(store.Dataset, []*study.Family) error) (Findings, error) {
	studies, err := study.AnalyseFolder(ctx, from, options, visit)
	runsUnfinished := slices.ContainsFunc(studies, (*study.Study).Partial)
	if from.Unfinished() && !runsUnfinished {
		notices = append(notices, "This report is partial: the latest sweep did not finish. Run it again to finish it.")
	}
	partial := runsUnfinished || from.Unfinished() || len(from.Lost()) > 0
	return Findings{Protocol: from.Protocol(), Studies: studies, Partial: partial, Notices: notices}, err
}

func writeReport(ctx context.Context, dir string, from *store.Store, options study.Options, notices []string) (Findings, error) {
	folder := report.NewFolder(dir)
	found, err := analyse(ctx, from, options, notices, func(d store.Dataset, families []*study.Family) error {
		return folder.WriteCurves(ctx, d, families)
	})
	if err == nil {
		err = folder.WriteConclusions(ctx, found.Protocol, from.Sweeps(), found.Studies, found.Notices...)
	}
	if ctx.Err() != nil {
		return Findings{}, context.Cause(ctx)
	} else if err != nil {
		return Findings{}, fmt.Errorf("cannot write the report (%w): the results are stored, so mend that and run `gradsweep report` on %s", err, dir)
	}
	found.Page = filepath.Join(dir, report.PageName)
	return found, nil
}

// folderNotices says what the folder lacks: results that it once held, or the other shards of its grid.
func folderNotices(from *store.Store) (notices []string) {
	if lost := from.Lost(); len(lost) > 0 {
		notices = append(notices, "This report is partial: the store has lost "+english.Some(lost, "; ", 3)+". Run the sweep again to redo what is lost.")
	}
	if shard := from.LastShard(); len(from.MissingShards()) > 0 {
		notices = append(notices, fmt.Sprintf("This is shard %d of %d, with only some of the settings: merge the shards before you choose one.", shard.Index, shard.Count))
	}
	return notices
}
