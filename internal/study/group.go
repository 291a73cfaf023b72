package study

import (
	"cmp"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// Family is the settings that differ only in batch and rate.
type Family struct {
	Label  string   // empty if the data set has no other family
	Groups []*Group // by rising batch size, then by falling rate
}

// Group is the trials of one setting.
type Group struct {
	mlp.Setting
	Runs []*Run // one for each trial, in order

	metric  metric.Metric
	parts   mlp.Parts
	all     []*Run // Runs, and any repeats of them on inexact devices
	counted []*Run // the runs that the means are taken over
	epochs  int    // of the longest of those; -1 if there are none
	holdout Curve
	label   string
	result  *Result
}

// families sorts a data set's runs into families and settings. The order of the runs plays no part.
func (s Scorer) families(runs []*store.Run) []*Family {
	bySetting := map[string][]*store.Run{}
	for _, run := range runs {
		key := run.Key()
		bySetting[key] = append(bySetting[key], run)
	}
	var groups []*Group
	var settings []mlp.Setting
	for _, trials := range bySetting {
		groups, settings = append(groups, s.group(trials)), append(settings, trials[0].Setting)
	}
	names := NewNamer(settings)
	slices.SortFunc(groups, func(a, b *Group) int {
		return cmp.Or(names.compareFamilies(a.Setting, b.Setting), cmp.Compare(a.Batch, b.Batch), cmp.Compare(b.Rate, a.Rate))
	})
	var families []*Family
	for i, g := range groups {
		g.label = names.setting(g.Setting, s.parts)
		if i == 0 || names.compareFamilies(g.Setting, groups[i-1].Setting) != 0 {
			families = append(families, &Family{Label: names.Family(g.Setting)})
		}
		f := families[len(families)-1]
		f.Groups = append(f.Groups, g)
	}
	return families
}

// group sorts one setting's runs by trial. Where an inexact device has repeated a trial, the exact run comes first.
func (s Scorer) group(trials []*store.Run) *Group {
	runs := make([]*Run, len(trials))
	for i, stored := range trials {
		runs[i] = newRun(stored, metric.Of(stored.Setting), s.parts, s.variations)
	}
	inexact := map[bool]int{true: 1}
	slices.SortFunc(runs, func(a, b *Run) int {
		return cmp.Or(
			cmp.Compare(a.Trial, b.Trial),
			cmp.Compare(inexact[a.State.Inexact], inexact[b.State.Inexact]),
			cmp.Compare(b.State.Epoch(), a.State.Epoch()),
			cmp.Compare(a.Device, b.Device))
	})
	return newGroup(runs, s.parts)
}

func newGroup(runs []*Run, parts mlp.Parts) *Group {
	g := &Group{Setting: runs[0].Setting, metric: runs[0].metric, parts: parts, all: runs, epochs: -1}
	g.Runs = slices.CompactFunc(slices.Clone(runs), func(a, b *Run) bool { return a.Trial == b.Trial })
	// A run that was interrupted early would lower the mean of those that finished.
	someDone := slices.ContainsFunc(g.Runs, func(r *Run) bool { return r.Status() == store.Done })
	for _, run := range g.Runs {
		if run.State.Epoch() >= 0 && !(someDone && run.Status() == store.Interrupted) {
			g.counted = append(g.counted, run)
			g.epochs = max(g.epochs, run.State.Epoch())
		}
	}
	g.holdout = Curve{g.Rate, metric.Curve{Metric: g.metric, Values: g.Mean(Holdout)}}
	return g
}

// asSearched returns the group as a policy sees it: see [SearchCurve].
func (g *Group) asSearched() *Group {
	if g.Runs[0].records[Holdout].Variation == 0 {
		return g
	}
	runs := make([]*Run, len(g.all))
	for i, run := range g.all {
		runs[i] = newRun(run.Run, g.metric, g.parts, nil)
	}
	return newGroup(runs, g.parts)
}

// measure is a figure of a run, NaN if the run has none.
type measure func(*Run) float64

func holdoutAt(epoch int) measure { return func(run *Run) float64 { return run.holdoutAt(epoch) } }

func atBest(p Part) measure { return func(run *Run) float64 { return run.atBest(p) } }

// sample returns the measure of each counted run, leaving out NaNs.
func (g *Group) sample(m measure) []float64 {
	var values []float64
	for _, run := range g.counted {
		if v := m(run); !math.IsNaN(v) {
			values = append(values, v)
		}
	}
	return values
}

// trial returns the counted run of a trial, or nil.
func (g *Group) trial(trial int) *Run {
	i, found := slices.BinarySearchFunc(g.counted, trial, func(r *Run, t int) int { return cmp.Compare(r.Trial, t) })
	if !found {
		return nil
	}
	return g.counted[i]
}

// work is the mean of the runs' counts up to an epoch, rounded.
func (g *Group) work(epoch int) mlp.Counts {
	var total mlp.Counts
	for _, run := range g.counted {
		total.Add(run.State.Ledger.Through(min(epoch, run.State.Epoch())), 1)
	}
	n := int64(max(1, len(g.counted)))
	for _, count := range total.Fields() {
		*count = (*count + n/2) / n
	}
	return total
}

func curvesOf(groups []*Group) []Curve {
	curves := make([]Curve, len(groups))
	for i, g := range groups {
		curves[i] = g.holdout
	}
	return curves
}

func resultsOf(groups []*Group) (results []*Result) {
	for _, g := range groups {
		results = append(results, g.result)
	}
	return results
}

// bySize splits the family's settings by batch size, rising.
func (f *Family) bySize() [][]*Group {
	return GroupAdjacent(f.Groups, func(a, b *Group) bool { return a.Batch == b.Batch })
}

// GroupAdjacent splits the items wherever two neighbours do not belong together.
func GroupAdjacent[T any](items []T, together func(a, b T) bool) (groups [][]T) {
	for i, item := range items {
		if i == 0 || !together(items[i-1], item) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], item)
	}
	return groups
}

// Has reports whether a part has any rows.
func (g *Group) Has(p Part) bool { return g.Runs[0].records[p].Rows > 0 }

// Mean is the mean score by epoch, from the untrained network on, or nil for a part with no rows.
func (g *Group) Mean(p Part) []float64 {
	if !g.Has(p) {
		return nil
	}
	trials := make([]totals, len(g.counted))
	for i, run := range g.counted {
		trials[i] = run.totals(p)
	}
	return weightedMean(make([]float64, g.epochs+1), g.divisor(p), trials, slices.Repeat([]float64{1}, len(trials)))
}

func (g *Group) divisor(p Part) float64 { return g.metric.Divisor(g.Runs[0].records[p].Part) }

// weightedMean overwrites sums with the mean curve of some trials, each taken so many times.
// If the trials' parts are equal, the sums are whole numbers, and so exact.
func weightedMean(sums []float64, divisor float64, trials []totals, times []float64) []float64 {
	clear(sums)
	taken := 0.0
	for i, t := range trials {
		if times[i] == 0 {
			continue
		}
		taken += times[i]
		weight := times[i] * (divisor / t.divisor) // the divisors differ if the trials' parts do, as folds may
		recorded := t.byEpoch[:min(len(t.byEpoch), len(sums))]
		for epoch, total := range recorded {
			sums[epoch] += float64(weight * total) // converted, so that it is never fused
		}
		for epoch := len(recorded); epoch < len(sums); epoch++ {
			sums[epoch] += float64(weight * t.after)
		}
	}
	return divide(sums, taken*divisor)
}

func divide(values []float64, by float64) []float64 {
	for i := range values {
		values[i] /= by
	}
	return values
}
