package host

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/gradsweep/gradsweep/internal/report"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// ReportOptions are the choices of [Report] and [Merge].
type ReportOptions struct {
	// Target is as in [SweepOptions].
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
	studies, page, err := writeReport(dir, stored, target)
	if err != nil {
		return nil, err
	}
	result := newResult(studies, stored.Protocol())
	result.Page, result.Seconds.Total = page, time.Since(began).Seconds()
	return result, nil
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

func writeReport(dir string, from *store.Store, target float64) (studies []*study.Study, page string, err error) {
	if studies, err = report.Write(dir, from, study.Options{Target: target}); err != nil {
		return nil, "", fmt.Errorf("cannot write the report (%w): the results are stored, so mend that and run `gradsweep report` on %s", err, dir)
	}
	return studies, filepath.Join(dir, report.PageName), nil
}
