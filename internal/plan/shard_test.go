package plan

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/parameter"
)

func planOf(t *testing.T, g api.Grid, extend int, names ...string) *Plan {
	t.Helper()
	var data []Data
	for _, name := range names {
		set, err := dataset.Load(name, api.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		data = append(data, Data{Set: set})
	}
	p, err := New(data, g, extend)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestShardsDivideTheGridEvenly(t *testing.T) {
	const count = 5
	mixed := parameter.Defaults()
	mixed.Algorithms = []string{api.Backprop, api.Adam, api.Quickprop, api.Rprop, api.Cascade, api.Growing}
	mixed.Hidden, mixed.Batches, mixed.Rates = [][]int{{}, {9, 5}}, []int{api.Online, 16, api.FullBatch}, []float64{0.1, 1e-7}
	for _, g := range []api.Grid{parameter.Defaults(), mixed} {
		names := []string{"iris", "wine", "glass", "sonar"}
		whole, members, loads := planOf(t, g, 3, names...), map[string]int{}, make([]int64, count)
		for index := range count {
			slices.Reverse(names) // the order of the data must not matter
			p := planOf(t, g, 3, names...)
			if shard, err := p.KeepShard(index, count); err != nil || shard.Grid != whole.ShardIdentity(count) {
				t.Fatalf("shard %d is %+v (%v)", index, shard, err)
			}
			for _, s := range p.Points() {
				members[s.Task.Set.Name+s.Key()]++
				loads[index] += mlp.Work(s.Cost(s.Epochs).Counts)
			}
		}
		for _, s := range whole.Points() {
			if shards := members[s.Task.Set.Name+s.Key()]; shards != 1 {
				t.Errorf("%v is in %d shards", s.Setting, shards)
			}
		}
		if float64(slices.Max(loads)) > 1.25*float64(slices.Min(loads)) {
			t.Errorf("the shards' loads are uneven: %v", loads)
		}
	}
}

func TestDrawingTrialsStopsWithItsContext(t *testing.T) {
	g := parameter.Defaults()
	g.Trials = 5000
	p, cause := planOf(t, g, 1, "letter"), errors.New("enough")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	if err := p.DrawTrials(ctx); !errors.Is(err, cause) || len(p.Tasks[0].Trials) > 0 {
		t.Errorf("drew %d trials (%v)", len(p.Tasks[0].Trials), err)
	}
}
