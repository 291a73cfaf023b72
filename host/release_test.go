package host

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// releasedShards copies the three shards that an older gradsweep made of releasedGrid, with --extend 2.
func releasedShards(t *testing.T) (dirs []string) {
	root := t.TempDir()
	noError(t, os.CopyFS(root, os.DirFS("../testdata/shards-v1")))
	for index := range 3 {
		dirs = append(dirs, filepath.Join(root, strconv.Itoa(index)))
	}
	return dirs
}

func releasedGrid() Grid {
	g := StudyGrid()
	g.Algorithms, g.Hidden, g.Rates = []string{"backprop", "adam", "cascade"}, [][]int{nil, {3}}, []float64{0.1}
	g.Trials, g.Epochs, g.Pool = 2, 6, 2
	return g
}

func TestOlderShardsMerge(t *testing.T) {
	want, err := Sweep(t.Context(), named(t, "iris", "zoo"), releasedGrid(), SweepOptions{Extend: 2})
	noError(t, err)
	merged, err := Merge(releasedShards(t), t.TempDir(), ReportOptions{})
	noError(t, err)
	wantSameRuns(t, want, merged)
}

// A grid may be divided otherwise by now, so the way to finish is to run every shard again in its folder.
func TestOlderShardsAreFinishedByRunningAllAgain(t *testing.T) {
	data, dirs := named(t, "iris", "zoo"), releasedShards(t)
	want, err := Sweep(t.Context(), data, releasedGrid(), SweepOptions{Extend: 2})
	noError(t, err)
	dirs[1] = t.TempDir() // the older program never began this one
	reused := 0
	for _, index := range []int{1, 0, 2} {
		if _, err := Merge(dirs, t.TempDir(), ReportOptions{}); !errors.Is(err, ErrBadInput) {
			t.Errorf("before shard %d has run again, merging gives %v", index, err)
		}
		again, err := Sweep(t.Context(), data, releasedGrid(), SweepOptions{Extend: 2, Shard: Shard{Index: index, Count: 3}, Out: dirs[index]})
		noError(t, err)
		reused += again.Reused
	}
	merged, err := Merge(dirs, t.TempDir(), ReportOptions{})
	noError(t, err)
	if wantSameRuns(t, want, merged); reused == 0 {
		t.Error("no stored run was reused")
	}
}
