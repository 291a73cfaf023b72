package report

import (
	"encoding/csv"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/spreadsheet"
	"github.com/gradsweep/gradsweep/internal/study"
)

// sheet is a CSV file. Each row has the header's columns.
type sheet struct {
	file   string
	header []study.Column
	rows   iter.Seq[[]study.Column]
}

// sheets lists the tables that cover all the data sets.
func sheets(studies []*study.Study) []sheet {
	var runs []api.Run
	var summary []api.Summary
	for _, s := range studies {
		runs, summary = append(runs, s.Runs...), append(summary, s.Summary()...)
	}
	all := []sheet{rowSheet("runs.csv", runs, study.MetricOf(studies)), rowSheet("summary.csv", summary, study.MetricOf(studies))}
	addIfAny := func(file string, rows [][]study.Column) {
		if len(rows) > 0 {
			all = append(all, sheet{file, rows[0], slices.Values(rows)})
		}
	}
	addIfAny("overview.csv", overviewRows(studies))
	addIfAny("minibatch.csv", miniBatchRows(studies))
	addIfAny("scaling.csv", scalingRows(studies))
	addIfAny("algorithms.csv", algorithmRows(studies))
	return all
}

func rowSheet[Row any](file string, rows []Row, m metric.Metric) sheet {
	var blank Row
	return sheet{file, study.RowColumns(blank, m), func(yield func([]study.Column) bool) {
		for _, row := range rows {
			if !yield(study.RowColumns(row, m)) {
				return
			}
		}
	}}
}

func (s sheet) write(w io.Writer, m metric.Metric) error {
	out := csv.NewWriter(w)
	out.Write(names(s.header)) // the writer keeps its first error
	for row := range s.rows {
		if err := out.Write(csvCells(row, m)); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func names(columns []study.Column) (names []string) {
	for _, c := range columns {
		names = append(names, c.Name)
	}
	return names
}

func csvCells(columns []study.Column, m metric.Metric) (cells []string) {
	for _, c := range columns {
		cells = append(cells, csvCell(c, m))
	}
	return cells
}

func csvCell(c study.Column, m metric.Metric) string {
	switch v := c.Value.(type) {
	case string:
		return csvText(v)
	case float64:
		if math.IsNaN(v) {
			return ""
		}
		if c.Score {
			return m.Number(v, 4)
		}
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return c.Text()
}

func csvText(text string) string { return spreadsheet.Text(english.Printable(text)) }

func column(name string, value any) study.Column { return study.Column{Name: name, Value: value} }

func scoreColumn(name string, value float64) study.Column {
	return study.Column{Name: name, Value: value, Score: true}
}

// epochColumn is empty for epoch 0, which stands for none.
func epochColumn(name string, epoch int) study.Column {
	if epoch == 0 {
		return column(name, math.NaN())
	}
	return column(name, float64(epoch))
}

// ratioColumn drops the digits that could differ between processors.
func ratioColumn(name string, ratio float64) study.Column { return column(name, significant(ratio, 6)) }
