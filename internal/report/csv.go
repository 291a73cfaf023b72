package report

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/spreadsheet"
	"github.com/gradsweep/gradsweep/internal/study"
)

// writeTables writes the tables that cover all the data sets. Only runs.csv and summary.csv are written without rows.
func (f *Folder) writeTables(ctx context.Context, studies []*study.Study) error {
	m := study.MetricOf(studies)
	runs := slices.Concat(mapped(studies, func(s *study.Study) []api.Run { return s.Runs })...)
	summary := slices.Concat(mapped(studies, (*study.Study).Summary)...)
	write := func(file string, rows [][]study.Column) error {
		if len(rows) == 0 {
			return nil
		}
		return f.writeTable(ctx, file, m, rows[0], len(rows), func(i int) []study.Column { return rows[i] })
	}
	return cmp.Or(
		f.writeTable(ctx, "runs.csv", m, study.RowColumns(api.Run{}, m), len(runs),
			func(i int) []study.Column { return study.RowColumns(runs[i], m) }),
		f.writeTable(ctx, "summary.csv", m, study.RowColumns(api.Summary{}, m), len(summary),
			func(i int) []study.Column { return study.RowColumns(summary[i], m) }),
		write("overview.csv", overviewRows(studies)),
		write("minibatch.csv", miniBatchRows(studies)),
		write("scaling.csv", scalingRows(studies)),
		write("algorithms.csv", algorithmRows(studies)))
}

// writeTable asks for one row at a time. Each has the header's columns.
func (f *Folder) writeTable(ctx context.Context, file string, m metric.Metric, header []study.Column, rows int, row func(int) []study.Column) error {
	return f.write(ctx, file, func(w io.Writer) error {
		out := csv.NewWriter(w)
		inUse := columnsInUse(header, rows, row)
		out.Write(names(inUse(header))) // the writer keeps its first error
		for i := range rows {
			if err := out.Write(csvCells(inUse(row(i)), m)); err != nil {
				return err
			}
		}
		out.Flush()
		return out.Error()
	})
}

// columnsInUse returns a function that drops from a row the columns that are unused in all the rows.
func columnsInUse(header []study.Column, rows int, row func(int) []study.Column) func([]study.Column) []study.Column {
	used := map[string]bool{}
	for i := 0; i < rows && slices.ContainsFunc(header, func(c study.Column) bool { return c.Unused && !used[c.Name] }); i++ {
		for _, c := range row(i) {
			used[c.Name] = used[c.Name] || !c.Unused
		}
	}
	return func(columns []study.Column) []study.Column {
		return filter(columns, func(c study.Column) bool { return !c.Unused || used[c.Name] })
	}
}

func names(columns []study.Column) []string {
	return mapped(columns, func(c study.Column) string { return c.Name })
}

func csvCells(columns []study.Column, m metric.Metric) []string {
	return mapped(columns, func(c study.Column) string { return csvCell(c, m) })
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
func ratioColumn(name string, ratio float64) study.Column {
	return column(name, study.Significant(ratio, 6))
}
