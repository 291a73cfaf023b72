package report

import (
	"math"
	"strconv"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/study"
)

// miniBatchRows is minibatch.csv: a row for each batch size of each family that has several.
func miniBatchRows(studies []*study.Study) [][]study.Column {
	var rates []float64
	for _, s := range studies {
		for _, t := range s.BatchTables {
			rates = append(rates, t.Rates...)
		}
	}
	rates = falling(rates)
	var rows [][]study.Column
	for _, s := range studies {
		for _, t := range s.BatchTables {
			for _, size := range t.Rows {
				row := []study.Column{
					column("Dataset", s.Dataset.Name),
					column("Family", t.Family),
					column("Batch", size.Batch),
					scoreColumn("Safe"+s.Metric.Abbreviation(), t.Safe),
					column("Reached", size.Large.Reached),
					column("SafeLR", size.Large.Rate),
					epochColumn("SafeEpochs", size.Large.Epoch),
					ratioColumn("xSlower", size.ToPeak()),
					ratioColumn("xSlowerTrained", size.Times),
					column("xSlowerBound", size.Bound),
					ratioColumn("xSlowerEstimated", size.Estimated),
				}
				for _, rate := range rates {
					row = append(row, peakColumns("-"+rateDigits(rate), atRate(size.Cells, rate))...)
				}
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// miniBatchTable shows each size's safe rate and slow-down, and its peak at each rate if they are few enough.
func miniBatchTable(s *study.Study, b *study.BatchTable, maxRates int) *table {
	t := &table{
		Title:   english.Join(": ", "Batch sizes", b.Family),
		Columns: []heading{{Name: "batch", Text: true}},
	}
	rates := b.Rates
	if len(rates) > maxRates || s.Options.Searched {
		rates = nil
	}
	for _, rate := range rates {
		t.Columns = append(t.Columns, heading{Group: withUnit("peak", s.Metric) + " at rate", Name: rateText(rate)})
	}
	reach := "to " + s.Metric.Text(b.Safe, fine)
	t.Columns = append(t.Columns, heading{Group: reach, Name: "rate"}, heading{Group: reach, Name: "epochs"},
		heading{Group: "slow-down", Name: "measured"}, heading{Group: "slow-down", Name: "estimated"})
	if b.Scaling != nil {
		t.Columns = append(t.Columns, columnsUnder("interpolated", "epochs", "updates", "fitted")...)
	}
	for i, size := range b.Rows {
		cells := []string{batchText(size.Batch, s)}
		for _, r := range size.Cells[:len(rates)] {
			peak := math.NaN()
			if r != nil {
				peak = r.Peak.Value
			}
			cells = append(cells, scoreCell(s.Metric, peak, fine))
		}
		cells = append(cells, rateText(size.Large.Rate), safeEpochs(size.Large), bounded(size.Times, size.Bound), estimate(size.SlowDown))
		if b.Scaling != nil {
			cells = append(cells, scalingCells(b.Scaling, b.Scaling.Sizes[i])...)
		}
		t.add(cells...)
	}
	return t
}

// batchText names a batch size under the heading "batch".
func batchText(batch int, s *study.Study) string {
	switch {
	case batch == 1:
		return "on-line"
	case batch >= s.Dataset.Parts.Train:
		return "full"
	}
	return strconv.Itoa(batch)
}
