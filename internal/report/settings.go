package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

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

// onTerminal leaves out the many rates that a search tried and rejected.
func onTerminal(s *study.Study) []*study.Result {
	if !s.Options.Searched || !slices.ContainsFunc(s.Results, isBestRate) {
		return s.Results
	}
	return slices.DeleteFunc(slices.Clone(s.Results), func(r *study.Result) bool { return !r.BestRate })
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
		columnsUnder(scoreName(s)+" %", "peak", "test"),
		columnsUnder("to "+finePercent(s.Safe), "epochs", "crossings"),
		columnsUnder("whole run", "epochs", "crossings", "seconds"),
		[]heading{{Name: "ran on", Text: true}},
	)}
	t.addSettings(onTerminal(s), func(r *study.Result) []string {
		symbols, epochs, crossings := "", "never", none
		for _, m := range marksFor(s) {
			if m.applies(r) {
				symbols += m.symbol
			}
		}
		if r.ToSafe != nil {
			epochs, crossings = short(float64(r.ToSafe.Epochs)), short(float64(r.ToSafe.Crossings))
		}
		return []string{symbols, batchText(r.Batch, s), rateText(r.Rate), finePoints(r.Peak.Accuracy), plusMinus(r.Test),
			epochs, crossings, short(float64(r.Epochs)), short(float64(r.Crossings)), wallTime(r.Seconds, r.Packed), shortDevice(r)}
	})
	return t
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
		columnsUnder(scoredOn(s)+" curve", "peak %", "epoch"),
		columnsUnder("test "+scoreName(s)+" %", "mean", interval),
		columnsUnder("to "+finePercent(s.Safe), "epochs", "operations"),
		columnsUnder("whole run", "operations", "seconds"),
		[]heading{{Name: "ran on", Text: true}},
	)}
	t.addSettings(s.Results, func(r *study.Result) []string {
		var notes []string
		if s.Options.Searched && r.BestRate {
			notes = append(notes, "best rate")
		}
		for _, m := range marksFor(s) {
			if m.applies(r) {
				notes = append(notes, m.word)
			}
		}
		peakEpoch, toSafe := none, []string{"never", none}
		if r.Peak.Epoch > 0 {
			peakEpoch = whole(float64(r.Peak.Epoch))
		}
		if work := r.ToSafe; work != nil {
			toSafe = []string{short(float64(work.Epochs)), short(float64(work.Operations))}
		}
		return slices.Concat(
			[]string{batchText(r.Batch, s), rateText(r.Rate), strings.Join(notes, ", "), finePoints(r.Peak.Accuracy), peakEpoch},
			[]string{points(r.Test.Mean), span(r.Test.Low, r.Test.High, points)},
			toSafe,
			[]string{short(float64(r.Operations)), wallTime(r.Seconds, r.Packed), shortDevice(r)})
	})
	return t
}

// plusMinus gives the interval's longer arm, since the other may be cut off at 0 or 100%.
func plusMinus(i study.Interval) string {
	if math.IsNaN(i.Low) {
		return points(i.Mean)
	}
	return fmt.Sprintf("%s ±%4s", points(i.Mean), points(max(i.High-i.Mean, i.Mean-i.Low)))
}

// adviceTable has each data set's recommended setting.
func adviceTable(studies []*study.Study) *table {
	t := &table{Title: "The setting to use", Columns: slices.Concat(
		[]heading{{Name: "data set", Text: true}, {Name: "setting", Text: true}},
		columnsUnder("test "+scoreName(studies...)+" %", "setting", "guess"),
		columnsUnder("cost", "epochs", "operations"),
		[]heading{{Name: "tied"}},
	)}
	for i, s := range studies {
		cells := []string{s.Dataset.Name, "none", none, none, none, none, none}
		if s.Recommended != nil {
			r := s.Recommended.Result
			cells = []string{s.Dataset.Name, r.FullLabel(s.Dataset.Parts), plusMinus(r.Test), points(r.Guess),
				"never", none, fmt.Sprint(len(s.Recommended.Tied))}
			if r.ToSafe != nil {
				cells[4], cells[5] = short(float64(r.ToSafe.Epochs)), short(float64(r.ToSafe.Operations))
			}
		}
		t.add(cells...).Link = anchor(i)
	}
	t.drop(func(h heading) bool { return h.Name == "tied" && !slices.ContainsFunc(studies, hasTies) })
	return t
}

func hasTies(s *study.Study) bool { return !s.Options.Searched }

// anchor names a data set's section by its index, so that no user's text gets into a URL.
func anchor(index int) string { return fmt.Sprintf("set-%d", index+1) }
