package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/study"
)

// mark flags a setting in the tables.
type mark struct {
	symbol, word, meaning string
	applies               func(*study.Result) bool
}

var marks = []mark{
	{"*", "use", "recommended", func(r *study.Result) bool { return r.Recommended }},
	{"=", "tied", "cannot be told apart from it", func(r *study.Result) bool { return r.Tied != nil && *r.Tied }},
	{"^", "rising", "still rising (see --extend)", func(r *study.Result) bool { return r.Rising && r.Schedule == "" && r.Short == 0 }},
	{"!", "diverged", "some runs diverged", func(r *study.Result) bool { return r.Diverged > 0 }},
	{"_", "at chance", "never left chance", func(r *study.Result) bool { return r.AtChance }},
	{"~", "inexact", "inexact device", func(r *study.Result) bool { return !r.Exact }},
	{"-", "short", "dropped before its last epoch", func(r *study.Result) bool { return r.Short > 0 }},
	{"?", "interrupted", "interrupted", func(r *study.Result) bool { return r.Interrupted > 0 }},
}

// marksFor allows for a search, which ends most runs early, and cannot be extended.
func marksFor(s *study.Study) []mark {
	if !s.Options.Searched {
		return marks
	}
	kept := slices.DeleteFunc(slices.Clone(marks), func(m mark) bool { return m.word == "short" || m.word == "rising" })
	return append(kept, mark{"^", "rising", "still rising (see --epochs)", func(r *study.Result) bool { return r.BestRate && r.ToSafe == nil && r.Rising }})
}

func marksOf(s *study.Study, r *study.Result) []mark {
	return filter(marksFor(s), func(m mark) bool { return m.applies(r) })
}

// onTerminal leaves out the many rates that a search tried and rejected.
func onTerminal(s *study.Study) []*study.Result {
	if !s.Options.Searched || !slices.ContainsFunc(s.Results, isBestRate) {
		return s.Results
	}
	return filter(s.Results, isBestRate)
}

func describeData(s *study.Study) string {
	d := s.Dataset
	task := fmt.Sprint(d.Classes, " classes")
	if d.Regression {
		task = "a regression"
	}
	return fmt.Sprintf("%s training, %s hold-out and %s test rows; %s; %s",
		whole(float64(d.Parts.Train)), whole(float64(d.Parts.Holdout)), whole(float64(d.Parts.Test)),
		task, plural(len(s.Runs), "run"))
}

// addSettings adds a row for each setting, under its family's label.
func (t *table) addSettings(results []*study.Result, cells func(*study.Result) []string) {
	family := ""
	for _, r := range results {
		if r.Family != family {
			family = r.Family
			t.Rows = append(t.Rows, row{Section: family})
		}
		t.add(cells(r)...).Strong = r.Recommended
	}
}

// terminalSettings is the terminal's table of settings.
func terminalSettings(s *study.Study) *table {
	t := &table{Columns: slices.Concat(
		[]heading{{}, {Name: "batch", Text: true}, {Name: "rate"}},
		columnsUnder(withUnit(s.Metric.String(), s.Metric), "peak", "test"),
		columnsUnder("to "+s.Metric.Text(s.Safe, fine), "epochs", "crossings"),
		columnsUnder("whole run", "epochs", "crossings", "seconds"),
		[]heading{{Name: "ran on", Text: true}},
	)}
	t.addSettings(onTerminal(s), func(r *study.Result) []string {
		symbols := strings.Join(mapped(marksOf(s, r), func(m mark) string { return m.symbol }), "")
		return slices.Concat(
			[]string{symbols, batchText(r.Batch, s), rateText(r.Rate), scoreCell(s.Metric, r.Peak.Value, fine), plusMinus(s.Metric, r.Test)},
			costCells(r.EpochsToSafe, r.CrossingsToSafe),
			[]string{short(float64(r.Epochs)), short(float64(r.Crossings)), wallTime(r.Seconds, r.Packed), shortDevice(r)})
	})
	return t
}

// costCells gives the epochs and the work to the safe score, which are nil if it was never reached.
func costCells(epochs, work *int64) []string {
	if epochs == nil {
		return []string{"never", none}
	}
	return []string{short(float64(*epochs)), short(float64(*work))}
}

// shortDevice leaves out the maker's name, so that the model fits a narrow column.
func shortDevice(r *study.Result) string { return strings.ReplaceAll(r.Device, "NVIDIA ", "") }

// wallTime puts a time that other runs shared in brackets.
func wallTime(s float64, packed bool) string {
	if packed {
		return "(" + seconds(s) + ")"
	}
	return seconds(s)
}

// pageSettings is the page's table of settings, which has room for words and intervals.
func pageSettings(s *study.Study) *table {
	t := &table{Title: "Every setting", Columns: slices.Concat(
		[]heading{{Name: "batch", Text: true}, {Name: "rate"}, {Name: "notes", Text: true}},
		columnsUnder(scoredOn(s)+" curve", withUnit("peak", s.Metric), "epoch"),
		columnsUnder(withUnit("test "+s.Metric.String(), s.Metric), "mean", interval),
		columnsUnder("to "+s.Metric.Text(s.Safe, fine), "epochs", "operations"),
		columnsUnder("whole run", "operations", "seconds"),
		[]heading{{Name: "ran on", Text: true}},
	)}
	t.addSettings(s.Results, func(r *study.Result) []string {
		notes := mapped(marksOf(s, r), func(m mark) string { return m.word })
		if s.Options.Searched && r.BestRate {
			notes = slices.Insert(notes, 0, "best rate")
		}
		peakEpoch := none
		if r.Peak.Epoch > 0 {
			peakEpoch = whole(float64(r.Peak.Epoch))
		}
		return slices.Concat(
			[]string{batchText(r.Batch, s), rateText(r.Rate), strings.Join(notes, ", "), s.Metric.Number(r.Peak.Value, fine), peakEpoch},
			[]string{s.Metric.Number(r.Test.Mean, rough), span(r.Test.Low, r.Test.High, func(v float64) string { return s.Metric.Number(v, rough) })},
			costCells(r.EpochsToSafe, r.OperationsToSafe),
			[]string{short(float64(r.Operations)), wallTime(r.Seconds, r.Packed), shortDevice(r)})
	})
	return t
}

// plusMinus gives the interval's longer arm, since the other may be cut off at an end of the metric's range.
func plusMinus(m metric.Metric, i study.Interval) string {
	if math.IsNaN(i.Low) || i.Mean < hopeless {
		return scoreCell(m, i.Mean, rough)
	}
	return fmt.Sprintf("%s ±%4s", m.Number(i.Mean, rough), m.Number(max(i.High-i.Mean, i.Mean-i.Low), rough))
}

// adviceTable has each data set's recommended setting.
func adviceTable(studies []*study.Study) *table {
	m := study.MetricOf(studies)
	t := &table{Title: "The setting to use", Columns: slices.Concat(
		[]heading{{Name: "data set", Text: true}, {Name: "setting", Text: true}},
		columnsUnder(withUnit("test "+m.String(), m), "setting", "guess"),
		columnsUnder("cost", "epochs", "operations"),
		[]heading{{Name: "tied"}},
	)}
	t.Caption = fmt.Sprintf("Each is the setting that needs the fewest operations to get to the safe %v, or to the target "+
		"if one was given. Test %[1]v comes with its 95%% interval, beside that of %s. Tied, where it is shown, counts the other settings "+
		"whose hold-out %[1]v cannot be told apart from it.", m, m.Guess())
	for i, s := range studies {
		cells := []string{s.Dataset.Name, "none", none, none, none, none, none}
		if s.Recommended != nil {
			r := s.Recommended.Result
			cells = slices.Concat(
				[]string{s.Dataset.Name, r.FullLabel(s.Dataset.Parts), plusMinus(m, r.Test), s.Metric.Number(r.Guess, rough)},
				costCells(r.EpochsToSafe, r.OperationsToSafe),
				[]string{fmt.Sprint(len(s.Recommended.Tied))})
		}
		t.add(cells...).Link = anchor(i)
	}
	hasTies := slices.ContainsFunc(studies, func(s *study.Study) bool { return !s.Options.Searched })
	t.drop(func(h heading) bool { return h.Name == "tied" && !hasTies })
	return t
}

// anchor names a data set's section by its index, so that no user's text gets into a URL.
func anchor(index int) string { return fmt.Sprintf("set-%d", index+1) }
