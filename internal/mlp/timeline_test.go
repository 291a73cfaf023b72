package mlp

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/host/api"
)

func withinEpochs(batch int) Setting {
	return Setting{Algorithm: api.Adam, Batch: batch, WithinEpochs: true}
}

// Stored runs are indexed by these points, so they may never move.
func TestKnownPoints(t *testing.T) {
	for _, c := range []struct {
		batch int
		parts Parts
		want  []int64
	}{
		{1, Parts{34800, 11600, 11600}, []int64{0, 1, 2, 4, 8, 16, 32, 64, 128, 192, 256, 320, 384, 448, 512, 576, 640, 704, 774, 851, 936, 1029}},
		{1024, Parts{34800, 11600, 11600}, []int64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 22, 24, 26, 28, 30, 33, 34, 37}},
		{1, Parts{5, 100, 0}, []int64{0, 1, 2, 4, 5, 9, 10, 14, 15}},
		{90, Parts{90, 30, 30}, []int64{0, 1, 2, 3}},
	} {
		var got []int64
		for point := range c.want {
			got = append(got, withinEpochs(c.batch).Timeline(c.parts).Updates(point))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("batch %d on %v (-want +got):\n%s", c.batch, c.parts, diff)
		}
	}
}

func TestLessonsCoverEachEpochOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parts := Parts{Train: rapid.IntRange(1, 1<<24).Draw(t, "train"), Holdout: rapid.IntRange(0, 5000).Draw(t, "hold-out")}
		s := withinEpochs(rapid.IntRange(1, parts.Train).Draw(t, "batch"))
		s.WithinEpochs = rapid.Bool().Draw(t, "within epochs")
		line, point := s.Timeline(parts), 0
		for epoch := 1; epoch <= 22; epoch++ {
			lessons := 0
			for at := 0; at < parts.Train; lessons++ {
				point++
				l, before, after := line.Lesson(point), line.Updates(point-1), line.Updates(point)
				if l.Epoch != epoch || l.From != at || at%s.Batch != 0 || l.To > parts.Train || l.EndsEpoch != (l.To == parts.Train) ||
					after <= before || int64(CeilDiv(l.Len(), s.Batch)) != after-before {
					t.Fatalf("from row %d of epoch %d and update %d, point %d has %+v and %d updates", at, epoch, before, point, l, after)
				}
				if s.WithinEpochs && after-before > max(before/10, int64(CeilDiv(64, s.Batch))) {
					t.Fatalf("update %d follows %d", after, before)
				}
				if line.PointAfterUpdates(after) != point || line.PointAfterUpdates(before+1) != point {
					t.Fatalf("point %d does not come back from its updates", point)
				}
				at = l.To
			}
			if line.PointAfterEpochs(epoch) != point || line.Epochs(point) != float64(epoch) || lessons > 1 && (epoch > 11 && s.Batch >= 64 || !s.WithinEpochs) {
				t.Fatalf("epoch %d ends at point %d after %d lessons", epoch, point, lessons)
			}
		}
	})
}

func TestOtherAlgorithmsScoreWholeEpochs(t *testing.T) {
	parts := Parts{1000, 3000, 50}
	for _, algorithm := range []string{api.Cascade, api.Growing} {
		s := Setting{Algorithm: algorithm, Batch: 1, WithinEpochs: true}
		if holdout, test := s.ScoredRows(parts); holdout != 3000 || test != 50 || s.Timeline(parts).PointAfterEpochs(3) != 3 {
			t.Errorf("%s scores %d and %d rows, on %+v", algorithm, holdout, test, s.Timeline(parts))
		}
	}
}

func TestTheSampleIsEvenAndTheSameForAllSettings(t *testing.T) {
	trial := &Trial{Seed: 1, Parts: Parts{100, 4 * SampleRows, 100}}
	sample, test := Run{Setting: withinEpochs(1), Trial: trial}.Scored()
	other, _ := Run{Setting: withinEpochs(64), Trial: trial}.Scored()
	if sample.Len() != SampleRows || test.Len() != 0 || !slices.Equal(sample.Sample, other.Sample) {
		t.Fatalf("%d hold-out and %d test rows are scored, or they depend on the batch size", sample.Len(), test.Len())
	}
	var inTurns [4]float64 // a stratified split lets the classes take turns
	for i := range sample.Len() {
		if (sample.At(i)-100)/4 != i {
			t.Fatalf("row %d of the sample is at %d", i, sample.At(i))
		}
		inTurns[sample.At(i)%4] += 1.0 / SampleRows
	}
	if slices.ContainsFunc(inTurns[:], func(share float64) bool { return math.Abs(share-0.25) > 0.04 }) {
		t.Errorf("four classes that take turns have the shares %v", inTurns)
	}
	balanced := withinEpochs(1)
	balanced.Metric = api.Balanced
	if rows, _ := balanced.ScoredRows(trial.Parts); rows != trial.Parts.Holdout {
		t.Errorf("the balanced metric scores %d rows", rows)
	}
}

func TestCostDoesNotGrowWithTheTable(t *testing.T) {
	s, net := withinEpochs(1), Network{9, 128, 128, 7}
	cost := func(parts Parts) Counts {
		counts, _ := s.ClosedForm(net, parts, s.Timeline(parts).PointAfterUpdates(1000))
		return counts
	}
	if small, large := cost(Parts{34800, 11600, 11600}), cost(Parts{348000, 116000, 116000}); small != large || small.Updates != 1029 {
		t.Errorf("ten times the rows turn %+v into %+v", small, large)
	}
}
