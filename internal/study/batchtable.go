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

func batchTable(f *Family, level float64) *BatchTable {
	t, sizes := &BatchTable{Family: f.Label, Safe: level}, f.batches()
	if len(sizes) < 2 {
		return nil
	}
	smallest := curvesOf(f.withBatch(sizes[0]))
	for _, size := range sizes {
		groups := f.withBatch(size)
		t.Rows = append(t.Rows, BatchRow{size, resultsOf(groups), slowDown(smallest, curvesOf(groups), level, level)})
		t.MiniBatch = t.MiniBatch || 1 < size && size < groups[0].parts.Train
	}
	return t
}

// Edge names an end of the rates that were tried.
type Edge string

// A best rate with no Edge has a worse rate on each side, or is the only rate.
const (
	Largest  Edge = "largest"
	Smallest Edge = "smallest"
)

func markBestRates(f *Family, level float64) {
	for _, size := range f.batches() {
		groups := f.withBatch(size)
		best := SafeRateOf(curvesOf(groups), level)
		if best.Epoch == 0 {
			continue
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
}
