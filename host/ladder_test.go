package host

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gradsweep/gradsweep/internal/cltest"
)

// ladderGrid has two small families.
func ladderGrid(changes ...func(*Grid)) Grid {
	g := ScalingGrid()
	g.Hidden, g.Algorithms, g.Trials, g.Epochs = [][]int{{8}}, []string{Adam, Backprop}, 3, 100
	for _, change := range changes {
		change(&g)
	}
	return g
}

func oneFamily(g *Grid) { g.Algorithms = g.Algorithms[:1] }

func wantSameAnswers(t *testing.T, want, got *Result) {
	t.Helper()
	if len(want.Answers) == 0 || slices.ContainsFunc(want.Answers, func(a Answer) bool { return a.Advice == nil }) {
		t.Fatalf("the answers to compare lack advice: %+v", want.Answers)
	}
	if diff := cmp.Diff(want.Answers, got.Answers); diff != "" {
		t.Fatalf("the answers differ (-want +got):\n%s", diff)
	}
}

func TestLaddersAreTheSameAfterInterruptsAndInShards(t *testing.T) {
	want := unbroken(t, ladderGrid())
	if a := want.Answers; len(a) != 2 || *a[0].Target != *a[1].Target {
		t.Fatalf("two families must share a target: %+v", a)
	}
	dir := t.TempDir()
	for _, point := range []int{3, 20, 45} {
		if s := trySweep(t, ladderGrid(), SweepOptions{Out: dir, Machine: interruptedAt(point)}); !errors.Is(s.err, errInterrupt) || !mustReport(t, dir).Partial {
			t.Fatalf("point %d: got %v, want an interrupt and a partial report", point, s.err)
		}
	}
	resumed := mustSweep(t, ladderGrid(), onCores(dir, 0)).Result
	again := mustSweep(t, ladderGrid(), onCores(dir, 0)).Result
	if again.Reused != len(want.Runs) {
		t.Errorf("a finished sweep reused %d of its %d runs", again.Reused, len(want.Runs))
	}

	dirs := []string{t.TempDir(), t.TempDir(), t.TempDir()} // the last is empty
	for index, dir := range dirs {
		if shard := mustSweep(t, ladderGrid(), SweepOptions{Out: dir, Shard: Shard{Index: index, Count: 3}}); len(shard.Answers) != min(1, 2-index) {
			t.Errorf("shard %d has %d answers", index, len(shard.Answers))
		}
	}
	merged, err := Merge(dirs, t.TempDir(), ReportOptions{})
	noError(t, err)
	for _, got := range []*Result{resumed, again, mustReport(t, dir), merged} {
		wantSameAnswers(t, want, got)
		if wantSameRuns(t, want, got); got.Partial {
			t.Error("the result is partial")
		}
	}
}

func TestALadderIsTheSameOnOpenCL(t *testing.T) {
	cltest.Device(t)
	grid, dir := ladderGrid(oneFamily, func(g *Grid) { g.Batches, g.Epochs = []int{16}, 30 }), t.TempDir()
	if s := trySweep(t, grid, SweepOptions{Out: dir, Machine: interruptedAt(10)}); !errors.Is(s.err, errInterrupt) {
		t.Fatalf("got %v, want an interrupt", s.err)
	}
	got, want := mustSweep(t, grid, SweepOptions{Out: dir, Machine: Machine{Device: openCLDevice}}).Result, unbroken(t, grid)
	wantSameAnswers(t, want, got)
	if wantSameRuns(t, want, got); runsByDevice(got)[cpuDevice] > len(got.Runs)/2 {
		t.Errorf("the runs were on %v", runsByDevice(got))
	}
}

func TestTheAdviceIsWhatTrainGives(t *testing.T) {
	dir, grid := t.TempDir(), ladderGrid(oneFamily, func(g *Grid) { g.Trials = 1 })
	mustSweep(t, grid, onCores(dir, 0.9)) // it leaves longer runs than the easier target needs
	swept := mustSweep(t, grid, onCores(dir, 0.7))
	advice := swept.Answers[0].Advice
	trained, err := Train(t.Context(), named(t, "iris")[0], swept.Recommendations()[0].Grid, TrainOptions{})
	noError(t, err)
	run := trained.Runs[0]
	if run.Batch != advice.Batch || run.Rate != advice.Rate || *run.TestAccuracy != *advice.TestAccuracy || *run.HoldoutAccuracy != *advice.HoldoutAccuracy {
		t.Errorf("the advice is %+v, and train gives %+v", advice, run)
	}
}

func TestListedRatesTrainAsTrainDoes(t *testing.T) {
	grid := ScalingGrid()
	grid.AutoRates, grid.Rates, grid.Batches, grid.Trials = false, TrainGrid().Rates, TrainGrid().Batches, 1
	trained, err := Train(t.Context(), named(t, "iris")[0], TrainGrid(), TrainOptions{})
	noError(t, err)
	if runs := unbroken(t, grid).Runs; len(runs) != 1 || runs[0].Digest != trained.Runs[0].Digest {
		t.Errorf("the sweep has %v, and train %v", runs, trained.Runs)
	}
}

func TestALossTargetIsALoss(t *testing.T) {
	const target = 0.3
	swept := mustSweep(t, ladderGrid(oneFamily, func(g *Grid) { g.Metric, g.Batches, g.Trials = ByLoss, []int{16}, 1 }), onCores("", target))
	size := swept.Answers[0].Batches[0]
	curves, err := swept.Curves(swept.Runs[slices.IndexFunc(swept.Runs, func(r Run) bool { return r.WithinEpochs && r.Rate == size.Rate })])
	noError(t, err)
	first := slices.IndexFunc(curves.HoldoutLoss, func(loss float64) bool { return loss <= target })
	if swept.Answers[0].Metric != "loss" || first < 1 || curves.Updates[first] != *size.Updates {
		t.Errorf("the answer has %d updates, and the curve is %v at %v", *size.Updates, curves.HoldoutLoss, curves.Updates)
	}
}

func TestEveryAlgorithmHasAnAnswer(t *testing.T) {
	grid := ladderGrid(func(g *Grid) {
		g.Algorithms, g.Trials, g.MaxPatterns = []string{Backprop, Adam, AdamW, Quickprop, Rprop, Cascade, Growing}, 1, 30
	})
	answers := mustSweep(t, grid, onCores("", 0.8)).Answers
	for _, a := range answers {
		if a.Cheapest == nil || a.Advice == nil {
			t.Errorf("%s has %+v", a.Family.Algorithm, a)
		}
	}
	if len(answers) != len(grid.Algorithms) {
		t.Errorf("there are %d answers", len(answers))
	}
}

// The folder is of: sweep iris --hidden 4 --batch 4,16,64 --trials 3 --epochs 20 --target 0.8
func TestStoredLaddersStillAnswer(t *testing.T) {
	dir := t.TempDir()
	noError(t, os.CopyFS(dir, os.DirFS("../testdata/ladders-v1")))
	got := mustReport(t, dir)
	var want []Answer
	noError(t, json.Unmarshal([]byte(fileIn(t, dir, "answers.json")), &want))
	if wantSameAnswers(t, &Result{Answers: want}, got); got.Partial {
		t.Error("the folder is partial")
	}
}
