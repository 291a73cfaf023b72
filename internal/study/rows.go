package study

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

func runRow(d store.Dataset, run *Run) api.Run {
	row := api.Run{
		Dataset:      d.Name,
		Setting:      publicSetting(run.Setting),
		Trial:        run.Trial,
		Device:       run.Device,
		Status:       statusOf(run),
		Exact:        !run.State.Inexact,
		Weights:      cmp.Or(run.Weights, mlp.NewNetwork(d.Inputs, run.Hidden, d.Classes).Weights()),
		TrainRows:    cmp.Or(run.Parts, d.Parts).Train,
		BestEpoch:    epochOf(run.Run, d.Parts, run.State.BestEpoch),
		TestAccuracy: known(run.atBest(Test)),
		Digest:       run.Digest,
		Counts:       run.State.Counts(),
		CountsToBest: run.State.CountsToBest(),
		Seconds:      run.Seconds,
		Packed:       run.Packed,
	}
	if accuracy := known(run.atBest(Holdout)); d.Parts.Holdout > 0 {
		row.HoldoutAccuracy = accuracy
	} else {
		row.TrainAccuracy = accuracy
	}
	return row
}

// epochOf is the epoch in which a scoring point of a run lies.
func epochOf(run *store.Run, usual mlp.Parts, point int) int {
	if !run.WithinEpochs {
		return point
	}
	parts := cmp.Or(run.Parts, usual)
	return run.ForTrial(usual, parts).Timeline(parts).Lesson(point).Epoch
}

// summarise takes the epoch at which the group reached the safe score, or 0.
func (s *Study) summarise(g *Group, safeEpoch int) *Result {
	d, guess := s.Dataset, Chance(g.metric, s.Dataset, g.Setting)
	r := &Result{Label: g.label, Peak: g.holdout.Peak(), Test: g.meanAtBest(Test), Guess: math.NaN(), SafeEpoch: safeEpoch}
	if g.Has(Test) {
		r.Guess = guess
	}
	whole := g.work(g.epochs)
	r.Summary = api.Summary{
		Dataset:      d.Name,
		Setting:      publicSetting(g.Setting),
		Trials:       len(g.counted),
		TestAccuracy: known(r.Test.Mean),
		TestLow:      known(r.Test.Low),
		TestHigh:     known(r.Test.High),
		Rising:       !g.WithinEpochs && g.asSearched().rising(),
		SafeAccuracy: known(s.Safe),
		Epochs:       whole.Epochs,
		Crossings:    whole.Crossings,
		Operations:   whole.Operations,
	}
	r.describeRuns(g)
	if holdout := g.meanAtBest(Holdout); d.Parts.Holdout > 0 {
		r.HoldoutAccuracy, r.HoldoutLow, r.HoldoutHigh = known(holdout.Mean), known(holdout.Low), known(holdout.High)
	} else {
		r.TrainAccuracy = known(holdout.Mean)
	}
	if r.Peak.Epoch > 0 {
		r.PeakAccuracy, r.PeakEpoch = new(r.Peak.Value), new(epochOf(g.Runs[0].Run, d.Parts, r.Peak.Epoch))
		r.AtChance = atChance(g.metric, guess, r.Peak.Value, d.Parts.HoldoutSpan().Len())
	}
	if r.SafeEpoch > 0 {
		work := g.work(r.SafeEpoch)
		r.ToSafe = &work
		r.EpochsToSafe, r.PresentationsToSafe, r.UpdatesToSafe = new(work.Epochs), new(work.Presentations), new(work.Updates)
		r.CrossingsToSafe, r.OperationsToSafe = new(work.Crossings), new(work.Operations)
		r.SecondsToSafe = known(mean(g.sample(secondsThrough(r.SafeEpoch))))
	}
	if !g.WithinEpochs {
		r.Curve = g.chartPoints(r.Peak.Epoch, r.SafeEpoch)
	}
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
	if seconds := g.sample(func(run *Run) float64 { return run.Seconds }); len(seconds) > 0 {
		r.Seconds = mean(seconds)
	}
}

func secondsThrough(epoch int) measure {
	return func(run *Run) float64 {
		all := run.State.Counts().Operations
		if run.Packed || all == 0 {
			return math.NaN()
		}
		return run.Seconds * float64(run.State.Ledger.Through(epoch).Operations) / float64(all)
	}
}

// Short is the status of a finished run that a policy ended before the epochs that its sweep allowed.
const Short = "short"

func statusOf(run *Run) string {
	if run.Short && couldGoOn(run) {
		return Short
	}
	return run.Status()
}

// publicSetting makes a network with no hidden layer print as [] instead of null.
func publicSetting(s mlp.Setting) api.Setting {
	s.Hidden = append([]int{}, s.Hidden...)
	return api.Setting(s)
}

// known is nil for a figure that is not available.
func known(v float64) *float64 {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return nil
	}
	return &v
}
