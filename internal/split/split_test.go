package split

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

var usualSplit = [3]float64{60, 20, 20}

func TestParts(t *testing.T) {
	for name, want := range map[string]mlp.Parts{
		"iris":   {Train: 90, Holdout: 30, Test: 30},
		"letter": {Train: 12000, Holdout: 4000, Test: 4000},
		"xor":    {Train: 4},
	} {
		if got := must(sizes(must(dataset.Load(name, api.ReadOptions{})), usualSplit)); got != want {
			t.Errorf("%s has %+v, want %+v", name, got, want)
		}
	}
	iris := must(dataset.Load("iris", api.ReadOptions{}))
	for _, c := range []struct {
		split [3]float64
		want  string
	}{
		{[3]float64{60, 20, 10}, "sum to 100"},
		{[3]float64{110, -10, 0}, "sum to 100"},
		{[3]float64{math.NaN(), 0, 0}, "sum to 100"},
		{[3]float64{0, 50, 50}, "no training rows"},
		{[3]float64{0.1, 99.9, 0}, "no training rows"},
		{[3]float64{79.9, 20, 0.1}, "no test rows"},
	} {
		_, err := sizes(iris, c.split)
		wantFault(t, err, c.want)
	}
}

func TestSplitsAreStratified(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sizes := append(rapid.SliceOfN(rapid.IntRange(1, 60), 1, 5).Draw(t, "sizes"), 30)
		var labels []string
		for class, size := range sizes {
			labels = append(labels, slices.Repeat([]string{fmt.Sprint(class)}, size)...)
		}
		s := must(dataset.FromMatrix("made up", mat.NewDense(len(labels), 1, nil), labels))
		split := rapid.SampledFrom([][3]float64{usualSplit, {75, 25, 0}, {30, 35, 35}, {100, 0, 0}}).Draw(t, "split")
		seed := rapid.Uint64().Draw(t, "seed")
		trials := must(Trials(t.Context(), s, Options{Seed: seed, Shares: split}, 3))
		if fewer := must(Trials(t.Context(), s, Options{Seed: seed, Shares: split}, 2)); !slices.Equal(fewer[1].Rows, trials[1].Rows) || slices.Equal(trials[0].Rows, trials[1].Rows) {
			t.Fatal("a trial depends on the number of trials, or repeats another")
		}
		parts := trials[0].Parts
		for _, trial := range trials {
			if rows := slices.Compact(slices.Sorted(slices.Values(trial.Rows))); len(rows) != len(labels) {
				t.Fatalf("the rows %v are no permutation", trial.Rows)
			}
			for part, span := range []mlp.Span{{To: parts.Train}, {From: parts.Train, To: parts.Train + parts.Holdout}, parts.TestSpan()} {
				counts := countClasses(trial, span)
				if !slices.Equal(counts, countClasses(trials[0], span)) || part == 0 && slices.Min(counts) == 0 {
					t.Fatalf("part %d has the class counts %v", part, counts)
				}
				for class, count := range counts {
					if fair := float64(sizes[class]) * split[part] / 100; math.Abs(float64(count)-fair) > 1+float64(len(sizes))/2 {
						t.Fatalf("part %d has %d rows of class %d, whose share is %g", part, count, class, fair)
					}
				}
			}
		}
	})
}

func TestKeepOrder(t *testing.T) {
	s := must(dataset.Load("iris", api.ReadOptions{}))
	trial := must(Trials(t.Context(), s, Options{Shares: [3]float64{40, 0, 60}, KeepOrder: true}, 1))[0]
	if !slices.IsSorted(trial.Rows) || CommonestInTest(trial) != 0 {
		t.Errorf("the rows are %v, and %d test rows are setosa", trial.Rows, CommonestInTest(trial))
	}
}

func TestCommonestInTest(t *testing.T) {
	s := must(dataset.Load("pima", api.ReadOptions{})) // 500 of its 768 rows are of one class
	if got := CommonestInTest(must(Trials(t.Context(), s, Options{Seed: 1, Shares: usualSplit}, 1))[0]); got != 100 {
		t.Errorf("got %d of 154, want 100", got)
	}
}
