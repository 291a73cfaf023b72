package host

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// releasedShards copies the three shards that the first release made of releasedGrid, with --extend 2.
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

func TestReleasedShardsMergeWithNewOnes(t *testing.T) {
	data := named(t, "iris", "zoo")
	want, err := Sweep(t.Context(), data, releasedGrid(), SweepOptions{Extend: 2})
	noError(t, err)
	for index := range 3 {
		dirs, options := releasedShards(t), SweepOptions{Extend: 2, Shard: Shard{index, 3}}
		held := len(mustReport(t, dirs[index]).Runs)
		options.Out = dirs[index]
		again, err := Sweep(t.Context(), data, releasedGrid(), options)
		if noError(t, err); again.Reused != held || len(again.Runs) != held {
			t.Errorf("shard %d has %d runs and reused %d; the release gave it %d", index, len(again.Runs), again.Reused, held)
		}

		dirs[index] = t.TempDir()
		options.Out = dirs[index]
		_, err = Sweep(t.Context(), data, releasedGrid(), options)
		noError(t, err)
		merged, err := Merge(dirs, t.TempDir(), ReportOptions{})
		noError(t, err)
		wantSameRuns(t, want, merged)
	}
}
