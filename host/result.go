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

// What a ladder found, and its parts. Package [api] lists their fields.
type (
	Answer    = api.Answer
	Family    = api.Family
	BatchCost = api.BatchCost
	Advice    = api.Advice
)

// Curves are a run's scores and mean losses by epoch. [api.Curves] lists its fields.
type Curves = api.Curves

// ScoreName says what a setting's scores measure: "accuracy", "balanced accuracy" or "R²".
func ScoreName(s Setting) string { return metric.Of(mlp.Setting(s)).String() }

// Result is what a sweep found. [WriteJSON] prints it as the command does.
type Result struct {
	// Answers has one for each data set, family and target of a grid that is a Ladder.
	Answers []Answer  `json:"answers,omitempty"`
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
		for _, a := range s.Answers {
			r.Answers = append(r.Answers, a.Answer)
		}
	}
	r.Seconds.Total = time.Since(began).Seconds()
	return r
}

// WriteText writes the answer and the tables that end a sweep on the terminal. The wording is for people, and may change.
func (r *Result) WriteText(w io.Writer) error { return r.WriteTextWithCommands(w, nil) }

// WriteTextWithCommands is WriteText, with a line of the caller's under the advice of each data set that has Answers. commands is by the data set's name.
func (r *Result) WriteTextWithCommands(w io.Writer, commands map[string]string) error {
	return report.Text(w, r.found.Studies, commands, r.found.Notices...)
}

// Recommendation is the setting to use on a data set: the best Advice for the hardest target of its Answers
// or, for a grid that is no Ladder, the setting that reached the safe accuracy in the fewest operations.
type Recommendation struct {
	Dataset string
	// Grid has that one setting. With it [Train] repeats the setting's trial 0, bit for bit.
	Grid Grid
	// Source and Reading are what [Load] was given, and Test what [Data.WithTest] was.
	// Paths are absolute. Source is empty for data from memory.
	Source, Test string
	Reading      ReadOptions
}

// Recommendations has one for each data set, except those with nothing to advise, as when every run diverged.
func (r *Result) Recommendations() (all []Recommendation) {
	for _, s := range r.found.Studies {
		var setting mlp.Setting
		var epochs int
		if a := s.Leading; a != nil && a.Advice != nil {
			setting, epochs = a.Advised, a.Advice.Epochs
		} else if s.Recommended != nil {
			setting, epochs = mlp.Setting(s.Recommended.Result.Setting), s.Recommended.Epochs
		} else {
			continue
		}
		setting.Hidden = slices.Clone(setting.Hidden)
		if setting.Batch == s.Dataset.Parts.Train {
			setting.Batch = FullBatch
		}
		read, _ := dataset.DecodeReading(s.Dataset.Reading) // verify reports a damaged one
		g := plan.GridUnder(r.found.Protocol, setting)
		g.Epochs, g.Trials = cmp.Or(g.Epochs, epochs), 1
		all = append(all, Recommendation{s.Dataset.Name, g, s.Dataset.Source, read.Test, read.Options})
	}
	return all
}
