package dataset

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

var usualSplit = [3]float64{60, 20, 20}

func TestParts(t *testing.T) {
	for name, want := range map[string]mlp.Parts{
		"iris":   {Train: 90, Holdout: 30, Test: 30},
		"letter": {Train: 12000, Holdout: 4000, Test: 4000},
		"xor":    {Train: 4},
	} {
		if got := must(must(Load(name, Options{})).Parts(usualSplit)); got != want {
			t.Errorf("%s has %+v, want %+v", name, got, want)
		}
	}
	iris := must(Load("iris", Options{}))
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
		_, err := iris.Parts(c.split)
		wantFault(t, err, c.want)
	}
	_, err := iris.Trials(1, usualSplit, "robust", 1)
	wantFault(t, err, "--scale")
}

func countClasses(t *mlp.Trial, span mlp.Span) []int {
	counts := make([]int, t.Data.Classes)
	for _, row := range t.Rows[span.From:span.To] {
		counts[t.Data.Labels[row]]++
	}
	return counts
}

func TestSplitsAreStratified(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sizes := append(rapid.SliceOfN(rapid.IntRange(1, 60), 1, 5).Draw(t, "sizes"), 30)
		var labels []string
		for class, size := range sizes {
			labels = append(labels, slices.Repeat([]string{fmt.Sprint(class)}, size)...)
		}
		s := must(FromRows("made up", len(labels), 1, func(i, _ int) float64 { return float64(i) }, labels))
		split := rapid.SampledFrom([][3]float64{usualSplit, {75, 25, 0}, {30, 35, 35}, {100, 0, 0}}).Draw(t, "split")
		seed := rapid.Uint64().Draw(t, "seed")
		trials := must(s.Trials(seed, split, "standard", 3))
		if fewer := must(s.Trials(seed, split, "standard", 2)); !slices.Equal(fewer[1].Rows, trials[1].Rows) || slices.Equal(trials[0].Rows, trials[1].Rows) {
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
	s := must(Load("iris", Options{}))
	s.KeepOrder = true
	trial := must(s.Trials(1, [3]float64{40, 0, 60}, "none", 1))[0]
	if !slices.IsSorted(trial.Rows) || s.CommonestInTest(trial) != 0 {
		t.Errorf("the rows are %v, and %d test rows are setosa", trial.Rows, s.CommonestInTest(trial))
	}
}

func TestCommonestInTest(t *testing.T) {
	s := must(Load("pima", Options{})) // 500 of its 768 rows are of one class
	if got := s.CommonestInTest(must(s.Trials(1, usualSplit, "none", 1))[0]); got != 100 {
		t.Errorf("got %d of 154, want 100", got)
	}
}

// TestGoldenTrials pins the bits that stored results depend on.
func TestGoldenTrials(t *testing.T) {
	for name, want := range map[string]string{
		"spirals": "3f014e63e10e05fa",
		"voting":  "fea3cb3f00350e7e",
		"wine":    "f7aba1aac6933734",
	} {
		s := must(Load(name, Options{}))
		trial := must(s.Trials(1, usualSplit, "standard", 2))[1]
		sum := sha256.Sum256(fmt.Append(nil, s.Hash, trial.Rows, mlp.Digest(slices.Concat(trial.Offset, trial.Factor, trial.Fill))))
		if got := fmt.Sprintf("%x", sum[:8]); got != want {
			t.Errorf("%s gives %s, want %s", name, got, want)
		}
	}
}
