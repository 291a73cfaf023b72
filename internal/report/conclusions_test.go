package report

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
	"github.com/gradsweep/gradsweep/internal/study/studytest"
)

var afterSearch = study.Options{Target: studytest.ScalingTarget, Searched: true}

func criticalAt50(batch, _ int) float64 { return 1000 * (1 + 50/float64(batch)) }

// bothSay looks for phrases in the terminal's text and in the page.
func bothSay(t *testing.T, runs []*store.Run, o study.Options, phrases ...string) map[string]string {
	t.Helper()
	files := written(t, t.TempDir(), sameRuns(runs, "set"), o)
	mustSay(t, files["terminal.txt"], phrases...)
	mustSay(t, files[PageName], phrases...)
	return files
}

func mustNotSay(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("%q is in:\n%.3000s", phrase, text)
		}
	}
}

func TestASearchOpensWithTheCriticalBatchSize(t *testing.T) {
	const opening = "On set, to a target of 50.0%, the critical batch size is 50 (95% interval 50 to 50)."
	files := bothSay(t, studytest.Scaling(3, criticalAt50), afterSearch, opening, "To reach 50.0%, on-line takes 17 epochs at rate 1 and full batch takes 1,0")
	mustSay(t, files[PageName], `</h1> <p class="answer"><strong>`+opening, "perfect scaling", "Quickest rate to 50% accuracy")
	mustSay(t, files["scaling.csv"], "dataset,family,batch,target,rate,reached,epochs,updates,presentations,operations,fitted,", "set,,1,50.0000,1,true,17,51000,51000,10200000,true,")
	mustNotSay(t, files["terminal.txt"], "peak at", "told apart", "--extend")
	mustNotSay(t, files["overview.csv"], "either", "own")

	if _, found := written(t, t.TempDir(), sameRuns(studytest.Scaling(3, criticalAt50), "set"), study.Options{})["scaling.csv"]; found {
		t.Error("scaling.csv was written for rates that were not searched for")
	}
}

func TestSeveralFitsAreListed(t *testing.T) {
	heavy := studytest.Scaling(1, func(batch, _ int) float64 { return 500 * (1 + 200/float64(batch)) })
	for _, run := range heavy {
		run.Momentum = 0.9
	}
	runs := append(studytest.Scaling(1, criticalAt50), heavy...)
	files := bothSay(t, runs, afterSearch, "the critical batch size is 50 for momentum 0 and 200 for momentum 0.9.")
	mustSay(t, files["terminal.txt"], "momentum 0.9 50.00 200 - 500 good")
	files = written(t, t.TempDir(), sameRuns(runs, "a", "b"), afterSearch)
	mustSay(t, files["terminal.txt"], "The critical batch size is 50 for a, momentum 0; 200 for a, momentum 0.9; 50 for b")
}

func TestAFitSaysWhatItCannotMeasure(t *testing.T) {
	for phrase, updates := range map[string]func(batch, trial int) float64{
		"The target is too easy to measure at the batch sizes on-line and 10": func(int, int) float64 { return 300 },
		"the critical batch size is under 50.":                                func(int, int) float64 { return 300 },
		"cannot be given: fewer than 3 batch sizes":                           func(int, int) float64 { return 4 },
		"too few trials to give the critical batch size an interval":          criticalAt50,
		"fits badly: at the batch size 100": func(batch, trial int) float64 {
			return criticalAt50(batch, trial) * map[bool]float64{true: 5, false: 1}[batch == 100]
		},
	} {
		bothSay(t, studytest.Scaling(2, updates), afterSearch, phrase)
	}
}

func TestABoundCountsTheEpochsThatWereTrained(t *testing.T) {
	online := run(1, 0.1, 0, 0, 500, 700, 800)
	files := bothSay(t, []*store.Run{online, run(full, 0.1, 0, 0, 650, 700, 690, 690, 690, 690)}, study.Options{}, "falls short in 6 epochs at rate 0.1: a slow-down of over 2.0")
	rows := records(t, files["overview.csv"])
	if toPeak, trained := rows[1][slices.Index(rows[0], "xSlower")], rows[1][slices.Index(rows[0], "xSlowerTrained")]; toPeak != "0.666667" || trained != "2" {
		t.Errorf("xSlower is %s, and xSlowerTrained %s", toPeak, trained)
	}
	files = bothSay(t, []*store.Run{online, run(full, 0.1, 0, 0, 650, 700)}, study.Options{}, "too few epochs to say which is the slower")
	mustNotSay(t, files[PageName], "&gt; 0.67")
}

func TestRatesAtTheEdgeAndAtChanceAreNamed(t *testing.T) {
	files := bothSay(t, []*store.Run{run(1, 0.1, 0, 0, 800), run(1, 0.01, 0, 0, 700), run(full, 0.1, 0, 0, 600), run(full, 0.01, 0, 0, 700)}, study.Options{},
		"The best rate is the largest tried for on-line, and the smallest tried for full batch.", "--rates auto")
	mustSay(t, files["terminal.txt"], "_ never left chance", "_ full 0.1 60.00")
	mustSay(t, files[PageName], "at chance")
}

func TestBalancedAccuracyIsNamed(t *testing.T) {
	balanced := run(1, 0.1, 0, 0, 800)
	balanced.Metric = api.Balanced
	bothSay(t, []*store.Run{balanced}, study.Options{}, "Every accuracy here is balanced")
	bothSay(t, []*store.Run{balanced, run(1, 0.1, 0, 0, 700)}, study.Options{}, "Some settings are scored by balanced accuracy")
}

func TestTheTableOfAlgorithmsKeepsEveryRateAndNamesTies(t *testing.T) {
	plain, heavy := run(1, 0.000125, 0, 0, 800), run(1, 0.000375, 0, 0, 800)
	heavy.Momentum, heavy.Nesterov, heavy.Seconds = 0.9, true, 2
	files := bothSay(t, []*store.Run{plain, heavy}, study.Options{}, "momentum 0.9, nesterov true, on-line at rate 0.000375",
		"By epochs, presentations, crossings, operations and multiply_adds, backprop with Nesterov momentum and backprop tie.")
	mustNotSay(t, files["terminal.txt"], "…", "agree")
}

func TestEveryChartOfThePageIsAFileThatStandsAlone(t *testing.T) {
	runs := studytest.Scaling(1, criticalAt50)
	for epoch := range runs[0].State.Holdout {
		s := &runs[0].State
		s.HoldoutLoss, s.TrainLoss = append(s.HoldoutLoss, int64(50+epoch)*mlp.LossScale), append(s.TrainLoss, int64(500-epoch)*mlp.LossScale)
	}
	dir, from := t.TempDir(), sameRuns(runs, "../<b>&\x1b\ufffe")
	page := written(t, t.TempDir(), from, afterSearch)[PageName]
	studies, _ := writeAll(t.TempDir(), from, afterSearch)
	if err := NewFolder(dir).WriteFigures(t.Context(), studies); err != nil {
		t.Fatal(err)
	}
	entries, _ := os.ReadDir(dir)
	if mustSay(t, page, "training, as presented"); len(entries) != 1+strings.Count(page, "<svg ") { // one slow-down is no chart for the page
		t.Errorf("the page has %d charts, and the folder %v", strings.Count(page, "<svg "), entries)
	}
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		var svg struct {
			XMLName xml.Name `xml:"http://www.w3.org/2000/svg svg"`
			Style   string   `xml:"style"`
		}
		if err := xml.Unmarshal(content, &svg); err != nil || !strings.Contains(svg.Style, "svg text { fill: #") {
			t.Errorf("%s: %v, with the style %q", entry.Name(), err, svg.Style)
		}
	}
}

func TestANegativeR2IsShownEverywhere(t *testing.T) {
	from := sameRuns([]*store.Run{studytest.Regression(1, 0, 400, -0.1, -2.5, -0.25), studytest.Regression(0.1, 0, 400, -0.1, 0.5)})
	from.datasets = []store.Dataset{studytest.RegressionSet}
	files := written(t, t.TempDir(), from, study.Options{})
	mustSay(t, files["terminal.txt"], "R² %", "on-line 1 -25.00 -250 never")
	mustSay(t, files[PageName], "<td>-25.00</td>", "Values under -100% are drawn at the bottom edge")
	mustSay(t, files["runs.csv"], "holdout_r2,test_r2", ",-250.0000,-250.0000,")
	mustSay(t, files["summary.csv"], "peak_r2", ",-25.0000,2,")
	mustSay(t, files["set-raw.csv"], ",2,-25.0000,", ",-25.00,")
	mustSay(t, files["tidy.csv"], "holdout_r2", ",-10.0000,-10.0000,")

	from.runs = func(string) []*store.Run {
		return []*store.Run{studytest.Regression(1, 0, 400, -4, -9), studytest.Diverged(studytest.Regression(2, 0, 400, -4, -9))}
	}
	mustSay(t, written(t, t.TempDir(), from, study.Options{})["terminal.txt"], "are estimates", "no setting's mean hold-out R² is better than 0.")
}
