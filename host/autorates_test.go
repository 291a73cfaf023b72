package host

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gradsweep/gradsweep/internal/cltest"
	"github.com/gradsweep/gradsweep/internal/plan"
)

const searchTarget = 0.9

func searchGrid(changes ...func(*Grid)) Grid {
	return smallGrid(append([]func(*Grid){func(g *Grid) { g.AutoRates, g.Batches, g.Trials, g.Epochs = true, []int{Online, 16, FullBatch}, 3, 100 }}, changes...)...)
}

func onCores(dir string, target float64) SweepOptions {
	return SweepOptions{Out: dir, Target: target, Machine: Machine{Device: cpuDevice}}
}

func fileIn(t *testing.T, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	noError(t, err)
	return string(content)
}

// fewestEpochs gives each batch size's epochs to the target, at its best rate.
func fewestEpochs(r *Result) map[int]int64 {
	fewest := map[int]int64{}
	for _, s := range r.Summary {
		if s.EpochsToSafe != nil && (fewest[s.Batch] == 0 || *s.EpochsToSafe < fewest[s.Batch]) {
			fewest[s.Batch] = *s.EpochsToSafe
		}
	}
	return fewest
}

func operationsOf(r *Result) (total int64) {
	for _, run := range r.Runs {
		total += run.Counts.Operations
	}
	return total
}

func TestTheSearchAgreesWithBruteForce(t *testing.T) {
	dir := t.TempDir()
	searched := mustSweep(t, searchGrid(), onCores("", searchTarget))
	brute := mustSweep(t, searchGrid(func(g *Grid) { g.AutoRates, g.Rates = false, plan.SearchedRates[15:] }), onCores(dir, searchTarget))
	if got, want := fewestEpochs(searched.Result), fewestEpochs(brute.Result); len(want) != 3 || !cmp.Equal(got, want) {
		t.Errorf("the search needs %v epochs, and brute force %v", got, want)
	}
	bound, err := Cost(named(t, "iris"), searchGrid(), CostOptions{})
	if noError(t, err); operationsOf(searched.Result) > operationsOf(brute.Result)/4 || !bound.Bound || bound.Total.Operations < operationsOf(brute.Result) {
		t.Errorf("the search took %d operations and brute force %d; the bound is %+v", operationsOf(searched.Result), operationsOf(brute.Result), bound.Total)
	}

	again := mustSweep(t, searchGrid(), onCores(dir, searchTarget))
	sameSetting := func(a, b Summary) bool { return a.Batch == b.Batch && a.Rate == b.Rate }
	if again.Reused != len(searched.Runs) || !slices.EqualFunc(again.Summary, searched.Summary, sameSetting) {
		t.Errorf("among longer stored runs, the search reused %d of %d, and tried %v", again.Reused, len(searched.Runs), again.Summary)
	}
}

func TestThePilotSetsTheTarget(t *testing.T) {
	online := mustSweep(t, searchGrid(func(g *Grid) { g.Batches = g.Batches[:1] }), onCores("", 1))
	var peak float64
	for _, s := range online.Summary {
		peak = max(peak, *s.PeakAccuracy)
	}
	dir := t.TempDir()
	piloted := mustSweep(t, searchGrid(), onCores(dir, 0))
	low := mustSweep(t, searchGrid(func(g *Grid) { g.LowTarget = true }), onCores("", 0))
	target := *piloted.Summary[0].SafeAccuracy
	if target != peak-0.005 || *mustReport(t, dir).Summary[0].SafeAccuracy != target || *low.Summary[0].SafeAccuracy > target-0.02 {
		t.Errorf("on-line peaks at %g; the target is %g, and the low one %g", peak, target, *low.Summary[0].SafeAccuracy)
	}
}

func TestTheSearchIsTheSameAfterAnInterrupt(t *testing.T) {
	for _, target := range []float64{searchTarget, 0} {
		whole, dir := t.TempDir(), t.TempDir()
		want := mustSweep(t, searchGrid(), onCores(whole, target))
		for _, epoch := range []int{3, 7, 11} {
			if s := trySweep(t, searchGrid(), SweepOptions{Out: dir, Target: target, Machine: interruptedAt(epoch)}); !errors.Is(s.err, errInterrupt) || !mustReport(t, dir).Partial {
				t.Fatalf("epoch %d: got %v, want an interrupt and a partial report", epoch, s.err)
			}
		}
		wantSameRuns(t, want.Result, mustSweep(t, searchGrid(), onCores(dir, target)).Result)
		wantSameRuns(t, want.Result, mustReport(t, dir))
		wantText(t, fileIn(t, dir, "scaling.csv"), fileIn(t, whole, "scaling.csv"))
	}
}

func TestTheSearchIsTheSameInShards(t *testing.T) {
	whole, merged, dirs := t.TempDir(), t.TempDir(), []string{t.TempDir(), t.TempDir()}
	want := mustSweep(t, searchGrid(), onCores(whole, searchTarget))
	for index, dir := range dirs {
		mustSweep(t, searchGrid(), SweepOptions{Out: dir, Target: searchTarget, Shard: Shard{Index: index, Count: 2}})
	}
	got, err := Merge(dirs, merged, ReportOptions{})
	noError(t, err)
	wantSameRuns(t, want.Result, got)
	wantText(t, fileIn(t, merged, "scaling.csv"), fileIn(t, whole, "scaling.csv"))

	wantRefusal(t, trySweep(t, searchGrid(), SweepOptions{Shard: Shard{Index: 0, Count: 2}}).err, "needs a --target")
	other := t.TempDir()
	mustSweep(t, searchGrid(), SweepOptions{Out: other, Target: 0.8, Shard: Shard{Index: 1, Count: 2}})
	wantMergeRefused(t, []string{dirs[0], other})
}

func TestTheSearchIsTheSameOnOpenCL(t *testing.T) {
	cltest.Device(t)
	grid := searchGrid(allCurves, func(g *Grid) { g.Batches, g.Epochs = []int{16}, 20 })
	want := mustSweep(t, grid, onCores("", 0))
	got := mustSweep(t, grid, SweepOptions{Machine: Machine{Device: openCLDevice}})
	if wantSameRuns(t, want.Result, got.Result); runsByDevice(got.Result)[cpuDevice] > 0 {
		t.Errorf("the runs were on %v", runsByDevice(got.Result))
	}
	if diff := cmp.Diff(tidy(t, want.Result), tidy(t, got.Result)); diff != "" {
		t.Errorf("the curves differ (-cpu +device):\n%s", diff)
	}
}

func TestEveryAlgorithmCanBeSearched(t *testing.T) {
	grid := StudyGrid()
	grid.AutoRates = true
	grid.Algorithms, grid.Trials, grid.Epochs, grid.MaxPatterns = []string{Backprop, Adam, AdamW, Quickprop, Rprop, Cascade, Growing}, 1, 30, 30
	reached := map[string]bool{}
	for _, s := range mustSweep(t, grid, onCores("", 0.8)).Summary {
		reached[s.Algorithm] = reached[s.Algorithm] || s.EpochsToSafe != nil
	}
	for _, algorithm := range grid.Algorithms {
		if !reached[algorithm] {
			t.Errorf("no rate of %s reached the target", algorithm)
		}
	}
}
