package sweep

import (
	"fmt"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

const (
	// A long run trains for longFactor times what the target needed. Where the budget allows under leastLongFactor times, the report says so.
	longFactor, leastLongFactor = 30, 10
	// A rate may collapse long after an easy target. So a long run lasts for usualEpochs, unless that passes both of these amounts of work.
	usualEpochs, usualPresentations, usualOperations = 30, 500_000, 2e10
	// However slow its batch size, it has those epochs or leastLongPresentations.
	leastLongPresentations = 300_000
	// One long run may take runShare of the budget. There are as many trials as fit into trialsShare.
	runShare, trialsShare = 1.0 / 16, 1.0 / 8
	mostLongRates         = 10
	// Further trials serve to score more hold-out rows, of which so many are enough.
	enoughHoldoutRows = 10_000
	// Operations leave out an update's step, which takes about as long as presenting stepRows rows.
	stepRows = 16
)

// advise chooses a batch size for each target, and trains its rates as train would.
func (l *ladder) advise() {
	type choice struct {
		*rung
		study.ScalingSize
		long *store.LongRuns
	}
	var choices []choice
	trials, targets := l.record.Trials, float64(len(l.targets))
	for i := range l.record.Climbs {
		climb := &l.record.Climbs[i]
		var sizes []study.ScalingSize
		for _, batch := range climb.Batches {
			sizes = append(sizes, l.rungOf(batch).leader(climb.Target).course.Cost(climb.Target))
		}
		size, found := study.AdvisedSize(sizes)
		if !found {
			continue
		}
		r := l.rungOf(size.Batch)
		if climb.LongRuns = (store.LongRuns{Batch: r.Batch, Epochs: r.Epochs, Trials: trials}); !r.Search {
			for _, p := range r.listed {
				climb.LongRuns.Rates = append(climb.LongRuns.Rates, p.Rate)
			}
			continue
		}
		climb.LongRuns.Epochs, climb.LongRuns.Cut = l.longEpochs(r, size, min(runShare*l.Budget, (l.Budget-l.spent)/usualRates)/targets)
		choices = append(choices, choice{r, size, &climb.LongRuns})
	}
	trials = min(trials, mlp.CeilDiv(enoughHoldoutRows, l.task.Parts.HoldoutSpan().Len()))
	for _, c := range choices { // they may share runs, and so have the same trials
		trials = int(min(float64(trials), max(1, trialsShare*l.Budget/targets/(usualRates*float64(c.long.Epochs)*c.EpochOperations()*c.slowness()))))
	}
	for _, c := range choices {
		l.stage, l.done = fmt.Sprintf("%s, longer runs at batch %d", l.record.Dataset, c.long.Batch), float64(len(l.rungs)+1)/float64(len(l.rungs)+3)
		c.long.Trials = trials
		l.trainLongRuns(c.rung, slices.Index(plan.SearchedRates, c.ScalingSize.Rate), c.long)
	}
}

// slowness is how many times longer an operation takes at this batch size than at a large one.
func (r *rung) slowness() float64 { return 1 + stepRows/float64(r.Batch) }

func (l *ladder) rungOf(batch int) *rung {
	return l.rungs[slices.IndexFunc(l.rungs, func(r *rung) bool { return r.Batch == batch })]
}

// longEpochs is the length of the long runs, each of which may take so many operations. cut says that those are too few.
func (l *ladder) longEpochs(r *rung, size study.ScalingSize, operations float64) (epochs int, cut bool) {
	if r.Algorithm == api.Growing {
		return r.Limit, false
	}
	rows, each := float64(l.task.Parts.Train), r.EpochOperations()
	needed := size.Presentations / rows
	cheap := max(leastLongPresentations/rows, max(usualPresentations/rows, usualOperations/each)/r.slowness())
	wanted := max(float64(r.Warmup)+longFactor*needed, min(usualEpochs, math.Floor(cheap)))
	if r.Schedule != "" { // its end is what it is for
		wanted = float64(r.ScheduleEpochs)
	}
	wanted = min(math.Ceil(wanted), float64(r.Limit))
	allowed := max(1, min(wanted, math.Floor(operations/each)))
	return int(allowed), allowed < wanted && (allowed < leastLongFactor*needed || r.Schedule != "")
}

// trainLongRuns begins with the quickest rate, and goes on to smaller ones for as long as they end better. One that ends about as well as the best does not stop it.
func (l *ladder) trainLongRuns(r *rung, quickest int, long *store.LongRuns) {
	longRun := func(rate int) Goal {
		p := r.AtRate(plan.SearchedRates[rate])
		p.WithinEpochs, p.Epochs, p.Trials = false, long.Epochs, long.Trials
		return Goal{p, long.Epochs}
	}
	var endings []study.Ending
	for rate := quickest; rate >= 0 && len(endings) < mostLongRates; rate-- {
		// One run cannot keep two cores busy, so the next rate trains beside it, if the budget allows.
		if long.Trials == 1 && len(endings)%2 == 0 && rate > 0 {
			l.train(l.Budget, longRun(rate), longRun(rate-1))
		}
		trained := l.train(l.Budget, longRun(rate))
		if trained == nil {
			long.Cut = true
			return
		}
		e := trained[0]
		course := study.CourseOf(l.curves(e.Point)[:long.Trials], l.task.Parts, l.Metric, long.Epochs)
		long.Rates, endings = append(long.Rates, e.Rate), append(endings, course.Ending(l.Chance))
		best, last := study.BestEnding(endings, l.Metric), len(endings)-1
		if best >= 0 && (last > best+1 || l.Metric.Gain(endings[last].Score, endings[best].Score) > l.noise(endings[best].Score, e.Setting, long.Trials)) {
			return
		}
	}
}
