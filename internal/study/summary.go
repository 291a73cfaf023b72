package study

import (
	"math"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// SummaryRow is the result of one setting over its trials: a row of summary.csv.
// Accuracies run from 0 to 1. A figure that is not available is nil: the accuracy of a
// part with no rows, an interval from one trial, or the cost of an accuracy never reached.
// host.Summary documents the fields.
type SummaryRow struct {
	Dataset string `json:"dataset"`
	mlp.Setting
	Trials      int `json:"trials"`
	Diverged    int `json:"diverged"`
	Interrupted int `json:"interrupted"`
	Short       int `json:"short,omitempty"`

	HoldoutAccuracy *float64 `json:"holdout_accuracy" csv:"percent"`
	HoldoutLow      *float64 `json:"holdout_low" csv:"percent"`
	HoldoutHigh     *float64 `json:"holdout_high" csv:"percent"`
	TestAccuracy    *float64 `json:"test_accuracy" csv:"percent"`
	TestLow         *float64 `json:"test_low" csv:"percent"`
	TestHigh        *float64 `json:"test_high" csv:"percent"`
	TrainAccuracy   *float64 `json:"train_accuracy" csv:"percent"`

	PeakAccuracy *float64 `json:"peak_accuracy" csv:"percent"`
	PeakEpoch    *int     `json:"peak_epoch"`
	Rising       bool     `json:"rising"`

	SafeAccuracy        *float64 `json:"safe_accuracy" csv:"percent"`
	EpochsToSafe        *int64   `json:"epochs_to_safe"`
	PresentationsToSafe *int64   `json:"presentations_to_safe"`
	UpdatesToSafe       *int64   `json:"updates_to_safe"`
	CrossingsToSafe     *int64   `json:"crossings_to_safe"`
	OperationsToSafe    *int64   `json:"operations_to_safe"`
	SecondsToSafe       *float64 `json:"seconds_to_safe"`

	Recommended bool  `json:"recommended"`
	Tied        *bool `json:"tied"`

	Epochs     int64   `json:"epochs"`
	Crossings  int64   `json:"crossings"`
	Operations int64   `json:"operations"`
	Seconds    float64 `json:"seconds"`
	Packed     bool    `json:"packed"`
	Device     string  `json:"device"`
	Exact      bool    `json:"exact"`
}

func summarise(d store.Dataset, g *Group, safe float64) *Result {
	r := &Result{Label: g.label, Peak: g.holdout.peak(), Test: g.accuracy(Test), Guess: guess(d, g.Setting)}
	whole := g.work(g.epochs)
	r.SummaryRow = SummaryRow{
		Dataset:      d.Name,
		Setting:      forJSON(g.Setting),
		Trials:       len(g.counted),
		TestAccuracy: known(r.Test.Mean),
		TestLow:      known(r.Test.Low),
		TestHigh:     known(r.Test.High),
		Rising:       g.rising(),
		SafeAccuracy: known(safe),
		Epochs:       whole.Epochs,
		Crossings:    whole.Crossings,
		Operations:   whole.Operations,
	}
	r.describeRuns(g)
	if holdout := g.accuracy(Holdout); d.Parts.Holdout > 0 {
		r.HoldoutAccuracy, r.HoldoutLow, r.HoldoutHigh = known(holdout.Mean), known(holdout.Low), known(holdout.High)
	} else {
		r.TrainAccuracy = known(holdout.Mean)
	}
	if r.Peak.Epoch > 0 {
		r.PeakAccuracy, r.PeakEpoch = new(r.Peak.Accuracy), new(r.Peak.Epoch)
		r.AtChance = atChance(d, g.Setting, r.Peak.Accuracy)
	}
	if r.SafeEpoch = g.holdout.reach(safe); r.SafeEpoch > 0 {
		work := g.work(r.SafeEpoch)
		r.ToSafe = &work
		r.EpochsToSafe, r.PresentationsToSafe, r.UpdatesToSafe = new(work.Epochs), new(work.Presentations), new(work.Updates)
		r.CrossingsToSafe, r.OperationsToSafe = new(work.Crossings), new(work.Operations)
		r.SecondsToSafe = known(mean(g.sample(secondsThrough(r.SafeEpoch))))
	}
	r.Curve = g.chartPoints(r.Peak.Epoch, r.SafeEpoch)
	return r
}

// describeRuns fills in how the runs ended, and where and for how long they ran.
func (r *Result) describeRuns(g *Group) {
	var devices []string
	r.Exact = true
	for _, run := range g.Runs {
		switch statusOf(run) {
		case Short:
			r.Short++
		case store.Diverged:
			r.Diverged++
		case store.Interrupted:
			r.Interrupted++
		}
		r.Exact = r.Exact && !run.State.Inexact
		r.Packed = r.Packed || run.Packed
		if run.Device != "" {
			devices = append(devices, run.Device)
		}
	}
	slices.Sort(devices)
	r.Device = strings.Join(slices.Compact(devices), " + ")
	if seconds := g.sample(func(run *store.Run) float64 { return run.Seconds }); len(seconds) > 0 {
		r.Seconds = mean(seconds)
	}
}

func secondsThrough(epoch int) measure {
	return func(run *store.Run) float64 {
		all := run.State.Counts().Operations
		if run.Packed || all == 0 {
			return math.NaN()
		}
		return run.Seconds * float64(run.State.Ledger.Through(epoch).Operations) / float64(all)
	}
}
