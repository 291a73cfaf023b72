package report

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gradsweep/gradsweep/internal/atomicfile"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// PageName is the name of the page in the folder of results.
const PageName = "report.html"

// Source is a folder's stored results.
type Source interface {
	Protocol() store.Protocol
	Datasets() []store.Dataset
	Sweeps() []store.Sweep
	Runs(dataset string) ([]*store.Run, error)
}

// Write studies each data set, in order of name, and writes every table and the
// page into dir. It holds one data set's runs at a time. The page shows the notices under its answer.
func Write(dir string, from Source, o study.Options, notices ...string) ([]*study.Study, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	datasets := slices.SortedFunc(slices.Values(from.Datasets()), func(a, b store.Dataset) int { return cmp.Compare(a.Name, b.Name) })
	var studies []*study.Study
	taken := stems{}
	for _, d := range datasets {
		runs, err := from.Runs(d.Name)
		if err != nil {
			return nil, fmt.Errorf("reading the runs of %q: %w", d.Name, err)
		}
		studies = append(studies, study.Analyse(from.Protocol(), d, runs, o))
		for _, f := range study.Families(runs, d.Parts) {
			if err := writeAppendix(filepath.Join(dir, taken.claim(d.Name, f.Label)), d, f); err != nil {
				return nil, err
			}
		}
	}
	for _, sheet := range sheets(studies) {
		if err := atomicfile.Write(filepath.Join(dir, sheet.file), sheet.write); err != nil {
			return nil, err
		}
	}
	p := newPage(from.Protocol(), from.Sweeps(), studies)
	p.Notices = append(p.Notices, notices...)
	if err := atomicfile.Write(filepath.Join(dir, PageName), p.write); err != nil {
		return nil, err
	}
	return studies, nil
}
