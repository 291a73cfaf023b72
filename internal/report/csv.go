package report

import (
	"encoding/csv"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/study"
)

// sheet is a CSV file. Each row has the header's columns.
type sheet struct {
	file   string
	header []study.Column
	rows   iter.Seq[[]study.Column]
}

// namesOfR2 renames a regression's columns.
var namesOfR2 = strings.NewReplacer("_accuracy", "_r2", "Acc", "R2")

// sheets lists the tables that cover all the data sets.
func sheets(studies []*study.Study) []sheet {
	all := []sheet{
		rowSheet("runs.csv", studies, func(s *study.Study) []study.RunRow { return s.Runs }),
		rowSheet("summary.csv", studies, func(s *study.Study) []study.SummaryRow { return s.Summary }),
	}
	all = appendSheet(all, "overview.csv", overviewRows(studies))
	all = appendSheet(all, "minibatch.csv", miniBatchRows(studies))
	all = appendSheet(all, "scaling.csv", scalingRows(studies))
	all = appendSheet(all, "algorithms.csv", algorithmRows(studies))
	if regressions(studies) {
		for _, s := range all {
			for i := range s.header {
				s.header[i].Name = namesOfR2.Replace(s.header[i].Name)
			}
		}
	}
	return all
}

func rowSheet[Row any](file string, studies []*study.Study, rowsOf func(*study.Study) []Row) sheet {
	var blank Row
	return sheet{file, study.Columns(blank), func(yield func([]study.Column) bool) {
		for _, s := range studies {
			for _, row := range rowsOf(s) {
				if !yield(study.Columns(row)) {
					return
				}
			}
		}
	}}
}

// appendSheet adds a table only if the sweep gives it rows.
func appendSheet(all []sheet, file string, rows [][]study.Column) []sheet {
	if len(rows) == 0 {
		return all
	}
	return append(all, sheet{file, rows[0], slices.Values(rows)})
}

func (s sheet) write(w io.Writer) error {
	out := csv.NewWriter(w)
	cells := make([]string, len(s.header))
	for i, c := range addedLast(s.header) {
		cells[i] = c.Name
	}
	out.Write(cells) // the writer keeps its first error
	for row := range s.rows {
		for i, c := range addedLast(row) {
			cells[i] = csvCell(c)
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func addedLast(columns []study.Column) []study.Column {
	ordered := make([]study.Column, 0, len(columns))
	for _, last := range []bool{false, true} {
		for _, c := range columns {
			if c.Added == last {
				ordered = append(ordered, c)
			}
		}
	}
	return ordered
}

func added(c study.Column) study.Column {
	c.Added = true
	return c
}

func csvCell(c study.Column) string {
	switch v := c.Value.(type) {
	case string:
		return csvText(v)
	case float64:
		if math.IsNaN(v) {
			return ""
		}
		if c.Accuracy {
			return fixed(100*v, 4)
		}
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return c.Text()
}

// csvText keeps a spreadsheet from taking text for a formula.
func csvText(text string) string {
	text = printable(text)
	if start := strings.TrimSpace(text); start != "" && strings.ContainsAny(start[:1], "=+-@") {
		return "'" + text
	}
	return text
}

func column(name string, value any) study.Column { return study.Column{Name: name, Value: value} }

func accuracyColumn(name string, value float64) study.Column {
	return study.Column{Name: name, Value: value, Accuracy: true}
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
