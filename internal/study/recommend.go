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
}

func recommend(groups []*Group) *Recommendation {
	survived := func(g *Group) bool { return g.result.Peak.Epoch > 0 && g.result.Diverged < len(g.Runs) }
	if !slices.ContainsFunc(groups, survived) {
		return nil
	}
	best := slices.MinFunc(groups, func(a, b *Group) int { return CheaperFirst(a.result, b.result) })
	best.result.Recommended = true
	r := &Recommendation{Setting: best.result.Setting, Epochs: best.Runs[0].Planned, Result: best.result}
	for _, g := range groups {
		if g == best || g.result.Peak.Epoch == 0 {
			continue
		}
		d := pairedDifference(Holdout, best, best.atBest(Holdout), g, g.atBest(Holdout))
		if math.IsNaN(d.Low) {
			continue
		}
		g.result.Tied = new(d.Low <= tolerance && -tolerance <= d.High)
		if *g.result.Tied {
			r.Tied = append(r.Tied, g.result)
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
