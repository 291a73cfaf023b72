package study

import (
	"cmp"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// MostWaste is how many times the fewest presentations the advised batch size may need.
const MostWaste = 1.5

// AdvisedSize is the largest size that wastes little work. It reports false if none reached the target.
func AdvisedSize(sizes []ScalingSize) (advised ScalingSize, found bool) {
	fewest := FewestPresentations(sizes)
	for _, size := range sizes {
		if size.Presentations <= MostWaste*fewest && size.Batch > advised.Batch {
			advised, found = size, true
		}
	}
	return advised, found
}

// FewestPresentations is infinite if no size reached the target.
func FewestPresentations(sizes []ScalingSize) float64 {
	fewest := math.Inf(1)
	for _, size := range sizes {
		if size.Reached() {
			fewest = min(fewest, size.Presentations)
		}
	}
	return fewest
}

// Ending says how a rate ends when it is trained far past the target.
type Ending struct {
	Rate float64
	// Score is the mean hold-out score over the last fifth of the epochs. Runs with patience end at their best epochs, and it is the peak.
	Score              float64
	Diverged, FellBack bool
}

// Holds reports whether the rate may be advised.
func (e Ending) Holds() bool { return !e.Diverged && !e.FellBack }

// Ending judges a course of whole epochs. It has fallen back if its last fifth has lost over a tenth of what
// the curve had gained on chance, and over a point. Runs with patience go on past their best on purpose, so they may lose half.
func (c *Course) Ending(chance float64) Ending {
	const leastFall = 0.01
	m, last := c.Metric, c.Last()
	if last < 1 {
		return Ending{Rate: c.Rate, Score: math.NaN(), Diverged: true}
	}
	width := max(1, last/5)
	stretch := func(end int) float64 { return mean(c.Values[end-width+1 : end+1]) }
	e, best, mayLose := Ending{Rate: c.Rate, Score: stretch(last), Diverged: c.Diverged}, math.NaN(), 0.1
	for end := width; end <= last; end++ {
		best = m.Best(best, stretch(end))
	}
	best = m.Best(best, c.Held()) // a rate that collapses early has no good stretch of a fifth
	fall := m.Gain(e.Score, best)
	if c.runs[0].Patience > 0 {
		e.Score, mayLose = c.Best(), 0.5
	}
	e.FellBack = fall > max(leastFall, mayLose*m.Gain(chance, best))
	return e
}

// Held is the best score that the curve kept up for three points in a row, or NaN if it is too short.
func (c *Course) Held() float64 {
	best := math.NaN()
	for end := 3; end < len(c.Values); end++ {
		best = c.Metric.Best(best, slices.MaxFunc(c.Values[end-2:end+1], c.Metric.BetterFirst))
	}
	return best
}

// BestEnding is the index of the rate that holds and ends best, the first on a tie, or -1.
func BestEnding(endings []Ending, m metric.Metric) int {
	best := -1
	for i, e := range endings {
		if e.Holds() && (best < 0 || m.Better(e.Score, endings[best].Score)) {
			best = i
		}
	}
	return best
}

// longRunsOf chooses among the climbs of several sweeps to one target, the latest first. It prefers the size that they advise together.
func longRunsOf(climbs []store.Climb, sizes []ScalingSize) store.LongRuns {
	advised, _ := AdvisedSize(sizes)
	long := climbs[max(0, slices.IndexFunc(climbs, func(c store.Climb) bool { return c.LongRuns.Batch == advised.Batch }))].LongRuns
	for _, climb := range climbs {
		other := climb.LongRuns
		for _, rate := range other.Rates {
			if other.Batch == long.Batch && other.Epochs == long.Epochs && other.Trials == long.Trials && !slices.Contains(long.Rates, rate) {
				long.Rates = append(slices.Clip(long.Rates), rate)
			}
		}
	}
	return long
}

// advise judges the long runs, and gives the scores that train would for the best of them.
func (a *Answer) advise(held *ladderRuns) {
	long, setting := a.LongRuns, held.Family
	setting.Batch, setting.WithinEpochs = long.Batch, false
	var courses []*Course
	for _, setting.Rate = range long.Rates {
		if runs := held.trials(setting, long.Trials); runs != nil {
			c := CourseOf(runs, held.parts, a.Measure, long.Epochs)
			courses, a.Endings = append(courses, c), append(a.Endings, c.Ending(held.Chance))
		}
	}
	best := BestEnding(a.Endings, a.Measure)
	if best < 0 {
		return
	}
	var holdout, test []float64
	for _, stored := range courses[best].runs {
		shortened := *stored
		shortened.State.BestEpoch = bestEpochThrough(stored, held.parts, long.Epochs)
		run := newRun(&shortened, metric.Of(setting), held.parts, held.variations)
		holdout, test = append(holdout, run.atBest(Holdout)), append(test, run.atBest(Test))
	}
	a.Advised, a.End = courses[best].runs[0].Setting, a.Endings[best].Score
	a.Advice = &api.Advice{Batch: long.Batch, Rate: a.Advised.Rate, Epochs: long.Epochs, Trials: long.Trials, TestAccuracy: known(mean(test))}
	if held.parts.Holdout > 0 {
		a.Advice.HoldoutAccuracy = known(mean(holdout))
	}
}

// bestEpochThrough is the best epoch that a run had after so many. The folder may hold it at a greater length.
func bestEpochThrough(run *store.Run, parts mlp.Parts, epochs int) int {
	if run.State.BestEpoch <= epochs {
		return run.State.BestEpoch
	}
	job := &mlp.Job{Run: mlp.Run{Setting: run.Setting, Trial: &mlp.Trial{Parts: cmp.Or(run.Parts, parts)}}}
	job.HoldoutLoss = run.State.HoldoutLoss
	for epoch := 1; epoch <= epochs; epoch++ {
		if job.Holdout = run.State.Holdout[:epoch+1]; job.Standing() != mlp.NoBetter {
			job.BestEpoch = epoch
		}
	}
	return job.BestEpoch
}
