package report

import (
	"io"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/study"
)

// terminalRates is the most rates that fit beside a mini-batch table's other columns.
const terminalRates = 6

// Text writes the end of a sweep within 100 columns. commands may have, by a data set's name, the command that follows its ladders' advice.
func Text(w io.Writer, studies []*study.Study, commands map[string]string, notices ...string) error {
	var t terminal
	answered, others := filter(studies, hasAnswers), slices.DeleteFunc(slices.Clone(studies), hasAnswers)
	for _, s := range answered {
		t.answers(s, commands[s.Dataset.Name])
	}
	if partial := partialNotice(studies); len(answered) > 0 && len(others) == 0 {
		t.paragraph(append([]string{partial}, notices...)...)
	} else {
		t.grids(others, partial, notices)
	}
	_, err := io.WriteString(w, t.String())
	return err
}

func hasAnswers(s *study.Study) bool { return len(s.Answers) > 0 }

// grids writes each data set's tables, any notices, and last the recommendation.
func (t *terminal) grids(studies []*study.Study, partial string, notices []string) {
	several := len(studies) > 1
	for _, s := range studies {
		t.paragraph(s.Dataset.Name + ": " + describeData(s))
		if len(s.Results) > 0 {
			t.table(terminalSettings(s))
		}
		if several {
			t.comparisons(s)
			a := answerFor(s)
			t.paragraph(append(cautions(s), a.Advice+" "+a.Reasons)...) // the table marks the ties
		}
	}
	t.paragraph(legend(studies)...)
	if all := contrasts(studies); len(all) == 1 && !several {
		t.paragraph(contrastSentence(all[0]))
	} else if len(all) > 0 {
		t.table(overviewTable(all, false))
	}
	var notes []string
	if several {
		t.table(adviceTable(studies))
	} else if len(studies) == 1 {
		t.comparisons(studies[0])
		notes = cautions(studies[0])
	}
	critical, list := criticalAnswer(studies)
	if list != nil {
		t.table(list)
	}
	t.paragraph(append(notes, coarseNotice(studies...), partial)...)
	t.paragraph(notices...)
	t.paragraph(critical.String())
	t.paragraph(overallAnswer(studies).String())
}

func (t *terminal) comparisons(s *study.Study) {
	tables, findings := comparisons(s, terminalRates)
	for _, table := range tables {
		t.table(table)
	}
	t.paragraph(findings...)
}

// legend explains the tables of settings, with only the marks that they use.
func legend(studies []*study.Study) []string {
	var keys []string
	var shown []*study.Result
	for _, s := range studies {
		shown = append(shown, onTerminal(s)...)
		for _, m := range marksFor(s) {
			if key := m.symbol + " " + m.meaning; !slices.Contains(keys, key) && slices.ContainsFunc(onTerminal(s), m.applies) {
				keys = append(keys, key)
			}
		}
	}
	if len(shown) == 0 {
		return nil
	}
	curve := "hold-out"
	if len(studies) == 1 {
		curve = scoredOn(studies[0])
	}
	lines := []string{strings.Join(keys, "; "),
		"Peaks are of the mean " + curve + " curve. Test scores are at each run's best epoch.",
		"± is the longer arm of a 95% interval, which is cut off at the best and worst possible scores."}
	if slices.ContainsFunc(studies, func(s *study.Study) bool { return len(onTerminal(s)) < len(s.Results) }) {
		lines = append(lines, "Only each batch size's best rate is shown. The search ends its runs soon after the target.")
	}
	if slices.ContainsFunc(shown, func(r *study.Result) bool { return r.Packed }) {
		lines = append(lines, "Seconds in brackets were shared with other runs.")
	}
	return lines
}
