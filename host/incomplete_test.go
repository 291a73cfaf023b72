package host

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gradsweep/gradsweep/internal/store"
)

func textOf(t *testing.T, r *Result) string {
	var text strings.Builder
	noError(t, r.WriteText(&text))
	return strings.Join(strings.Fields(text.String()), " ")
}

func TestACutLogIsPartialAndSaysWhatIsLost(t *testing.T) {
	dir := t.TempDir()
	mustSweep(t, smallGrid(), SweepOptions{Out: dir})
	log := readLog(t, dir)
	writeLog(t, dir, log[:len(log)/2])

	cut := mustReport(t, dir)
	if wantText(t, textOf(t, cut), `the store has lost "iris", hidden 32, batch`, "(0 of 20 epochs are left)"); !cut.Partial || len(cut.Runs) != 8 {
		t.Errorf("the report has %d runs, and partial is %t", len(cut.Runs), cut.Partial)
	}
	v, err := verifyFolder(t, dir, true)
	wantVerdict(t, v, err, false, "the store has lost")

	// A sweep of something else does not make up for it, and the same sweep does.
	mustSweep(t, smallGrid(func(g *Grid) { g.Rates = []float64{0.5} }), SweepOptions{Out: dir})
	wantText(t, textOf(t, mustReport(t, dir)), "the store has lost")
	if mustSweep(t, smallGrid(), SweepOptions{Out: dir}); mustReport(t, dir).Partial {
		t.Error("the folder is still partial")
	}
}

func TestALogCutBetweenTwoSweepsIsPartial(t *testing.T) {
	for name, second := range map[string]struct {
		grid   Grid
		target float64
	}{"longer": {smallGrid(forEpochs(30)), 0}, "only another target": {smallGrid(), 0.5}} {
		dir := t.TempDir()
		mustSweep(t, smallGrid(), SweepOptions{Out: dir})
		first := readLog(t, dir)
		mustSweep(t, second.grid, SweepOptions{Out: dir, Target: second.target})
		if writeLog(t, dir, first); !mustReport(t, dir).Partial {
			t.Errorf("%s: the report is not partial", name)
		}
	}
}

func TestACutFolderWithNoGoalsIsPartial(t *testing.T) {
	dirs := releasedShards(t)
	if mustReport(t, dirs[2]).Partial {
		t.Fatal("the whole folder is partial")
	}
	log := readLog(t, dirs[2])
	writeLog(t, dirs[2], log[:len(log)/2])
	wantText(t, textOf(t, mustReport(t, dirs[2])), "the store has lost")
	wantMergeRefused(t, dirs, "unfinished: 2 (in "+dirs[2])
}

func TestMergeRefusesShardsThatHaveLostResults(t *testing.T) {
	t.Run("an extension is cut", func(t *testing.T) {
		dirs := sweepShards(t, risingGrid(), 2, 4)
		log := readLog(t, dirs[1])
		writeLog(t, dirs[1], log[:bytes.LastIndex(log, []byte(`"result"`))])
		wantMergeRefused(t, dirs, "unfinished: 1 (in "+dirs[1], "has lost")
	})
	t.Run("the longer result is damaged", func(t *testing.T) {
		dirs := sweepShards(t, smallGrid(), 2, 1)
		for index, dir := range dirs {
			mustSweep(t, smallGrid(forEpochs(40)), SweepOptions{Out: dir, Shard: Shard{Index: index, Count: 2}})
		}
		damageLastRun(t, dirs[0])
		wantMergeRefused(t, dirs, "unfinished: 0", "(20 of 40 epochs are left)")
	})
	t.Run("both shards are in one folder", func(t *testing.T) {
		dir := t.TempDir()
		for index := range 2 {
			mustSweep(t, smallGrid(), SweepOptions{Out: dir, Shard: Shard{Index: index, Count: 2}})
		}
		damageLastRun(t, dir)
		wantMergeRefused(t, []string{dir}, "has lost")
	})
}

// endsAfter is a context that ends when it has been asked so many times.
type endsAfter struct {
	context.Context
	askings int
}

func (c *endsAfter) Err() error {
	if c.askings--; c.askings < 0 {
		return context.Canceled
	}
	return nil
}

func TestAMergeThatWasCutShortIsPartial(t *testing.T) {
	dirs, cutShort := sweepShards(t, smallGrid(), 2, 1), 0
	for askings := 0; ; askings++ {
		out := filepath.Join(t.TempDir(), "whole")
		whole, err := store.Merge(&endsAfter{context.Background(), askings}, dirs, out, func(string) {})
		if err == nil {
			noError(t, whole.Close())
			break
		}
		if _, err := os.Stat(out); err != nil {
			continue
		}
		if cutShort++; !mustReport(t, out).Partial {
			t.Errorf("the merge that ended at step %d passes for whole", askings)
		}
		wantMergeRefused(t, []string{out}, "has lost")
		merged, err := Merge(dirs, out, ReportOptions{})
		if noError(t, err); merged.Partial || len(merged.Runs) != 8 {
			t.Errorf("merging again gave %d runs, and partial is %t", len(merged.Runs), merged.Partial)
		}
	}
	if cutShort < 8 {
		t.Errorf("only %d merges were cut short", cutShort)
	}
}

func TestOnlyTheWholeGridMakesUpForAMissingShard(t *testing.T) {
	dir := t.TempDir()
	mustSweep(t, smallGrid(), SweepOptions{Out: dir, Shard: Shard{Index: 0, Count: 2}})
	mustSweep(t, smallGrid(func(g *Grid) { g.Rates = g.Rates[:1] }), SweepOptions{Out: dir})
	wantMergeRefused(t, []string{dir}, "of 2 shards, these are missing: 1")
	wantText(t, textOf(t, mustReport(t, dir)), "This is shard 0 of 2")

	mustSweep(t, smallGrid(), SweepOptions{Out: dir})
	merged, err := Merge([]string{dir}, t.TempDir(), ReportOptions{})
	noError(t, err)
	wantSameRuns(t, unbroken(t, smallGrid()), merged)
}

func TestALaterPlanReplacesAnAbandonedOne(t *testing.T) {
	for _, fresh := range []bool{false, true} {
		dir := t.TempDir()
		mustSweep(t, smallGrid(), SweepOptions{Out: dir})
		interruptSweep(t, smallGrid(forEpochs(1_000_000)), SweepOptions{Out: dir}, 35)
		checkpointed := 0
		for _, run := range mustReport(t, dir).Runs {
			checkpointed += int(run.Counts.Epochs)
		}

		mustSweep(t, smallGrid(), SweepOptions{Out: dir, Fresh: fresh})
		whole := mustReport(t, dir)
		if wantSameRuns(t, unbroken(t, smallGrid()), whole); whole.Partial {
			t.Error("the folder is partial")
		}
		trained := epochsTrained(func(m Machine) { mustSweep(t, smallGrid(forEpochs(50)), SweepOptions{Out: dir, Machine: m}) })
		if trained != 8*50-checkpointed || checkpointed <= 8*20 {
			t.Errorf("trained %d epochs after checkpoints of %d, want 400 in all", trained, checkpointed)
		}
	}
}

// Whatever is cut or changed, the outcome is the undamaged one, or is marked partial, or is refused.
func TestNoDamagePassesUnremarked(t *testing.T) {
	tiny := func(g *Grid) { g.Hidden, g.Batches = [][]int{{2}}, []int{FullBatch} }
	shards := sweepShards(t, smallGrid(tiny), 2, 1)
	for index, dir := range shards {
		mustSweep(t, smallGrid(tiny, forEpochs(30)), SweepOptions{Out: dir, Shard: Shard{Index: index, Count: 2}, Extend: 2})
		mustSweep(t, smallGrid(tiny, forEpochs(10)), SweepOptions{Out: dir, Shard: Shard{Index: index, Count: 2}, Target: 0.4})
	}
	outcomes := []func() (*Result, error){
		func() (*Result, error) { return Report(shards[1], ReportOptions{}) },
		func() (*Result, error) { return Merge(shards, t.TempDir(), ReportOptions{}) },
	}
	var want []*Result
	for _, outcome := range outcomes {
		result, err := outcome()
		noError(t, err)
		want = append(want, result)
	}
	random := rand.New(rand.NewPCG(12, 1))
	for name, rounds := range map[string]int{"records": 120, "plans": 20, "version": 4} {
		path := filepath.Join(shards[1], "store", name)
		sound, err := os.ReadFile(path)
		noError(t, err)
		for round := range rounds {
			spoilt, at := slices.Clone(sound), random.IntN(len(sound))
			if spoilt[at] ^= 1 << random.IntN(8); round%2 == 0 {
				spoilt = sound[:at]
			}
			noError(t, os.WriteFile(path, spoilt, 0o666))
			for i, outcome := range outcomes {
				got, err := outcome()
				if errors.Is(err, ErrBadInput) || err == nil && got.Partial {
					continue
				}
				noError(t, err)
				if diff := cmp.Diff(want[i], got, cmpopts.IgnoreFields(Result{}, "Seconds", "Page"), cmpopts.IgnoreUnexported(Result{})); diff != "" {
					t.Fatalf("%s, round %d, byte %d: (-want +got)\n%s", name, round, at, diff)
				}
			}
		}
		noError(t, os.WriteFile(path, sound, 0o666))
	}
}

func TestTheNextSweepRemovesWhatAKillLeft(t *testing.T) {
	dir := t.TempDir()
	left, theirs := filepath.Join(dir, ".writing-ABCDEFG234567"), filepath.Join(dir, ".writing-notes.txt")
	noError(t, errors.Join(os.WriteFile(left, nil, 0o666), os.WriteFile(theirs, nil, 0o666)))
	mustSweep(t, smallGrid(), SweepOptions{Out: dir})
	if found, _ := filepath.Glob(filepath.Join(dir, ".writing-*")); !slices.Equal(found, []string{theirs}) {
		t.Errorf("the folder holds %q", found)
	}
}
