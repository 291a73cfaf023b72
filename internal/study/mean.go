package study

// Has reports whether a part has any rows.
func (g *Group) Has(p Part) bool { return g.Runs[0].records[p].Rows > 0 }

// Mean is the mean score by epoch, from the untrained network on, or nil for a part with no rows.
func (g *Group) Mean(p Part) []float64 {
	if !g.Has(p) {
		return nil
	}
	sum := g.newSum(make([]float64, g.epochs+1), p)
	for _, run := range g.counted {
		sum.add(run.totals(p), 1)
	}
	return sum.mean()
}

// curveSum adds up the curves of some trials. If their parts are equal, the sums are whole numbers, and so exact.
type curveSum struct {
	totals          []float64
	divisor, trials float64
}

// newSum overwrites totals.
func (g *Group) newSum(totals []float64, p Part) curveSum {
	clear(totals)
	return curveSum{totals: totals, divisor: g.metric.Divisor(g.Runs[0].records[p].Part)}
}

// add adds a trial so many times.
func (s *curveSum) add(t totals, times float64) {
	s.trials += times
	weight := times * (s.divisor / t.divisor) // the divisors differ if the trials' parts do, as folds may
	recorded := t.byEpoch[:min(len(t.byEpoch), len(s.totals))]
	for epoch, total := range recorded {
		s.totals[epoch] += float64(weight * total) // converted, so that it is never fused
	}
	for epoch := len(recorded); epoch < len(s.totals); epoch++ {
		s.totals[epoch] += float64(weight * t.after)
	}
}

func (s *curveSum) mean() []float64 { return divide(s.totals, s.trials*s.divisor) }

func divide(values []float64, by float64) []float64 {
	for i := range values {
		values[i] /= by
	}
	return values
}
