package report

import (
	"io"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/study"
)

// terminalRates is the most rates that fit beside a mini-batch table's other columns.
const terminalRates = 6

// Text writes the end of a sweep within 100 columns: each data set's tables, and last the answer.
func Text(w io.Writer, studies []*study.Study) error {
	var t terminal
	several := len(studies) > 1
	for _, s := range studies {
		t.paragraph(s.Dataset.Name + ": " + describeData(s))
		if len(s.Results) > 0 {
			t.table(terminalSettings(s))
		}
		if !several {
			t.paragraph(legend(studies)...)
		}
		t.comparisons(s, several)
		if several {
			t.paragraph(append(cautions(s), answerFor(s).String())...)
		}
	}
	if several {
		t.paragraph(legend(studies)...)
		if all := contrasts(studies); len(all) > 0 {
			t.table(overviewTable(all, either, false))
		}
		t.table(adviceTable(studies))
	}
	switch len(studies) {
	case 0:
		t.paragraph("There are no results yet.")
	case 1:
		t.paragraph(append(cautions(studies[0]), partialNotice(studies))...)
		t.paragraph(answerFor(studies[0]).String())
	default:
		t.paragraph(partialNotice(studies))
		t.paragraph(overallAnswer(studies).String())
	}
	_, err := io.WriteString(w, t.String())
	return err
}

// comparisons leaves on-line against batch to the overview, if one follows.
func (t *terminal) comparisons(s *study.Study, overviewFollows bool) {
	for _, c := range s.Contrasts {
		if !overviewFollows {
			t.paragraph(contrastSentence(c))
		}
	}
	for _, b := range s.BatchTables {
		if b.MiniBatch {
			t.table(miniBatchTable(s, b, terminalRates))
		}
	}
	if s.Ranking != nil {
		t.table(algorithmTable(s))
		t.paragraph(algorithmFindings(s.Ranking)...)
	}
}

// legend explains the tables of settings, with only the marks that they use.
func legend(studies []*study.Study) []string {
	used := func(applies func(*study.Result) bool) bool {
		return slices.ContainsFunc(studies, func(s *study.Study) bool { return slices.ContainsFunc(s.Results, applies) })
	}
	if !used(func(*study.Result) bool { return true }) {
		return nil
	}
	var keys []string
	for _, m := range marks {
		if used(m.applies) {
			keys = append(keys, m.symbol+" "+m.meaning)
		}
	}
	if used(func(r *study.Result) bool { return r.Packed }) {
		keys = append(keys, "(seconds) shared with other runs")
	}
	curve := "hold-out"
	if len(studies) == 1 {
		curve = scoredOn(studies[0])
	}
	return []string{strings.Join(keys, "; "),
		"peak: of the mean " + curve + " curve; test: at each run's best epoch, ± its 95% interval"}
}
