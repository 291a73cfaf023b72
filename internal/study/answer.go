package study

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// Answer is what a ladder found for one target, with the other figures that tables and charts need.
type Answer struct {
	api.Answer
	// Label names the family, and is empty if the data set has no other.
	Label string
	// Measure is the metric of the target, and Best the highest peak of the runs that raced.
	Measure metric.Metric
	Best    float64
	Ladder  store.Ladder
	// Scaling has each batch size with all its rates, and the fit. It is never nil.
	Scaling *Scaling
	// OtherTarget says that the sweep was for other targets, so that its rates may not be the quickest to this one.
	OtherTarget bool
	// LongRuns are what the advice was chosen from, and Endings says how each of their rates ended.
	LongRuns store.LongRuns
	Endings  []Ending
	// Advised is the setting of the Advice, and End the Score of its Ending.
	Advised mlp.Setting
	End     float64
	// hardness is the target's place among its family's, since losses of different kinds do not compare.
	hardness int
}

// RateCost is one rate of a batch size.
type RateCost struct {
	Rate              float64
	Reached, Diverged bool
	// Updates are those to the target or, if that was not reached, those after which the rate was dropped.
	Updates float64
	// Estimate is the quickest rate's updates, times this rate's lag behind it at its own Best score. It is NaN for a rate that reached
	// the target, was dropped before the quickest arrived, or did not get half-way there from chance.
	Estimate, Best float64
}

// ladderRuns is the runs from which a ladder's answers are drawn.
type ladderRuns struct {
	store.Ladder
	Scorer
	groups map[string]*Group // by the key of the setting
}

// trials returns a setting's first so many trials, or nil if one has not begun.
func (l *ladderRuns) trials(s mlp.Setting, count int) (runs []*store.Run) {
	if g := l.groups[s.Key()]; g != nil {
		for _, run := range g.Runs {
			if run.Trial < count && run.State.Epoch() >= 0 {
				runs = append(runs, run.Run)
			}
		}
	}
	if len(runs) < count {
		return nil
	}
	return runs
}

// courses has the rates that raced, rising, by batch size.
func (l *ladderRuns) courses(m metric.Metric) map[int][]*Course {
	byBatch := map[int][]*Course{}
	for _, g := range l.groups {
		family := g.Setting
		family.Batch, family.Rate = 0, 0
		if runs := l.trials(g.Setting, l.Trials); runs != nil && family.Key() == l.Family.Key() {
			byBatch[g.Batch] = append(byBatch[g.Batch], CourseOf(runs, l.parts, m, math.MaxInt-1))
		}
	}
	for _, courses := range byBatch {
		slices.SortFunc(courses, func(a, b *Course) int { return cmp.Compare(a.Rate, b.Rate) })
	}
	return byBatch
}

// MeasureOf is the metric of a ladder's targets.
func MeasureOf(l store.Ladder) metric.Metric {
	if l.ByLoss {
		return metric.Loss
	}
	return metric.Of(l.Family)
}

// addAnswers gives the study an answer for each of its ladders and their targets, by family and then from the easiest target.
func (s *Study) addAnswers(scorer Scorer, groups []*Group, seed uint64) {
	byKey := map[string]*Group{}
	for _, g := range groups {
		byKey[g.Key()] = g
	}
	var families []mlp.Setting
	ladders := slices.DeleteFunc(slices.Clone(s.Options.Ladders), func(l store.Ladder) bool { return l.Dataset != s.Dataset.Name })
	for _, l := range ladders {
		families = append(families, asTrained(l.Family))
	}
	names := NewNamer(families)
	slices.SortFunc(ladders, func(a, b store.Ladder) int { return names.compareFamilies(a.Family, b.Family) })
	for _, l := range ladders {
		held, m := &ladderRuns{l, scorer, byKey}, MeasureOf(l)
		courses := held.courses(m)
		blank := Answer{Label: names.Family(asTrained(l.Family)), Measure: m, Best: math.NaN(), Ladder: l, End: math.NaN(), Scaling: fitSizes(nil)}
		blank.Answer = api.Answer{
			Dataset: l.Dataset, Family: api.Family{Setting: publicSetting(asTrained(l.Family))}, Metric: m.Word(), Batches: []api.BatchCost{}, Unmeasured: []int{},
		}
		for _, rates := range courses {
			for _, c := range rates {
				blank.Best = m.Best(blank.Best, c.Best())
			}
		}
		targets := slices.Clone(s.Options.Targets)
		if len(targets) == 0 {
			for _, climb := range l.Climbs {
				targets = append(targets, climb.Target)
			}
		}
		if len(targets) == 0 {
			s.Answers = append(s.Answers, &blank)
		}
		slices.SortFunc(targets, func(a, b float64) int { return m.BetterFirst(b, a) })
		for hardness, target := range slices.Compact(targets) {
			a := blank
			climbs := slices.DeleteFunc(slices.Clone(l.Climbs), func(c store.Climb) bool { return c.Target != target })
			if a.OtherTarget = len(climbs) == 0; a.OtherTarget {
				climbs = []store.Climb{{Batches: slices.Collect(maps.Keys(courses))}}
			}
			var batches []int
			for _, climb := range climbs {
				batches = append(batches, climb.Batches...)
			}
			a.Target, a.hardness = &target, hardness
			a.Unmeasured = slices.DeleteFunc(append(a.Unmeasured, slices.Sorted(slices.Values(climbs[0].Unmeasured))...), func(batch int) bool { return slices.Contains(batches, batch) })
			a.measureSizes(courses, batches, s.Dataset.Parts, seed)
			a.LongRuns = longRunsOf(climbs, a.Scaling.Sizes)
			a.advise(held)
			s.Answers = append(s.Answers, &a)
		}
	}
}

func asTrained(s mlp.Setting) mlp.Setting {
	s.WithinEpochs = false
	return s
}

// measureSizes finds each size's quickest rate, and fits the critical size.
func (a *Answer) measureSizes(courses map[int][]*Course, batches []int, parts mlp.Parts, seed uint64) {
	var sizes []ScalingSize
	var leaders []*Course
	for _, batch := range slices.Compact(slices.Sorted(slices.Values(batches))) {
		if len(courses[batch]) == 0 { // its runs are lost
			continue
		}
		leader := slices.MinFunc(courses[batch], func(x, y *Course) int { return LeaderFirst(x, y, *a.Target) })
		size := leader.Cost(*a.Target)
		size.Epochs = size.Presentations / float64(parts.Train)
		for _, c := range courses[batch] {
			size.Rates = append(size.Rates, c.rateCost(leader, *a.Target, a.Ladder.Chance))
		}
		sizes, leaders = append(sizes, size), append(leaders, leader)
	}
	a.Scaling = fitSizes(sizes)
	a.Scaling.Trials = a.Ladder.Trials
	a.Scaling.addIntervals(leaders, *a.Target, seed)

	for _, size := range sizes {
		cost := api.BatchCost{Batch: size.Batch, Rate: size.Rate, Reached: size.Reached()}
		if cost.Reached {
			rounded := func(count float64) *int64 { return new(int64(math.Round(count))) }
			cost.Updates, cost.Presentations, cost.Operations = rounded(size.Updates), rounded(size.Presentations), rounded(size.Operations)
			if a.Cheapest == nil || *cost.Operations <= *a.Cheapest.Operations {
				a.Cheapest = &cost
			}
		}
		a.Batches = append(a.Batches, cost)
	}
	if last := len(sizes) - 1; last > 0 && sizes[0].Batch == 1 && sizes[last].Batch >= parts.Train && !sizes[0].TooEasy() {
		a.SlowDown = reproducible(sizes[last].Presentations / sizes[0].Presentations)
	}
	switch fit := a.Scaling; fit.Bound {
	case Lower:
		a.CriticalLow = new(float64(fit.Nearest))
	case Upper:
		a.CriticalHigh, a.LeastUpdates = new(float64(fit.Nearest)), reproducible(fit.Least)
	default:
		a.CriticalBatch, a.CriticalLow, a.CriticalHigh, a.LeastUpdates = reproducible(fit.Critical), reproducible(fit.Low), reproducible(fit.High), reproducible(fit.Least)
	}
}

// reproducible drops the digits that could differ between processors.
func reproducible(v float64) *float64 { return known(Significant(v, 4)) }

func (c *Course) rateCost(leader *Course, target, chance float64) RateCost {
	m, point := c.Metric, c.Reach(target)
	cost := RateCost{Rate: c.Rate, Reached: point > 0, Diverged: c.Diverged, Updates: c.Updates(cmp.Or(point, c.Last())), Estimate: math.NaN(), Best: c.Best()}
	if led := leader.Reach(target); point == 0 && led > 0 && c.Last() >= led && !c.Diverged && m.Gain(chance, cost.Best) > m.Gain(chance, target)/2 {
		cost.Estimate = max(cost.Updates, leader.Updates(led)*cost.Updates/leader.Updates(leader.Reach(cost.Best)))
	}
	return cost
}

// addIntervals resamples the trials, each size at its quickest rate. A resample that falls short of the target counts all the updates that were trained.
func (s *Scaling) addIntervals(leaders []*Course, target float64, seed uint64) {
	if s.Trials < MinScalingTrials {
		return
	}
	resampled := make([][]ScalingSize, resamples)
	for i, c := range leaders {
		size := &s.Sizes[i]
		if !size.Reached() {
			continue
		}
		curve, updatesAt, all := metric.Curve{Metric: c.Metric, Values: slices.Clone(c.Values)}, map[int]float64{}, make([]float64, resamples)
		for r := range resampled {
			weightedMean(curve.Values, 1, c.scores, drawTrials(seed, r, s.Trials))
			point := cmp.Or(curve.Reach(target), c.Last())
			if updatesAt[point] == 0 {
				updatesAt[point] = c.Updates(point)
			}
			if all[r] = updatesAt[point]; size.Fitted() {
				resampled[r] = append(resampled[r], ScalingSize{Batch: size.Batch, Updates: all[r]})
			}
		}
		size.Low, size.High = logInterval(size.Updates, all, s.Trials)
		size.Low = max(1, size.Low)
	}
	if !math.IsNaN(s.Critical) {
		criticals := make([]float64, resamples)
		for r, sizes := range resampled {
			_, criticals[r] = fitScaling(sizes)
		}
		s.Low, s.High = logInterval(s.Critical, criticals, s.Trials)
	}
}

// logInterval is a t interval on the log scale, with the resamples' standard error. With few trials their percentiles would be too narrow.
func logInterval(estimate float64, resampled []float64, trials int) (low, high float64) {
	logs, n := make([]float64, len(resampled)), float64(trials)
	for i, v := range resampled {
		logs[i] = math.Log(v)
	}
	factor := math.Exp(distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-tail) * deviation(logs) * math.Sqrt(n/(n-1)))
	return estimate / factor, estimate * factor
}

// Ranked has the answers with advice first: those for the hardest target, and of them that with the best hold-out score.
// The others follow, by how many sizes they measured.
func (s *Study) Ranked() []*Answer {
	return slices.SortedStableFunc(slices.Values(s.Answers), func(a, b *Answer) int { return slices.Compare(b.merits(), a.merits()) })
}

func (a *Answer) merits() []float64 {
	if a.Advice == nil {
		return []float64{0, float64(len(a.Batches))}
	}
	return []float64{1, float64(a.hardness), *cmp.Or(a.Advice.HoldoutAccuracy, new(a.Measure.Gain(0, a.End)))}
}
