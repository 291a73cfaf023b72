package fit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/internal/memlimit"
	"github.com/gradsweep/gradsweep/internal/plan"
)

// checkMemory refuses, before any training, a fit that may not have the memory for its last round.
// It cannot leave out candidates instead, since the model must not depend on the machine.
func (f *fitting) checkMemory(plans []*plan.Plan, budget, least float64) error {
	const (
		// A run's four arrays stay until its sweep ends, and two of them until the fit does. The collector lets as much again pile up.
		garbageBytesOfWeight = 4 * 4
		// A setting has a heldOutValues for its best epochs and one for its last, and each fold's estimate copies that.
		bytesOfRow = 4 * 4
	)
	var need, largestSweep float64
	for i, p := range plans {
		r := newRounds(p, f.Encodings[i].Candidates, shareOf(budget, len(plans)-i, least))
		if r == nil {
			continue
		}
		for _, e := range r.current {
			budget -= e.cost // the later rounds may not take place
		}
		p.Tasks[0].Points = r.largestPoints()
		largestSweep = max(largestSweep, p.Memory(f.Threads))
		for _, point := range p.Points() {
			need += garbageBytesOfWeight*float64(point.Network().Weights())*float64(p.Grid.Folds) + bytesOfRow*float64(len(f.set.Data.Labels))
		}
	}
	remedy := "give a smaller --budget, or leave columns out with --ignore"
	if plans[0].Grid.Folds > usualFolds {
		remedy = "give fewer --folds or a smaller --budget"
	}
	return memlimit.Check(need+largestSweep, fmt.Sprintf("fitting %s on %d folds", f.set.Name, plans[0].Grid.Folds), remedy)
}

// largestPoints goes through the rounds as if the largest networks always did best, and returns the points of them all.
func (r *rounds) largestPoints() (points []*plan.Point) {
	for len(r.current) > 0 {
		for _, e := range r.current {
			points = append(points, e.point)
		}
		unfinished := slices.DeleteFunc(slices.Clone(r.current), func(e roundEntry) bool {
			return e.point.Epochs >= e.mostEpochs() || epochsFactor*e.cost > r.left
		})
		slices.SortFunc(unfinished, func(a, b roundEntry) int { return cmp.Compare(b.cost, a.cost) })
		r.lengthen(unfinished)
	}
	return points
}
