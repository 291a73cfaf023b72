package sweep

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/store"
)

// ladders is the policy of the default sweep. Each ladder is written as a program that waits for its training, and all share their rounds.
type ladders struct {
	all    []*ladder
	plan   *plan.Plan
	record *store.Sweep
}

func newLadders(p *plan.Plan, record *store.Sweep) *ladders {
	policy := &ladders{plan: p, record: record}
	record.HasLadders = true
	for _, task := range p.Tasks {
		peers := map[string]*[]*ladder{}
		for _, planned := range task.Ladders {
			l, kind := newLadder(p, planned), ""
			if l.Metric == metric.Loss { // losses of different kinds cannot share a target
				kind = l.record.Family.Loss
			}
			peers[kind] = cmp.Or(peers[kind], new([]*ladder))
			l.peers, *peers[kind] = peers[kind], append(*peers[kind], l)
			policy.all = append(policy.all, l)
		}
	}
	policy.publish()
	return policy
}

func (p *ladders) Needs() Needs {
	var budget float64
	for _, l := range p.all {
		if !l.Elsewhere {
			budget += l.Budget
		}
	}
	what := "rates and batch sizes"
	switch grid := p.plan.Grid; {
	case !grid.AutoRates && !p.plan.SearchesBatches:
		return Needs{LongerRuns: true, ReuseToldOnce: true}
	case !grid.AutoRates:
		what = "batch sizes"
	case !p.plan.SearchesBatches:
		what = "rates"
	}
	announcement := fmt.Sprintf("searching %s in %s", what, english.Count(p.plan.Grid.Trials, "trial"))
	if !math.IsInf(budget, 1) {
		announcement += fmt.Sprintf(", with a budget of %.3g operations", budget)
	}
	return Needs{LongerRuns: true, ReuseToldOnce: true, EarlyKernels: true, Announcement: announcement}
}

func (p *ladders) Next(curves Curves) (round Round) {
	for going := true; going && len(round.Goals) == 0; { // a ladder that waits for its peers asks for nothing
		going, round.Done = false, 0
		for _, l := range p.all {
			if l.curves = curves; l.resume == nil {
				l.resume, l.stop = iter.Pull(l.run)
			}
			goals, goesOn := l.resume()
			if len(goals) > 0 {
				round.Goals, round.Stage = append(round.Goals, goals...), cmp.Or(round.Stage, l.stage)
			}
			round.Ended, l.ended = append(round.Ended, l.ended...), nil
			going, round.Done = going || goesOn, round.Done+l.done/float64(len(p.all))
		}
	}
	p.publish()
	return round
}

// Close ends the programs that an interrupt has left waiting.
func (p *ladders) Close() {
	for _, l := range p.all {
		if l.stop != nil {
			l.stop()
		}
	}
}

// publish copies the decisions so far into the sweep's record.
func (p *ladders) publish() {
	p.record.Ladders = nil
	for _, l := range p.all {
		if l.Elsewhere {
			continue
		}
		record := l.record
		record.Spent, record.Climbs = int64(l.spent), slices.Clone(record.Climbs) // their lists only grow
		p.record.Ladders = append(p.record.Ladders, record)
	}
}
