package study

import (
	"cmp"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Recommendation is the setting that reached the safe accuracy in the fewest
// operations or, if a target was beyond them all, the most accurate.
type Recommendation struct {
	Setting mlp.Setting
	// Epochs is what the setting's first trial was asked to train: with as many, that run is reproduced.
	Epochs int
	Result *Result
	// Tied are the other settings whose hold-out accuracy cannot be told apart from this one's.
	Tied []*Result
	// Undecided counts those for which there are too few trials to say.
	Undecided int
}

// recommend chooses among a data set's settings. Where a search ended the runs, their accuracies do not compare, so none is tied.
func recommend(groups []*Group, searched bool) *Recommendation {
	if searched {
		groups = slices.DeleteFunc(slices.Clone(groups), func(g *Group) bool { return !g.result.BestRate })
	}
	survived := func(g *Group) bool { return g.result.Peak.Epoch > 0 && g.result.Diverged < len(g.Runs) }
	if !slices.ContainsFunc(groups, survived) {
		return nil
	}
	best := slices.MinFunc(groups, func(a, b *Group) int { return CheaperFirst(a.result, b.result) })
	best.result.Recommended = true
	r := &Recommendation{Setting: best.result.Setting, Epochs: best.Runs[0].Planned, Result: best.result}
	for _, g := range groups {
		if searched || g == best || g.result.Peak.Epoch == 0 {
			continue
		}
		switch d := pairedDifference(Holdout, best, best.atBest(Holdout), g, g.atBest(Holdout)); {
		case !math.IsNaN(d.Low) && !d.includesZero():
			g.result.Tied = new(false)
		case g.result.Diverged > 0: // it is no alternative, whatever its best epochs scored
		case math.IsNaN(d.Low) || d.TooWide():
			r.Undecided++
		default:
			g.result.Tied, r.Tied = new(true), append(r.Tied, g.result)
		}
	}
	slices.SortStableFunc(r.Tied, CheaperFirst)
	return r
}

// CheaperFirst orders settings by their operations to the safe accuracy, then by peak, then by rate.
func CheaperFirst(a, b *Result) int {
	operations := func(r *Result) int64 {
		if r.ToSafe == nil {
			return math.MaxInt64
		}
		return r.ToSafe.Operations
	}
	return cmp.Or(
		cmp.Compare(operations(a), operations(b)),
		cmp.Compare(b.Peak.Accuracy, a.Peak.Accuracy),
		cmp.Compare(b.Rate, a.Rate))
}
