package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/study"
)

// algorithmRows is algorithms.csv: a row for each algorithm on each data set that has several.
func algorithmRows(studies []*study.Study) [][]study.Column {
	var rows [][]study.Column
	for _, s := range studies {
		if s.Ranking == nil {
			continue
		}
		for _, e := range s.Ranking.Entries {
			row := append([]study.Column{column("dataset", s.Dataset.Name)}, study.Columns(mlp.Setting(e.Setting))...)
			row = append(row, scoreColumn("peak_"+s.Metric.Key(), e.Peak.Value), scoreColumn("safe_"+s.Metric.Key(), s.Safe),
				column("reached", e.ToSafe != nil))
			for m, name := range study.Measures {
				rank := column(name+"_rank", nil)
				if e.Ranks[m] > 0 {
					rank.Value = e.Ranks[m]
				}
				row = append(row, column(name, e.Costs[m]), rank)
			}
			rows = append(rows, row)
		}
	}
	return rows
}

func algorithmTable(s *study.Study) *table {
	t := &table{
		Title:      fmt.Sprintf("Algorithms: the cost of reaching %s at each one's cheapest setting, and its rank", s.Metric.Text(s.Safe, fine)),
		Columns:    append([]heading{{Name: "setting", Text: true}}, columnsUnder("", study.Measures[:]...)...),
		WholeNames: true,
	}
	for _, e := range s.Ranking.Entries {
		cells := []string{e.FullLabel(s.Dataset.Parts)}
		for m, cost := range e.Costs {
			switch {
			case e.ToSafe == nil:
				cells = append(cells, "never")
			case math.IsNaN(cost):
				cells = append(cells, "packed")
			case m == study.Seconds:
				cells = append(cells, fmt.Sprintf("%s (%d)", seconds(cost), e.Ranks[m]))
			default:
				cells = append(cells, fmt.Sprintf("%s (%d)", short(cost), e.Ranks[m]))
			}
		}
		t.add(cells...)
	}
	return t
}

// algorithmFindings says where the measures disagree or tie, and what they could not rank.
func algorithmFindings(s *study.Study) []string {
	r := s.Ranking
	var findings, packed []string
	for _, d := range r.Disagreements {
		findings = append(findings, fmt.Sprintf("By %s, %s is ahead of %s, yet it needs %s times the operations.",
			d.Measure, d.Ahead.Name, d.Behind.Name, ratio(d.Times)))
	}
	for _, tie := range r.Ties {
		names := mapped(tie.Entries, func(e *study.Entry) string { return e.Name })
		findings = append(findings, fmt.Sprintf("By %s, %s tie.", english.And(tie.Measures), english.And(names)))
	}
	if len(findings) == 0 && r.Entries[1].ToSafe != nil {
		findings = append(findings, "The measures agree on the order.")
	}
	for _, e := range r.Entries {
		switch {
		case e.ToSafe == nil && e.Peak.Epoch > 0:
			findings = append(findings, fmt.Sprintf("The best %s of %s was %s.", s.Metric.String(), e.Name, s.Metric.Text(e.Peak.Value, fine)))
		case e.ToSafe != nil && e.SecondsToSafe == nil:
			packed = append(packed, e.Name)
		}
	}
	if len(packed) > 0 {
		findings = append(findings, "Packed runs have no time of their own, so the ranking by seconds leaves out "+strings.Join(packed, ", ")+".")
	}
	return findings
}
