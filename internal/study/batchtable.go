package study

import "slices"

// BatchTable has a family's results by batch size and rate.
type BatchTable struct {
	Family string
	// Safe is half a point worse than the family's best peak, or the target if one was given.
	Safe float64
	Rows []BatchRow
	// MiniBatch says that some size is neither on-line nor full batch.
	MiniBatch bool
	// Scaling is nil unless the rates of three sizes or more were searched for.
	Scaling *Scaling
}

// BatchRow is one batch size. Its SlowDown is against the family's smallest, so Large is its own safe rate.
type BatchRow struct {
	Batch int
	Rates []*Result
	SlowDown
}

// compareSizes marks the best rate of each of a family's batch sizes and, if it has several, compares them.
func (s *Study) compareSizes(f *Family, seed uint64) {
	level, sizes := s.Options.level(f.Groups), f.bySize()
	t := &BatchTable{Family: f.Label, Safe: level}
	for _, groups := range sizes {
		row := BatchRow{groups[0].Batch, resultsOf(groups), slowDown(curvesOf(sizes[0]), curvesOf(groups), level, level)}
		markBestRate(groups, row.Large)
		t.Rows = append(t.Rows, row)
		t.MiniBatch = t.MiniBatch || 1 < row.Batch && row.Batch < s.Dataset.Parts.Train
	}
	if len(sizes) < 2 {
		return
	}
	if s.Options.Searched && len(sizes) >= MinFittedSizes {
		t.Scaling = fitAfterSearch(sizes, level, seed)
	}
	s.BatchTables = append(s.BatchTables, t)
	if online, full := sizes[0], sizes[len(sizes)-1]; online[0].Batch == 1 && full[0].Batch == s.Dataset.Parts.Train {
		s.Contrasts = append(s.Contrasts, contrast(f.Label, online, full, s.Options, seed))
	}
}

// Edge names an end of the rates that were tried.
type Edge string

// A best rate with no Edge has a worse rate on each side, or is the only rate.
const (
	Largest  Edge = "largest"
	Smallest Edge = "smallest"
)

func markBestRate(groups []*Group, best SafeRate) {
	if best.Epoch == 0 {
		return
	}
	r := groups[best.index].result
	r.Unsettled = slices.ContainsFunc(groups[max(0, best.index-1):min(best.index+2, len(groups))], func(g *Group) bool {
		return g.result.Short > 0 && (!best.Reached || g.epochs < best.Epoch)
	})
	switch r.BestRate = true; {
	case len(groups) == 1 || r.AtChance: // among rates that all failed, the best shows no direction
	case best.index == 0:
		r.Edge = Largest
	case best.index == len(groups)-1:
		r.Edge = Smallest
	}
}
