package study

import (
	"cmp"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// Course is one setting's mean hold-out curve, by the scoring points of trial 0. A ladder's search and
// its answers both go by courses, so they agree. As in [SearchCurve], a negative R² counts as 0.
type Course struct {
	Curve
	Batch int
	// Diverged says that some trial did.
	Diverged bool

	runs []*store.Run
	// points has, for each trial, its own scoring point at each of the curve's, and scores its score there.
	points [][]int
	scores []totals
}

// CourseOf takes one run of each trial. The curve ends where the first run that could go on does, and at the latest at the point last.
func CourseOf(runs []*store.Run, parts mlp.Parts, m metric.Metric, last int) *Course {
	c := &Course{Curve: Curve{runs[0].Rate, metric.Curve{Metric: m}}, Batch: runs[0].Batch, runs: runs}
	usual, end := runs[0].Timeline(parts), 0
	for _, stored := range runs {
		own := cmp.Or(stored.Parts, parts)
		run, line := newRun(stored, m, parts, nil), stored.ForTrial(parts, own).Timeline(own)
		var points []int
		scores := totals{after: run.holdoutAt(math.MaxInt), divisor: 1}
		for point := 0; point <= last; point++ {
			at := line.Matching(usual, point)
			if at > stored.State.Epoch() {
				break
			}
			points, scores.byEpoch = append(points, at), append(scores.byEpoch, run.holdoutAt(at))
		}
		if end = max(end, len(points)); !stored.State.Diverged && !stored.State.Stopped {
			last = len(points) - 1
		}
		c.points, c.scores = append(c.points, points), append(c.scores, scores)
	}
	c.Values = weightedMean(make([]float64, min(end, last+1)), 1, c.scores, slices.Repeat([]float64{1}, len(runs)))
	for trial, run := range runs {
		c.Diverged = c.Diverged || run.State.Diverged && len(c.points[trial]) <= len(c.Values)
	}
	return c
}

// Last is the curve's last point.
func (c *Course) Last() int { return len(c.Values) - 1 }

// Work is the sum of the trials' counts up to a point.
func (c *Course) Work(point int) (total mlp.Counts) {
	for trial, run := range c.runs {
		at := run.State.Epoch()
		if point < len(c.points[trial]) {
			at = c.points[trial][point]
		}
		total.Add(run.State.Ledger.Through(at), 1)
	}
	return total
}

func (c *Course) mean(count int64) float64 { return float64(count) / float64(len(c.runs)) }

// Updates is a run's mean number of updates up to a point.
func (c *Course) Updates(point int) float64 { return c.mean(c.Work(point).Updates) }

// Cost is the work until the curve first reaches a target. It is that of a scoring point, and is never interpolated.
func (c *Course) Cost(target float64) ScalingSize {
	nan := math.NaN()
	size := ScalingSize{Batch: c.Batch, Rate: c.Rate, Points: nan, Epochs: nan, Updates: nan, Presentations: nan, Operations: nan, Low: nan, High: nan}
	if point := c.Reach(target); point > 0 {
		work := c.Work(point)
		size.Points, size.Updates, size.Presentations, size.Operations = float64(point), c.mean(work.Updates), c.mean(work.Presentations), c.mean(work.Operations)
	}
	return size
}

// LeaderFirst orders the rates of one batch size. The leader reaches the target first, and on a tie passes it furthest.
// If none does, it is the one that comes nearest without diverging or, if all diverged, the smallest.
func LeaderFirst(a, b *Course, target float64) int {
	pointA, pointB := cmp.Or(a.Reach(target), math.MaxInt), cmp.Or(b.Reach(target), math.MaxInt)
	switch {
	case pointA != pointB:
		return cmp.Compare(pointA, pointB)
	case pointA < math.MaxInt:
		return a.Metric.BetterFirst(a.Values[pointA], b.Values[pointB])
	case a.Diverged || b.Diverged:
		return cmp.Compare(a.rateIfDiverged(), b.rateIfDiverged())
	}
	return a.Metric.BetterFirst(a.Best(), b.Best())
}

func (c *Course) rateIfDiverged() float64 {
	if c.Diverged {
		return c.Rate
	}
	return -1
}

// Best is the curve's peak, or a failed run's score if it has none.
func (c *Course) Best() float64 { return c.BestThrough(c.Last()) }

// BestThrough is Best up to a point.
func (c *Course) BestThrough(point int) float64 {
	return c.Metric.Best(c.Metric.Failed(), c.Through(point).Peak().Value)
}
