package study

import (
	"cmp"
	"math"
	"slices"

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
	Runs []*store.Run // one for each trial, in order

	parts   mlp.Parts
	label   string
	counted []*store.Run // the runs that the means are taken over
	epochs  int          // of the longest of those; -1 if there are none
	holdout curve
	result  *Result
}

// Families sorts a data set's runs into families and settings. The order of the runs plays no part.
func Families(runs []*store.Run, parts mlp.Parts) []*Family {
	var groups []*Group
	var settings []mlp.Setting
	for _, trials := range bySetting(runs) {
		groups = append(groups, newGroup(trials, parts))
		settings = append(settings, trials[0].Setting)
	}
	names := NewNamer(settings)
	slices.SortStableFunc(groups, func(a, b *Group) int { return names.compareFamilies(a.Setting, b.Setting) })
	var families []*Family
	for i, g := range groups {
		g.label = names.setting(g.Setting, parts)
		if i == 0 || names.compareFamilies(g.Setting, groups[i-1].Setting) != 0 {
			families = append(families, &Family{Label: names.Family(g.Setting)})
		}
		f := families[len(families)-1]
		f.Groups = append(f.Groups, g)
	}
	return families
}

// bySetting lists each setting's runs by trial. Where an inexact device has
// repeated a trial, the exact run comes first.
func bySetting(runs []*store.Run) [][]*store.Run {
	var lists [][]*store.Run
	index := map[string]int{}
	for _, run := range runs {
		key := settingKey(run.Setting)
		if _, seen := index[key]; !seen {
			index[key] = len(lists)
			lists = append(lists, nil)
		}
		lists[index[key]] = append(lists[index[key]], run)
	}
	slices.SortFunc(lists, func(a, b []*store.Run) int { return compareSettings(a[0].Setting, b[0].Setting) })
	for _, list := range lists {
		slices.SortFunc(list, func(a, b *store.Run) int {
			return cmp.Or(
				cmp.Compare(a.Trial, b.Trial),
				falseFirst(a.State.Inexact, b.State.Inexact),
				cmp.Compare(b.State.Epoch(), a.State.Epoch()),
				cmp.Compare(a.Device, b.Device))
		})
	}
	return lists
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func newGroup(trials []*store.Run, parts mlp.Parts) *Group {
	g := &Group{Setting: trials[0].Setting, parts: parts, epochs: -1}
	g.Runs = slices.CompactFunc(slices.Clone(trials), func(a, b *store.Run) bool { return a.Trial == b.Trial })
	// A run that was interrupted early would lower the mean of those that finished.
	someDone := slices.ContainsFunc(g.Runs, func(r *store.Run) bool { return r.Status() == store.Done })
	for _, run := range g.Runs {
		if run.State.Epoch() >= 0 && !(someDone && run.Status() == store.Interrupted) {
			g.counted = append(g.counted, run)
			g.epochs = max(g.epochs, run.State.Epoch())
		}
	}
	g.holdout = curve{g.Rate, g.Mean(Holdout)}
	return g
}

// FullScore is the score that stands for an accuracy of 1 in the first run. It is 0 for a part with no rows.
func (g *Group) FullScore(p Part) float64 {
	if p.rows(g.parts) == 0 {
		return 0
	}
	return p.fullScore(g.Runs[0], g.parts)
}

// Rescale turns a run's scores into shares of FullScore. It is 1 unless the trials' parts differ, as folds may.
func (g *Group) Rescale(run *store.Run, p Part) float64 {
	return g.FullScore(p) / p.fullScore(run, g.parts)
}

// Mean is the mean accuracy by epoch, from the untrained network on, or nil for a part with no rows.
func (g *Group) Mean(p Part) []float64 {
	if g.FullScore(p) == 0 {
		return nil
	}
	sums := make([]float64, g.epochs+1)
	for _, run := range g.counted {
		addScores(sums, run, p, g.Rescale(run, p))
	}
	return divide(sums, float64(len(g.counted))*g.FullScore(p))
}

// addScores adds a run's scores, multiplied by times, to sums. With equal parts the sums are whole numbers, and so exact.
func addScores(sums []float64, run *store.Run, p Part, times float64) {
	scores, after := p.Scores(run)
	scores = scores[:min(len(scores), len(sums))]
	head, tail := sums[:len(scores)], sums[len(scores):]
	for epoch, score := range scores {
		head[epoch] += float64(times * float64(score)) // converted, so that it is never fused
	}
	for epoch := range tail {
		tail[epoch] += float64(times * float64(after))
	}
}

func divide(values []float64, by float64) []float64 {
	for i := range values {
		values[i] /= by
	}
	return values
}

// measure is a figure of a run, NaN if the run has none.
type measure func(*store.Run) float64

// holdoutAt measures what a run adds to the mean hold-out curve at an epoch.
func (g *Group) holdoutAt(epoch int) measure {
	return func(run *store.Run) float64 {
		scores, score := Holdout.Scores(run)
		if epoch < len(scores) {
			score = scores[epoch]
		}
		return float64(score) / Holdout.fullScore(run, g.parts)
	}
}

func (g *Group) atBest(p Part) measure {
	return func(run *store.Run) float64 { return p.atBest(run, g.parts) }
}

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
func (g *Group) trial(trial int) *store.Run {
	i, found := slices.BinarySearchFunc(g.counted, trial, func(r *store.Run, t int) int { return cmp.Compare(r.Trial, t) })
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

func curvesOf(groups []*Group) []curve {
	curves := make([]curve, len(groups))
	for i, g := range groups {
		curves[i] = g.holdout
	}
	return curves
}

// withBatch returns the family's settings of one batch size.
func (f *Family) withBatch(batch int) []*Group {
	return slices.DeleteFunc(slices.Clone(f.Groups), func(g *Group) bool { return g.Batch != batch })
}

// batches lists the family's batch sizes, rising.
func (f *Family) batches() (sizes []int) {
	for _, g := range f.Groups {
		sizes = append(sizes, g.Batch)
	}
	return slices.Compact(sizes)
}
