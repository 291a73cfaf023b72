package host

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/report"
	"github.com/gradsweep/gradsweep/internal/sweep"
)

// Run is the result of one setting on one trial: a row of runs.csv. [api.Run] lists its fields.
type Run = api.Run

// Summary is the result of one setting over all its trials: a row of summary.csv. [api.Summary] lists its fields.
type Summary = api.Summary

// Curves are a run's scores and mean losses by epoch. [api.Curves] lists its fields.
type Curves = api.Curves

// ScoreName says what a setting's scores measure: "accuracy", "balanced accuracy" or "R²".
func ScoreName(s Setting) string { return metric.Of(mlp.Setting(s)).String() }

// Result is what a sweep found. [WriteJSON] prints it as the command does.
type Result struct {
	Runs    []Run     `json:"runs"`
	Summary []Summary `json:"summary"`
	Seconds Seconds   `json:"seconds"`
	// Reused counts the runs that were finished already.
	Reused int `json:"reused"`
	// Partial says that training is unfinished, or that stored results are lost.
	Partial bool `json:"partial"`
	// Page is the path of report.html, if one was written.
	Page string `json:"report,omitempty"`

	found sweep.Findings
}

// Seconds is wall time.
type Seconds struct {
	Total float64 `json:"total"`
	// Train is for training and scoring, without loading, kernel builds or reports.
	Train float64 `json:"train"`
}

func newResult(found sweep.Findings, began time.Time) *Result {
	r := &Result{Runs: []Run{}, Summary: []Summary{}, Partial: found.Partial, Page: found.Page, found: found}
	for _, s := range found.Studies {
		r.Runs, r.Summary = append(r.Runs, s.Runs...), append(r.Summary, s.Summary()...)
	}
	r.Seconds.Total = time.Since(began).Seconds()
	return r
}

// WriteText writes the tables that end a sweep on the terminal, and the answer in a sentence.
// The wording is for people, and may change.
func (r *Result) WriteText(w io.Writer) error {
	return report.Text(w, r.found.Studies, r.found.Notices...)
}

// Recommendation is the setting to use on a data set: the one that reached the safe accuracy in the fewest operations.
type Recommendation struct {
	Dataset string
	// Grid has that one setting. With it [Train] repeats the setting's trial 0, bit for bit.
	Grid Grid
	// Source and Reading are what [Load] was given, and Test what [Data.WithTest] was.
	// Paths are absolute. Source is empty for data from memory.
	Source, Test string
	Reading      ReadOptions
}

// Recommendations has one for each data set, except those on which every run diverged or none has trained.
func (r *Result) Recommendations() (all []Recommendation) {
	for _, s := range r.found.Studies {
		if s.Recommended == nil {
			continue
		}
		setting := mlp.Setting(s.Recommended.Result.Setting)
		setting.Hidden = slices.Clone(setting.Hidden)
		if setting.Batch == s.Dataset.Parts.Train {
			setting.Batch = FullBatch
		}
		read, _ := dataset.DecodeReading(s.Dataset.Reading) // verify reports a damaged one
		g := plan.GridUnder(r.found.Protocol, setting)
		g.Epochs, g.Trials = cmp.Or(g.Epochs, s.Recommended.Epochs), 1
		all = append(all, Recommendation{s.Dataset.Name, g, s.Dataset.Source, read.Test, read.Options})
	}
	return all
}
