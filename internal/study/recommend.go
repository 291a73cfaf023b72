package study

import (
	"cmp"
	"math"
	"slices"
)

// Recommendation is the setting that reached the safe score in the fewest
// operations or, if a target was beyond them all, the one with the best peak.
type Recommendation struct {
	// Epochs is what the setting's first trial was asked to train: with as many, that run is reproduced.
	Epochs int
	Result *Result
	// Tied are the other settings whose hold-out score cannot be told apart from this one's.
	Tied []*Result
	// Undecided counts those for which there are too few trials to say.
	Undecided int
}

// recommend chooses among a data set's settings. Where a search ended the runs, their scores do not compare, so none is tied.
func (s *Study) recommend(groups []*Group) *Recommendation {
	searched := s.Options.Searched
	if searched {
		groups = slices.DeleteFunc(slices.Clone(groups), func(g *Group) bool { return !g.result.BestRate })
	}
	survived := func(g *Group) bool { return g.hasLearnt() && g.result.Diverged < len(g.Runs) }
	if !slices.ContainsFunc(groups, survived) {
		return nil
	}
	best := slices.MinFunc(groups, func(a, b *Group) int { return s.CheaperFirst(a.result, b.result) })
	best.result.Recommended = true
	r := &Recommendation{Epochs: best.Runs[0].Planned, Result: best.result}
	for _, g := range groups {
		if searched || g == best || !g.hasLearnt() {
			continue
		}
		switch d := pairedDifference(Holdout, best, atBest(Holdout), g, atBest(Holdout)); {
		case !math.IsNaN(d.Low) && !d.includesZero():
			g.result.Tied = new(false)
		case g.result.Diverged > 0: // it is no alternative, whatever its best epochs scored
		case math.IsNaN(d.Low) || d.TooWide():
			r.Undecided++
		default:
			g.result.Tied, r.Tied = new(true), append(r.Tied, g.result)
		}
	}
	slices.SortStableFunc(r.Tied, s.CheaperFirst)
	return r
}

// hasLearnt reports whether the mean hold-out curve is ever better than a failed run's.
func (g *Group) hasLearnt() bool { return g.holdout.Reach(g.metric.Failed()) > 0 }

// CheaperFirst orders settings by their operations to the safe score, then by peak, then by rate.
func (s *Study) CheaperFirst(a, b *Result) int {
	operations := func(r *Result) int64 {
		if r.ToSafe == nil {
			return math.MaxInt64
		}
		return r.ToSafe.Operations
	}
	return cmp.Or(
		cmp.Compare(operations(a), operations(b)),
		s.Metric.BetterFirst(a.Peak.Value, b.Peak.Value),
		cmp.Compare(b.Rate, a.Rate))
}
