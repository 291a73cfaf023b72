package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

func sweepShards(t *testing.T, grid Grid, count, extend int) (dirs []string) {
	t.Helper()
	for index := range count {
		dirs = append(dirs, t.TempDir())
		mustSweep(t, grid, SweepOptions{Out: dirs[index], Shard: Shard{Index: index, Count: count}, Extend: extend})
	}
	return dirs
}

func wantMergeRefused(t *testing.T, dirs []string, parts ...string) {
	t.Helper()
	out := filepath.Join(t.TempDir(), "whole")
	_, err := Merge(dirs, out, ReportOptions{})
	wantRefusal(t, err, parts...)
	if _, err := os.Stat(out); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the refused merge made its folder (%v)", err)
	}
}

func TestMergedEqualsUnsharded(t *testing.T) {
	want := unbroken(t, smallGrid())
	for _, count := range []int{1, 3, 6} { // of 6, two are empty
		dirs, out := sweepShards(t, smallGrid(), count, 1), t.TempDir()
		for range 2 {
			merged, err := Merge(dirs, out, ReportOptions{})
			noError(t, err)
			wantSameRuns(t, want, merged)
		}
		if s := mustSweep(t, smallGrid(), SweepOptions{Out: out}); s.Reused != 8 {
			t.Errorf("a sweep reused %d runs of %d merged shards, want 8", s.Reused, count)
		}
	}
}

func TestShardsOfSeveralDataSetsInAnyOrder(t *testing.T) {
	grid, names := smallGrid(func(g *Grid) { g.Rates, g.Batches = g.Rates[:1], g.Batches[:1] }), []string{"iris", "wine", "zoo"}
	want, err := Sweep(t.Context(), named(t, names...), grid, SweepOptions{})
	noError(t, err)
	dirs := []string{t.TempDir(), t.TempDir()}
	for index, dir := range dirs {
		slices.Reverse(names)
		_, err := Sweep(t.Context(), named(t, names...), grid, SweepOptions{Out: dir, Shard: Shard{Index: index, Count: 2}})
		if noError(t, err); mustReport(t, dir).Partial {
			t.Errorf("finished shard %d is reported as partial", index)
		}
	}
	merged, err := Merge(dirs, dirs[0], ReportOptions{})
	noError(t, err)
	wantSameRuns(t, want, merged)
}

func TestMergeNamesWhatItLacks(t *testing.T) {
	dirs := sweepShards(t, smallGrid(), 4, 1)
	with := func(last string) []string { return append(slices.Clone(dirs[:3]), last) }
	wantMergeRefused(t, []string{dirs[0], dirs[2], dirs[2]}, "of 4 shards, these are missing: 1, 3", "--shard I/4")

	absent := filepath.Join(t.TempDir(), "absent")
	wantMergeRefused(t, with(absent), absent+" holds no gradsweep results", "missing: 3")

	unfinished := t.TempDir()
	interruptSweep(t, smallGrid(), SweepOptions{Out: unfinished, Shard: Shard{Index: 3, Count: 4}}, 5)
	wantMergeRefused(t, with(unfinished), "unfinished: 3 (in "+unfinished)

	other := t.TempDir()
	mustSweep(t, smallGrid(forEpochs(21)), SweepOptions{Out: other, Shard: Shard{Index: 3, Count: 4}})
	wantMergeRefused(t, with(other), "missing: 3", "different grids")

	reseeded := t.TempDir()
	mustSweep(t, smallGrid(func(g *Grid) { g.Seed = 2 }), SweepOptions{Out: reseeded, Shard: Shard{Index: 3, Count: 4}})
	wantMergeRefused(t, with(reseeded), "seed 2, not 1")

	damageLastRun(t, dirs[3])
	wantMergeRefused(t, dirs, "unfinished: 3")
}

func TestMergePassesOverAGridThatWasGivenUp(t *testing.T) {
	dirs := []string{t.TempDir(), t.TempDir()}
	mustSweep(t, smallGrid(), SweepOptions{Out: dirs[0], Shard: Shard{Index: 0, Count: 3}})
	for index, dir := range dirs {
		mustSweep(t, smallGrid(), SweepOptions{Out: dir, Shard: Shard{Index: index, Count: 2}})
	}
	merged, err := Merge(dirs, t.TempDir(), ReportOptions{})
	noError(t, err)
	wantSameRuns(t, unbroken(t, smallGrid()), merged)
}

func TestMergeAcceptsOnlyDuplicatesThatAgree(t *testing.T) {
	dirs := sweepShards(t, smallGrid(), 2, 1)
	duplicate := func(afterEpoch func(*mlp.Job)) []string {
		dir, gpu := t.TempDir(), &fakeGPU{name: "Fake", afterEpoch: func(job *mlp.Job) error {
			afterEpoch(job)
			return nil
		}}
		mustSweep(t, smallGrid(), SweepOptions{Out: dir, Shard: Shard{Index: 1, Count: 2}, Machine: machineWith(gpuDevice, gpu)})
		return append(slices.Clone(dirs), dir)
	}
	merged, err := Merge(duplicate(func(*mlp.Job) {}), t.TempDir(), ReportOptions{})
	noError(t, err)
	wantSameRuns(t, unbroken(t, smallGrid()), merged)

	wantMergeRefused(t, duplicate(func(job *mlp.Job) { job.Weights[0] += 0.001 }), dirs[1], `disagree on "iris", hidden 32`, "verify")
	wantMergeRefused(t, duplicate(func(job *mlp.Job) { job.Diverged = job.Epoch() == 3 }), "disagree", "at epoch 3")
}
