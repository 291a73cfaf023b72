package host

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/gradsweep/gradsweep/internal/destination"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/fit"
	"github.com/gradsweep/gradsweep/internal/report"
	"github.com/gradsweep/gradsweep/internal/store"
)

// CheckModelPath finds, before any training, whether [Model.Save] will be able to write to a path. It changes nothing.
// out is [api.FitOptions.Out], or empty. The model may go into that folder, though only [Fit] will make it.
func CheckModelPath(path, out string) error {
	if out == "" || path == "" {
		return destination.Model.Try(path)
	}
	for _, runs := range fit.Folders(out) {
		if destination.Within(runs, path) || destination.Within(path, runs) {
			return badInput("--model %s clashes with --out %s, which keeps runs in %s: name another file, such as %s",
				path, out, runs, filepath.Join(out, "model.safetensors"))
		}
	}
	if folder := filepath.Dir(path); destination.Within(out, folder) && !exists(folder) {
		return nil
	}
	return destination.Model.Try(path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// checkReportFolder refuses, before any training, a folder in which the report would have to replace a file of the user's.
func checkReportFolder(data []*Data, out string) error {
	var names, inputs []string
	for _, d := range data {
		names, inputs = append(names, d.set.Name), append(inputs, d.set.Source, d.reading.Test)
	}
	entries, _ := os.ReadDir(out) // it may not be there yet, and the store reports any other fault
	for _, entry := range entries {
		if report.MayWrite(entry.Name(), names) {
			if err := destination.Report.Check(filepath.Join(out, entry.Name()), inputs...); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkNotFitFolder names the sweeps' folders within one that fit made.
func checkNotFitFolder(dir string) error {
	holdsSweep := func(dir string) bool { return slices.ContainsFunc(store.Files(dir), exists) }
	sweeps := slices.DeleteFunc(fit.Folders(dir), func(folder string) bool { return !holdsSweep(folder) })
	if len(sweeps) == 0 || holdsSweep(dir) {
		return nil
	}
	return badInput("%s is the folder of a fit, which has a sweep for each encoding: name %s", dir, english.Or(sweeps))
}
