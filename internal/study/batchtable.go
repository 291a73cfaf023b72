package study

import "slices"

// BatchTable has a family's results by batch size and rate.
type BatchTable struct {
	Family string
	// Safe is half a point under the family's highest peak, or the target if one was given.
	Safe  float64
	Rates []float64 // falling
	Rows  []BatchRow
	// MiniBatch says that some size is neither on-line nor full batch.
	MiniBatch bool
}

// BatchRow is one batch size. Its SlowDown is against the family's smallest, so Large is its own safe rate.
type BatchRow struct {
	Batch int
	Cells []*Result // by rate; nil where that rate was not tried
	SlowDown
}

func batchTable(f *Family, o Options) *BatchTable {
	t := &BatchTable{Family: f.Label, Safe: o.level(highestPeak(curvesOf(f.Groups)))}
	var sizes []int
	for _, g := range f.Groups {
		sizes, t.Rates = append(sizes, g.Batch), append(t.Rates, g.Rate)
		t.MiniBatch = t.MiniBatch || 1 < g.Batch && g.Batch < g.parts.Train
	}
	if sizes = slices.Compact(sizes); len(sizes) < 2 {
		return nil
	}
	slices.Sort(t.Rates)
	t.Rates = slices.Compact(t.Rates)
	slices.Reverse(t.Rates)

	smallest := curvesOf(f.withBatch(sizes[0]))
	for _, size := range sizes {
		groups := f.withBatch(size)
		row := BatchRow{size, make([]*Result, len(t.Rates)), slowDown(smallest, curvesOf(groups), t.Safe, t.Safe)}
		for _, g := range groups {
			row.Cells[slices.Index(t.Rates, g.Rate)] = g.result
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
