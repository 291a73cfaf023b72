package host

import (
	"slices"
	"testing"
)

// Seven folds of iris differ in size, so the trials have timelines of their own.
func withinEpochs(g *Grid) {
	g.WithinEpochs, g.TieBreak, g.Folds, g.Batches, g.Rates = true, ByLoss, 7, []int{Online, 17}, []float64{0.1}
}

func TestASweepWithinEpochsResumesAndVerifies(t *testing.T) {
	dir, grid := t.TempDir(), smallGrid(withinEpochs, forEpochs(3))
	interruptSweep(t, grid, SweepOptions{Out: dir}, 5)
	v, err := verifyFolder(t, dir, true)
	wantVerdict(t, v, err, true, "the folder is partial")

	want := unbroken(t, grid)
	wantSameRuns(t, want, mustSweep(t, grid, SweepOptions{Out: dir}).Result)
	wantSameRuns(t, want, mustReport(t, dir))
	v, err = verifyFolder(t, dir, true)
	wantVerdict(t, v, err, true, "14 runs")
	if slices.ContainsFunc(v.Runs, func(r RunCheck) bool { return r.Reference.BestEpoch > 3 || r.Other.BestEpoch > 3 }) {
		t.Error("a scoring point is given as the best epoch")
	}

	grid.WithinEpochs = false
	if !slices.EqualFunc(want.Runs, unbroken(t, grid).Runs, func(a, b Run) bool {
		return a.Digest == b.Digest && a.Counts.Epochs == 3 && a.Counts.Updates == b.Counts.Updates && a.Status == StatusDone
	}) {
		t.Error("the runs do not end with the weights of three ordinary epochs")
	}
}

// The made-up rows are separable, and the few hold-out rows are all right long before the network is good.
func TestTrainDoesNotKeepAnEarlyEpochOfASmallTable(t *testing.T) {
	poor := map[string]int{}
	for _, tieBreak := range []string{TrainGrid().TieBreak, FirstEpoch} {
		for seed := range uint64(20) {
			g := TrainGrid()
			g.Hidden, g.Seed, g.TieBreak = [][]int{{8}}, seed+1, tieBreak
			if trainedOn(t, "../testdata/early-epoch.csv", g, TrainOptions{}).Evaluation.Accuracy <= 0.95 {
				poor[tieBreak]++
			}
		}
	}
	if poor[ByLoss] > 1 || poor[FirstEpoch] < 3 || TrainGrid().TieBreak != ByLoss {
		t.Errorf("of 20 seeds, so many score at most 95%% under each rule: %v", poor)
	}
}

func TestTrainScoresWholeEpochsOfASearchsGrid(t *testing.T) {
	g := briefTraining()
	want := trainedOn(t, "iris", g, TrainOptions{})
	g.WithinEpochs = true
	wantSameRuns(t, &want.Result, &trainedOn(t, "iris", g, TrainOptions{}).Result)
}
