package host

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/destination"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/report"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// Curves returns the curves of one of the result's Runs. After [Report] or [Merge] it reads them from the folder.
func (r *Result) Curves(run Run) (Curves, error) {
	for _, s := range r.found.Studies {
		if s.Dataset.Name != run.Dataset {
			continue
		}
		runs, err := r.found.Runs(run.Dataset)
		if err != nil {
			return Curves{}, err
		}
		key := mlp.Setting(run.Setting).Key()
		if i := slices.IndexFunc(runs, func(other *store.Run) bool {
			return other.Trial == run.Trial && other.State.Inexact != run.Exact && (run.Exact || other.Device == run.Device) && other.Key() == key
		}); i >= 0 {
			return study.NewScorer(runs, s.Dataset.Parts).Curves(runs[i]), nil
		}
	}
	return Curves{}, badInput("the result has no run %s: give one of its Runs", mlp.RunName(run.Dataset, mlp.Setting(run.Setting), run.Trial))
}

// WriteTidy writes all the curves as one CSV table, with a row for each run and epoch.
func (r *Result) WriteTidy(w io.Writer) error { return report.Tidy(w, r.found.Studies, r.found.Runs) }

// SaveTidy writes that table to a file, whole or not at all. It replaces only an empty file or an earlier such table.
func (r *Result) SaveTidy(path string) error {
	var inputs []string
	for _, s := range r.found.Studies {
		read, _ := dataset.DecodeReading(s.Dataset.Reading) // verify reports a damaged one
		inputs = append(inputs, s.Dataset.Source, read.Test)
	}
	return destination.Tidy.Write(path, r.WriteTidy, inputs...)
}

// WriteFigures writes each chart of the report into a folder, which it makes if need be, as an SVG file that stands alone.
func (r *Result) WriteFigures(dir string) error {
	if existing, err := os.Stat(dir); dir == "" || err == nil && !existing.IsDir() {
		return badInput("--figures cannot be %q: name a folder", dir)
	}
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		err = report.NewFolder(dir).WriteFigures(context.Background(), r.found.Studies)
	}
	if err != nil {
		return fmt.Errorf("cannot write the figures (%w): name a folder that you can write to", err)
	}
	return nil
}
