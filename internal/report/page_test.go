package report

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
	"github.com/gradsweep/gradsweep/internal/study/studytest"
)

var chartName = regexp.MustCompile(`aria-label="([^"]*): [^":]* against |aria-label="([^"]*), by batch size and`)

// mustChart checks the titles of a page's charts.
func mustChart(t *testing.T, page string, want ...string) {
	t.Helper()
	titles := mapped(chartName.FindAllStringSubmatch(page, -1), func(match []string) string { return html.UnescapeString(match[1] + match[2]) })
	if diff := cmp.Diff(want, titles); diff != "" {
		t.Error(diff)
	}
}

// madeUpLadder has the critical size 50 with no momentum, and 200 with some.
func madeUpLadder(dataset string, momentum float64, targets ...float64) ([]*store.Run, store.Ladder) {
	runs := studytest.Scaling(1, criticalAt50)
	if momentum > 0 {
		runs = studytest.Scaling(1, func(batch, _ int) float64 { return 500 * (1 + 200/float64(batch)) })
	}
	var batches []int
	for _, run := range runs {
		run.Momentum, batches = momentum, append(batches, run.Batch)
	}
	l := store.Ladder{Dataset: dataset, Family: runs[0].Setting, Trials: 1, Chance: 0.1}
	l.Family.Batch, l.Family.Rate = 0, 0
	for _, target := range targets {
		l.Climbs = append(l.Climbs, store.Climb{Target: target, Batches: batches})
	}
	return runs, l
}

func pageOf(t *testing.T, from madeUp, ladders ...store.Ladder) string {
	return written(t, t.TempDir(), from, study.Options{Ladders: ladders})[PageName]
}

func TestALaddersPageOpensWithItsAdviceAndChartsEachRate(t *testing.T) {
	runs, l := madeUpLadder("set", 0, 0.5)
	// On-line's quickest rate is 1, which takes 17 epochs.
	slower := mapped(runs[0].State.Holdout[:18], func(score int32) int32 { return score * 4 / 5 })
	runs = append(runs, run(1, 0.5, 0, slower...), run(1, 0.2, 0, slower[:15]...), run(1, 2, 0, slices.Repeat([]int32{100}, 18)...), studytest.Diverged(run(1, 5, 0, 0, 10)))
	l.Climbs[0].LongRuns = store.LongRuns{Batch: 1, Rates: []float64{1, 5}, Epochs: 30, Trials: 1}
	page := pageOf(t, sameRuns(runs, "set"), l)

	mustSay(t, page, `</h1> <p class="answer"><strong>set: use batch 1 at rate 1.</strong>`, "Target: 50% accuracy. Critical batch size: 50.", "fit: critical size 50", "perfect scaling",
		"on-line at rate 1, 51,000 updates", "on-line at rate 0.5, about 61,929 updates", "on-line at rate 2, over 51,000 updates", "on-line at rate 5, diverged")
	mustNotSay(t, page, "on-line at rate 0.2", "--extend", "NaN")
	mustChart(t, page, "Updates to 50% accuracy", "Updates to 50% accuracy, by rate", "Quickest rate to 50% accuracy", "Trained for longer, at batch 1")
}

func TestFamiliesOrElseTargetsShareAChart(t *testing.T) {
	plain, first := madeUpLadder("set", 0, 0.5, 0.8)
	page := pageOf(t, sameRuns(plain, "set"), first)
	mustChart(t, page, "Updates to each target", "Updates to 50% accuracy, by rate", "Quickest rate to 50% accuracy")
	mustSay(t, page, "50% accuracy: critical size 50<", "80% accuracy: critical size")

	heavy, second := madeUpLadder("set", 0.9, 0.5, 0.8)
	page = pageOf(t, sameRuns(append(plain, heavy...), "set"), first, second)
	mustChart(t, page, "Updates to 50% accuracy", "Updates to 80% accuracy", "Updates to 50% accuracy, by rate: momentum 0", "Quickest rate to 50% accuracy")
	firstChart, _, _ := strings.Cut(page, "</svg>")
	mustSay(t, firstChart, "momentum 0: critical size 50<", "momentum 0.9: critical size 200<")
}

func TestOnlyTheLeadingFamiliesAreDrawn(t *testing.T) {
	var runs []*store.Run
	var ladders []store.Ladder
	for tenths := range 8 {
		own, l := madeUpLadder("set", float64(tenths)/10, 0.5)
		runs, ladders = append(runs, own...), append(ladders, l)
	}
	page := pageOf(t, sameRuns(runs, "set"), ladders...)
	mustSay(t, page, "momentum 0: critical size", "momentum 0.5: critical size", "Only the leading families are drawn", ">momentum 0.7</td>")
	mustNotSay(t, page, "momentum 0.6: critical size")
}

func TestSeveralLaddersOpenWithATable(t *testing.T) {
	const markup = "<b>&"
	runs, first := madeUpLadder(markup, 0, 0.5)
	_, unreached := madeUpLadder("hard", 0, 0.999)
	page := pageOf(t, sameRuns(runs, markup, "hard"), first, unreached)
	opening, _, _ := strings.Cut(page, "<svg")
	mustSay(t, opening, `<a href="#set-1">&lt;b&gt;&amp;</a></td><td>50%</td><td>-</td><td>-</td><td>-</td><td>50</td>`)
	mustSay(t, page, "No run reached the target of 99.9%")
	mustNotSay(t, page, markup, "NaN")
}

func TestAnUnfinishedLadderIsNamedBesideAFinishedGrid(t *testing.T) {
	runs, l := madeUpLadder("ladder", 0, 0.5)
	runs[0].Planned++
	from := sameRuns(nil, "grid", "ladder")
	from.runs = func(name string) []*store.Run {
		return map[string][]*store.Run{"grid": smallSweep(), "ladder": runs}[name]
	}
	files := written(t, t.TempDir(), from, study.Options{Ladders: []store.Ladder{l}})
	for _, name := range []string{"terminal.txt", PageName} {
		mustSay(t, files[name], "training is unfinished on ladder.")
	}
}

func TestAGridHasFewChartsHoweverManyItsSettings(t *testing.T) {
	var runs []*store.Run
	for i, momentum := range []float64{0, 0.5, 0.6, 0.7, 0.8, 0.9} {
		for _, r := range smallSweep() {
			r.Momentum, r.State.Holdout[2] = momentum, r.State.Holdout[2]-int32(i)*20
			runs = append(runs, r)
		}
	}
	mustChart(t, pageOf(t, sameRuns(runs, "set")), "Momentum 0, on-line", "Momentum 0, full batch", "Accuracy against work",
		"Peak accuracy (%): momentum 0", "Peak accuracy (%): momentum 0.5", "Peak accuracy (%): momentum 0.6")
}
