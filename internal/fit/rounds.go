package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/sweep"
)

const (
	firstEpochs = 25
	// Each round trains epochsFactor times as long as the one before.
	epochsFactor = 3
	// A candidate goes on only if its last round took at least leastGain off its loss.
	leastGain = 0.01
	// firstRoundShare of an encoding's budget may go to its first round.
	firstRoundShare = 0.5
)

// rounds is the policy for one encoding. After each round the better half of the candidates
// train again, for longer, as far as the budget allows. They start afresh, since a
// schedule's rate has fallen to 0 by its end. So every run finishes its schedule, and may enter the mix.
type rounds struct {
	plan *plan.Plan
	// left is what remains of the budget, in operations.
	left float64
	// current is the round under way, and trained has the points of all that have begun.
	current []roundEntry
	trained []*plan.Point
}

// roundEntry is a candidate in one round.
type roundEntry struct {
	Candidate
	point *plan.Point
	cost  float64
	// loss is its hold-out loss in the last round that it finished.
	loss float64
}

// newEntry works out what a candidate costs for so many epochs.
func newEntry(p *plan.Plan, c Candidate, epochs int, loss float64) (roundEntry, error) {
	task := p.Tasks[0]
	point, err := task.PointOf(c.setting(task.Parts.Train, epochs))
	if err != nil {
		return roundEntry{}, err
	}
	cost, err := p.CostOf(point)
	return roundEntry{c, point, float64(cost.Operations), loss}, err
}

// newRounds chooses the first round, whose points become the plan's. It returns nil if the budget affords no candidate.
func newRounds(p *plan.Plan, candidates []Candidate, budget float64) *rounds {
	r := &rounds{plan: p, left: budget}
	p.Tasks[0].Points = nil
	for _, c := range candidates {
		reserve := (1 - firstRoundShare) * budget
		if len(r.current) == 0 {
			reserve = 0
		}
		if e, err := newEntry(p, c, firstEpochs, math.Inf(1)); err == nil && r.admit(e, reserve) {
			p.Tasks[0].Points = append(p.Tasks[0].Points, e.point)
		}
	}
	if len(r.current) == 0 {
		return nil
	}
	return r
}

// admit adds an entry to the round if at least reserve is then left of the budget.
func (r *rounds) admit(e roundEntry, reserve float64) bool {
	if e.cost > r.left-reserve {
		return false
	}
	r.current, r.left = append(r.current, e), r.left-e.cost
	return true
}

func (r *rounds) Next(curves sweep.Curves) (round sweep.Round) {
	if len(r.trained) > 0 {
		r.promote(curves)
	}
	for _, e := range r.current {
		round.Goals, r.trained = append(round.Goals, sweep.Goal{Point: e.point, Until: e.point.Epochs}), append(r.trained, e.point)
	}
	if len(r.current) > 0 {
		round.Notice = fmt.Sprintf("%s: %s for %d epochs on each fold", r.plan.Grid.Scale, english.Count(len(r.current), "candidate"), r.current[0].point.Epochs)
	}
	return round
}

// promote keeps the better half of a round, but none that gained almost nothing from the extra epochs.
func (r *rounds) promote(curves sweep.Curves) {
	var improved []roundEntry
	for _, e := range r.current {
		if loss := holdoutLoss(curves(e.point)); loss < (1-leastGain)*e.loss && e.point.Epochs < e.mostEpochs() {
			e.loss, improved = loss, append(improved, e)
		}
	}
	slices.SortStableFunc(improved, func(a, b roundEntry) int { return cmp.Compare(a.loss, b.loss) })
	r.lengthen(improved)
}

// lengthen makes the next round of the first entries: at most half as many as this round has.
func (r *rounds) lengthen(entries []roundEntry) {
	better := entries[:min(len(entries), mlp.CeilDiv(len(r.current), 2))]
	r.current = nil
	for _, e := range better {
		if longer, err := newEntry(r.plan, e.Candidate, epochsFactor*e.point.Epochs, e.loss); err == nil {
			r.admit(longer, 0)
		}
	}
}

// holdoutLoss sums the folds' losses at their best epochs. It is infinite if any diverged.
func holdoutLoss(folds []*store.Run) (sum float64) {
	for _, run := range folds {
		if run.State.Diverged {
			return math.Inf(1)
		}
		sum += float64(run.State.HoldoutLoss[run.State.BestEpoch])
	}
	return sum
}
