package plan

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
)

func planOf(t *testing.T, g Grid, extend int, names ...string) *Plan {
	t.Helper()
	var data []Data
	for _, name := range names {
		set, err := dataset.Load(name, dataset.Options{})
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

func everyReleasedAlgorithm() Grid {
	g := DefaultGrid()
	g.Algorithms = []string{api.Backprop, api.Adam, api.Quickprop, api.Rprop, api.Cascade, api.Growing}
	g.Hidden, g.Batches, g.Rates = [][]int{{}, {9, 5}}, []int{Online, 16, FullBatch}, []float64{0.1, 1e-7}
	g.Momenta, g.WeightDecays, g.Patience, g.InitRange = []float64{0, 0.9}, []float64{0, 0.001}, 7, 0.5
	return g
}

// The wanted values were printed by the first release's own code. They must never change.
func TestShardsAreThoseOfTheFirstRelease(t *testing.T) {
	const count = 5
	for want, g := range map[string]Grid{
		"958b9269430621f4 4bb5e18e0db3a52a": DefaultGrid(),
		"cb3dc44546a1936d c4f2afe8b12d431e": everyReleasedAlgorithm(),
	} {
		members, identity := sha256.New(), ""
		var loads []int64
		for index := range count {
			p := planOf(t, g, 3, "iris", "wine", "glass", "sonar")
			shard, err := p.KeepShard(index, count)
			if err != nil {
				t.Fatal(err)
			}
			identity, loads = shard.Grid, append(loads, 0)
			for _, s := range p.Points() {
				fmt.Fprintln(members, index, s.Task.Set.Name, s.Algorithm, s.Hidden, s.Batch, s.Rate, s.Momentum, s.WeightDecay)
				loads[index] += shardWeight(s.Cost(s.Epochs).Counts)
			}
		}
		if got := fmt.Sprintf("%s %x", identity, members.Sum(nil)[:8]); got != want {
			t.Errorf("the identity and the members' hash are %s, want %s", got, want)
		}
		if float64(slices.Max(loads)) > 1.25*float64(slices.Min(loads)) {
			t.Errorf("the shards' loads are uneven: %v", loads)
		}
	}
}

func TestDrawingTrialsStopsWithItsContext(t *testing.T) {
	g := DefaultGrid()
	g.Trials = 5000
	p, cause := planOf(t, g, 1, "letter"), errors.New("enough")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	if err := p.DrawTrials(ctx); !errors.Is(err, cause) || len(p.Tasks[0].Trials) > 0 {
		t.Errorf("drew %d trials (%v)", len(p.Tasks[0].Trials), err)
	}
}
