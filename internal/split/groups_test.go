package split

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// partsOf returns a trial's training, hold-out and test rows, each sorted.
func partsOf(t *mlp.Trial) [3][]int32 {
	sorted := func(from, to int) []int32 { return slices.Sorted(slices.Values(t.Rows[from:to])) }
	test := t.Parts.TestSpan()
	return [3][]int32{sorted(0, t.Parts.Train), sorted(t.Parts.Train, test.From), sorted(test.From, test.To)}
}

func TestFoldsHoldOutEachRowOnceBesideOneTestPart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, folds := rapid.IntRange(20, 90).Draw(t, "rows"), rapid.IntRange(2, 7).Draw(t, "folds")
		s := must(loadText("x,class\n"+repeatRows(rows, func(i int) string { return fmt.Sprintf("%d.5,%c", i, "aaabbc"[i%6]) }), api.ReadOptions{}))
		o := Options{Seed: rapid.Uint64().Draw(t, "seed"), Shares: usualSplit, Folds: folds, KeepOrder: rapid.Bool().Draw(t, "keep order")}
		trials := must(Trials(t.Context(), s, o, folds))
		test := partsOf(trials[0])[2]
		seen := slices.Clone(test)
		var ofClassA []int
		for _, trial := range trials {
			parts := partsOf(trial)
			if !slices.Equal(parts[2], test) || !slices.Equal(slices.Sorted(slices.Values(trial.Rows)), dataset.Consecutive(0, rows)) || len(parts[1]) == 0 {
				t.Fatalf("trial %d has the parts %v", trial.Index, parts)
			}
			seen = append(seen, parts[1]...)
			ofClassA = append(ofClassA, len(slices.DeleteFunc(parts[1], func(row int32) bool { return s.Data.Labels[row] != 0 })))
		}
		if slices.Sort(seen); !slices.Equal(seen, dataset.Consecutive(0, rows)) {
			t.Fatalf("the folds and the test part have the rows %v", seen)
		}
		if !o.KeepOrder && slices.Max(ofClassA)-slices.Min(ofClassA) > 1 {
			t.Fatalf("the folds have %v rows of the first class", ofClassA)
		}
	})
}

func TestNoGroupLiesOnBothSides(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		customers := append(rapid.SliceOfN(rapid.IntRange(0, 15), 10, 80).Draw(t, "customers"), 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)
		text := "customer,x,y\n" + repeatRows(len(customers), func(i int) string { return fmt.Sprintf("c%d,%d.5,%d", customers[i], i, i%2) })
		reading := api.ReadOptions{Group: "customer", Regress: rapid.SampledFrom([]string{"", "y"}).Draw(t, "target")}
		s := must(loadText(text, reading))
		o := Options{Seed: rapid.Uint64().Draw(t, "seed"), Shares: usualSplit}
		o.Folds, o.KeepOrder = rapid.SampledFrom([]int{0, 2, 3}).Draw(t, "folds"), rapid.Bool().Draw(t, "keep order")
		if s.Data.Inputs != 1 {
			t.Fatalf("there are %d inputs, so the group is among them", s.Data.Inputs)
		}
		for _, trial := range must(Trials(t.Context(), s, o, 3)) {
			sideOf := map[int]int{}
			for side, rows := range partsOf(trial) {
				for _, row := range rows {
					if other, seen := sideOf[customers[row]]; seen && other != side {
						t.Fatalf("customer %d is in parts %d and %d", customers[row], other, side)
					}
					sideOf[customers[row]] = side
				}
				if len(rows) == 0 {
					t.Fatalf("part %d is empty", side)
				}
			}
		}
	})
}

func TestTooFewRowsOrGroupsForTheFolds(t *testing.T) {
	text := "shop,x,class\n" + repeatRows(12, func(i int) string { return fmt.Sprintf("s%d,%d.5,%c", i%2, i, "aaaaaaaaaabb"[i]) })
	grouped := must(loadText(text, api.ReadOptions{Group: "shop"}))
	_, err := Trials(t.Context(), grouped, Options{Seed: 1, Shares: [3]float64{60, 20, 20}}, 1)
	wantFault(t, err, "2 groups", "3 parts")
	_, err = Trials(t.Context(), grouped, Options{Shares: [3]float64{80, 20, 0}, Folds: 3}, 3)
	wantFault(t, err, "3 folds", "2 groups")

	plain := must(loadText(text, api.ReadOptions{}))
	o := Options{Shares: [3]float64{80, 20, 0}, Folds: 3}
	if notices := Notices(plain, o, must(Trials(t.Context(), plain, o, 1))[0]); len(notices) != 1 || !strings.HasSuffix(notices[0], `: "b"`) {
		t.Errorf("the notices are %q", notices)
	}
	o.Folds = 13
	_, err = Trials(t.Context(), plain, o, 1)
	wantFault(t, err, "13 folds", "12 rows")
}
