package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

const (
	// The first race is at the size nearest to startingBatch. It is quick on any processor, and seldom past the critical size.
	startingBatch = 64
	// A size is well past the critical one if it needs so many times the fewest presentations.
	wellPast = 4
	// A further size is still tried if its race should take no more than cheapPresentations, at usualRates rates.
	cheapPresentations, usualRates = 1_000_000, 4
	// The pilot, and then the races, may spend up to these shares of the budget. The rest is for the advice.
	pilotShare, raceShare = 0.25, 0.7
)

// ladder measures one family's batch sizes, from the starting size down to the smallest and then up, and checks its advice.
type ladder struct {
	*plan.Ladder
	task            *plan.Task
	searchesBatches bool
	targets         []float64
	rungs           []*rung
	start           int
	// peers share the pilot's target. The ladder is one of them.
	peers *[]*ladder
	// pilotTarget is NaN if the pilot learnt nothing.
	pilotTarget float64

	entrants map[string]*entrant // by the key of the setting
	spent    float64
	record   store.Ladder
	// stage says what it is doing, and done roughly what share of its work lies behind it.
	stage string
	done  float64

	// rounds counts those that it has waited for, and ended has the points that it has let go of since the last.
	rounds int
	ended  []*plan.Point

	curves Curves
	wait   func([]Goal) bool
	resume func() ([]Goal, bool)
	stop   func()
}

// entrant is a setting that the ladder has trained.
type entrant struct {
	*plan.Point
	until  int
	course *study.Course
	spent  float64
}

// rung is one batch size.
type rung struct {
	// Point stands for the search among the rates, unless those are listed.
	*plan.Point
	listed []*plan.Point
	// tried has the rates that have trained, in the order in which they began.
	tried []*entrant
}

func newLadder(p *plan.Plan, planned *plan.Ladder) *ladder {
	first := planned.Points[0]
	l := &ladder{Ladder: planned, task: first.Task, searchesBatches: p.SearchesBatches, targets: p.Targets, entrants: map[string]*entrant{}}
	l.record = store.Ladder{Dataset: l.task.Set.Name, Family: first.Family(), Trials: p.Grid.Trials, ByLoss: l.Metric == metric.Loss, Chance: l.Chance}
	if !math.IsInf(l.Budget, 1) {
		l.record.Budget = int64(l.Budget)
	}
	for i, point := range planned.Points {
		if i == 0 || point.Batch != planned.Points[i-1].Batch {
			l.rungs = append(l.rungs, &rung{Point: point})
		}
		if r := l.rungs[len(l.rungs)-1]; !point.Search {
			r.listed = append(r.listed, point)
		}
	}
	remoteness := func(r *rung) float64 {
		return float64(max(r.Batch, startingBatch)) / float64(min(r.Batch, startingBatch))
	}
	l.start = slices.Index(l.rungs, slices.MinFunc(l.rungs, func(a, b *rung) int { return cmp.Compare(remoteness(a), remoteness(b)) }))
	return l
}

// run is the ladder's program. It hands wait the goals of a round, and goes on once they are trained.
func (l *ladder) run(wait func([]Goal) bool) {
	defer func() { l.done = 1 }()
	l.wait = wait
	if !l.Elsewhere && !l.searchesBatches && !l.Points[0].Search { // nothing is left to decide, so the runs can share one round
		l.trainListed(l.Points)
	}
	if len(l.targets) == 0 {
		l.pilot()
		for slices.ContainsFunc(*l.peers, func(peer *ladder) bool { return !peer.record.Piloted }) {
			if !wait(nil) {
				return
			}
		}
		l.targets = l.sharedTarget()
	}
	if l.Elsewhere {
		for _, r := range l.rungs {
			l.free(r)
		}
		return
	}
	for _, target := range l.targets {
		l.record.Climbs = append(l.record.Climbs, store.Climb{Target: target})
	}
	l.climb()
	l.advise()
}

// climb races each batch size for all the targets before the next, so that few runs need their weights at a time.
func (l *ladder) climb() {
	measured := make([][]study.ScalingSize, len(l.targets))
	ended := make([]bool, len(l.targets))
	for step := range l.rungs {
		index := max(step, l.start)
		if step <= l.start {
			index = l.start - step
		}
		r := l.rungs[index]
		l.stage, l.done = fmt.Sprintf("%s, batch %d", l.record.Dataset, r.Batch), float64(1+step)/float64(len(l.rungs)+3)
		for i := range l.record.Climbs {
			climb := &l.record.Climbs[i]
			guide := nearestReached(measured[i], r.Batch)
			if ended[i] = ended[i] || l.searchesBatches && step > 0 && !l.worthRacing(r, guide, measured[i]); ended[i] {
				continue
			}
			if leader := l.race(r, climb.Target, guide, measured[i], raceShare*l.Budget); leader != nil {
				climb.Batches, measured[i] = append(climb.Batches, r.Batch), append(measured[i], leader.Cost(climb.Target))
			} else {
				climb.Unmeasured, ended[i] = append(climb.Unmeasured, r.Batch), l.searchesBatches && index >= l.start
			}
		}
		l.free(r)
	}
}

// nearestReached is the size that tells most about another, or nil.
func nearestReached(sizes []study.ScalingSize, batch int) (nearest *study.ScalingSize) {
	for i, size := range sizes {
		// The sizes are raced outwards, so none lies beyond this one.
		if size.Reached() && (nearest == nil || (size.Batch > nearest.Batch) == (batch > nearest.Batch)) {
			nearest = &sizes[i]
		}
	}
	return nearest
}

// worthRacing ends the ladder above a size that failed, or that is well past the critical one, unless the next is cheap.
func (l *ladder) worthRacing(r *rung, guide *study.ScalingSize, measured []study.ScalingSize) bool {
	switch {
	case guide == nil:
		index := slices.Index(l.rungs, r)
		return index < l.start && l.rungs[index+1].endedByEpochs()
	case r.Batch < guide.Batch:
		return true
	case slices.ContainsFunc(measured, func(size study.ScalingSize) bool { return size.Batch > guide.Batch }):
		return false
	}
	return guide.Presentations < wellPast*study.FewestPresentations(measured) ||
		guide.Updates*float64(r.Batch*l.record.Trials*usualRates) <= cheapPresentations
}

// endedByEpochs reports whether the size stopped for want of epochs, and not on a plateau. A smaller one has more updates in as many epochs.
func (r *rung) endedByEpochs() bool {
	return slices.ContainsFunc(r.tried, func(e *entrant) bool { return !r.Search || e.until >= r.PointAfterEpochs(r.Limit) })
}

// enter returns the ladder's one entrant for a point's setting.
func (l *ladder) enter(p *plan.Point) *entrant {
	key := p.Key()
	if l.entrants[key] == nil {
		l.entrants[key] = &entrant{Point: p}
	}
	return l.entrants[key]
}

// train takes some points to their goals, and returns their entrants. It returns nil if the ladder's spending would then pass the ceiling.
func (l *ladder) train(ceiling float64, goals ...Goal) (entrants []*entrant) {
	var round []Goal
	spending := l.spent
	for _, goal := range goals {
		e := l.enter(goal.Point)
		if goal.Until > e.until {
			round = append(round, Goal{e.Point, goal.Until})
			spending += e.Operations(goal.Until) - e.Operations(e.until)
		}
		entrants = append(entrants, e)
	}
	if len(round) == 0 {
		return entrants
	}
	if spending > ceiling || !l.wait(round) {
		return nil
	}
	l.rounds++
	for _, goal := range round {
		e := l.enter(goal.Point)
		l.spent -= e.spent
		e.until, e.course = goal.Until, study.CourseOf(l.curves(e.Point), l.task.Parts, l.Metric, goal.Until)
		e.spent = float64(e.course.Work(e.until).Operations)
		l.spent += e.spent
	}
	return entrants
}

// trainListed trains points whose rates were listed, each for all its epochs.
func (l *ladder) trainListed(points []*plan.Point) []*entrant {
	var goals []Goal
	for _, p := range points {
		goals = append(goals, Goal{p, p.Epochs})
	}
	return l.train(l.Budget, goals...)
}

// free lets go of the weights of a rung's runs.
func (l *ladder) free(r *rung) {
	for _, e := range r.tried {
		l.ended = append(l.ended, e.Point)
	}
}
