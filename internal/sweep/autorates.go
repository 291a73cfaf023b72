package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

const (
	// A pilot for a low target trains for one in lowPilotShare of the epochs, but at least leastLowPilot.
	lowPilotShare = 25
	leastLowPilot = 10
)

// autoRates is the policy of --rates auto. All its searches share their rounds.
type autoRates struct {
	tasks []*taskSearches
	plan  *plan.Plan
	// pilotTargets is told what each pilot finds, by the data's hash.
	pilotTargets map[string]float64
	begun        bool
	// longest is the most epochs that a notice has named.
	longest int
}

// taskSearches is the searches on one data set.
type taskSearches struct {
	*plan.Task
	searches []*pointSearch
	// target is 0 while the pilot runs.
	target float64
}

// pointSearch is a search with the points that it has tried.
type pointSearch struct {
	*rateSearch
	point   *plan.Point
	points  map[int]*plan.Point
	isPilot bool
	over    bool
}

// newAutoRates searches for the record's target or, if that is 0, for those that pilots set. It notes those in the record.
func newAutoRates(p *plan.Plan, record *store.Sweep) (Policy, error) {
	if record.Shard.Count > 0 && record.Target == 0 {
		return nil, badinput.New("--shard with --rates auto needs a --target, since each shard's pilot would set another: give an accuracy, such as 0.9")
	}
	record.AutoRates, record.PilotTargets = true, map[string]float64{}
	a := &autoRates{plan: p, pilotTargets: record.PilotTargets}
	for _, task := range p.Tasks {
		t := &taskSearches{Task: task, target: record.Target}
		smallest := slices.MinFunc(task.Points, func(a, b *plan.Point) int { return cmp.Compare(a.Batch, b.Batch) }).Batch
		for _, point := range task.Points {
			if point.Search {
				t.searches = append(t.searches, &pointSearch{newRateSearch(point), point, map[int]*plan.Point{}, point.Batch == smallest, false})
			}
		}
		a.tasks = append(a.tasks, t)
	}
	return a, nil
}

func (a *autoRates) Needs() Needs {
	settings, trials := english.Count(len(a.plan.Points()), "setting"), english.Count(a.plan.Grid.Trials, "trial")
	return Needs{
		LongerRuns: true, ReuseToldOnce: true, EarlyKernels: true,
		Announcement: fmt.Sprintf("searching for the rates of %s, in %s each", settings, trials),
	}
}

func (a *autoRates) Next(curves Curves) (round Round) {
	var notices []string
	for _, t := range a.tasks {
		for _, point := range t.Points {
			if !a.begun && !point.Search { // its algorithm has no rate
				round.Goals = append(round.Goals, Goal{point, point.Epochs})
			}
		}
		goals := t.next(curves, a.plan.Grid.LowTarget)
		if len(goals) == 0 && t.target == 0 && len(t.searches) > 0 {
			t.endPilot(curves, a.plan.Grid.LowTarget)
			a.pilotTargets[t.Set.Hash] = t.target
			notices = append(notices, fmt.Sprintf("the pilot on %s sets the target at %s", t.Set.Name, t.searches[0].metric.Text(t.target, 2)))
			goals, a.longest = t.next(curves, a.plan.Grid.LowTarget), 0
		}
		round.Goals = append(round.Goals, goals...)
	}
	before := a.longest
	for _, goal := range round.Goals {
		a.longest = max(a.longest, goal.Until)
	}
	if a.longest > before {
		notices = append(notices, fmt.Sprintf("searching rates: %s, up to epoch %d", english.Count(len(round.Goals), "setting"), a.longest))
	}
	a.begun, round.Notice = true, strings.Join(notices, "\n")
	return round
}

func (t *taskSearches) next(curves Curves, low bool) (goals []Goal) {
	for _, s := range t.searches {
		switch limit := s.point.Limit; {
		case s.over, t.target == 0 && !s.isPilot:
			continue
		case t.target > 0:
			s.aim(t.target, limit)
		case low:
			s.aim(s.metric.Perfect(), min(limit, s.point.Warmup+max(leastLowPilot, limit/lowPilotShare)))
		default:
			s.aim(s.metric.Perfect(), limit)
		}
		rates := s.next(s.meanCurves(curves))
		for _, rate := range rates {
			if s.points[rate] == nil {
				s.points[rate] = s.point.AtRate(plan.SearchedRates[rate])
			}
			goals = append(goals, Goal{s.points[rate], s.asked[rate]})
		}
		s.over = len(rates) == 0
	}
	return goals
}

// endPilot sets the target from the best family or, for a low target, from the worst, so that each can reach it.
func (t *taskSearches) endPilot(curves Curves, low bool) {
	var targets []float64
	for _, s := range t.searches {
		if s.over = false; !s.isPilot {
			continue
		}
		curve := s.meanCurves(curves)
		if leader, _ := s.best(curve); leader >= 0 {
			targets = append(targets, study.TargetOfPilot(curve(leader), study.Chance(s.metric, t.Record(), s.point.Setting), low))
		}
	}
	m := t.searches[0].metric
	switch {
	case len(targets) == 0: // every run diverged, so the other sizes are searched for their best scores
		t.target = m.Perfect()
	case low:
		t.target = slices.MaxFunc(targets, m.BetterFirst)
	default:
		t.target = slices.MinFunc(targets, m.BetterFirst)
	}
}

// meanCurves computes each curve once.
func (s *pointSearch) meanCurves(curves Curves) meanCurve {
	known := map[int]metric.Curve{}
	return func(rate int) metric.Curve {
		if _, there := known[rate]; !there {
			known[rate] = study.SearchCurve(curves(s.points[rate]), s.point.Task.Parts).Curve
		}
		return known[rate]
	}
}
