package report

import (
	"slices"
	"strconv"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/study"
)

// miniBatchRows is minibatch.csv: a row for each batch size of each family that has several.
func miniBatchRows(studies []*study.Study) [][]study.Column {
	var tables []*study.BatchTable
	for _, s := range studies {
		tables = append(tables, s.BatchTables...)
	}
	rates := ratesIn(tables...)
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
					row = append(row, peakColumns("", size.Rates, rate)...)
				}
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func ratesIn(tables ...*study.BatchTable) []float64 {
	var tried []*study.Result
	for _, t := range tables {
		for _, size := range t.Rows {
			tried = append(tried, size.Rates...)
		}
	}
	return ratesOf(tried)
}

// comparisons are a data set's tables of batch sizes and of algorithms, with what the last of them shows.
func comparisons(s *study.Study, maxRates int) (tables []*table, findings []string) {
	for _, b := range s.BatchTables {
		if b.MiniBatch {
			tables = append(tables, miniBatchTable(s, b, maxRates))
		}
	}
	if s.Ranking == nil {
		return tables, nil
	}
	return append(tables, algorithmTable(s)), algorithmFindings(s)
}

// miniBatchTable shows each size's safe rate and slow-down, and its peak at each rate if they are few enough.
func miniBatchTable(s *study.Study, b *study.BatchTable, maxRates int) *table {
	t := &table{
		Title:   english.Join(": ", "Batch sizes", b.Family),
		Columns: []heading{{Name: "batch", Text: true}},
	}
	rates := ratesIn(b)
	if len(rates) > maxRates || s.Options.Searched {
		rates = nil
	}
	t.Columns = slices.Concat(t.Columns,
		columnsUnder(withUnit("peak", s.Metric)+" at rate", mapped(rates, rateText)...),
		columnsUnder("to "+s.Metric.Text(b.Safe, fine), "rate", "epochs"),
		columnsUnder("slow-down", "measured", "estimated"))
	if b.Scaling != nil {
		t.Columns = append(t.Columns, columnsUnder("interpolated", "epochs", "updates", "fitted")...)
	}
	for i, size := range b.Rows {
		cells := []string{batchText(size.Batch, s)}
		for _, rate := range rates {
			peak, _ := atRate(size.Rates, rate)
			cells = append(cells, scoreCell(s.Metric, peak.Value, fine))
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
