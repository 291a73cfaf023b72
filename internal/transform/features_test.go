package transform

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/split"
)

// encodedRows fits an encoding on all of a table, and returns its rows as a network sees them.
func encodedRows(text, scale string) (rows [][]float32) {
	s := must(loadText(text, api.ReadOptions{}))
	trial := must(Trials(context.Background(), s, split.Options{Seed: 1, Shares: [3]float64{100, 0, 0}, KeepOrder: true}, scale, 1))[0]
	for position := range trial.Rows {
		rows = append(rows, make([]float32, trial.Data.Inputs))
		trial.Pattern(position, rows[position])
	}
	return rows
}

func near(got []float32, want ...float32) bool {
	return slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 })
}

func TestEncodingsWorkedByHand(t *testing.T) {
	const text = "size,same,ripe,colour,class\n1,7,no,red,a\n1,7,yes,red,b\n?,7,?,blue,a\n5,7,no,blue,b\n5,7,no,pink,a\n"
	// The inputs are size and its gap, ripe and its gap, blue and red. A missing size is the upper median.
	for scale, want := range map[string][][]float32{
		api.ScaleClipped: {{-1, 0, 1, 0, 0, 1}, {-1, 0, -1, 0, 0, 1}, {1, 1, 0, 1, 1, 0}, {1, 0, 1, 0, 1, 0}, {1, 0, 1, 0, 0, 0}},
		api.ScaleBins:    {{-0.5, 0, 1, 0, 0, 1}, {-0.5, 0, -1, 0, 0, 1}, {0.5, 1, 0, 1, 1, 0}, {0.5, 0, 1, 0, 1, 0}, {0.5, 0, 1, 0, 0, 0}},
	} {
		for i, got := range encodedRows(text, scale) {
			if !near(got, want[i]...) {
				t.Errorf("%s makes row %d %v, want %v", scale, i, got, want[i])
			}
		}
	}
}

func TestAWildValueIsClippedAndSqueezesNoOther(t *testing.T) {
	rows := encodedRows("x,class\n3e9,a\n"+repeatRows(199, func(i int) string { return fmt.Sprintf("%d.5,%c", i%10, "ab"[i%2]) }), api.ScaleClipped)
	if wild, least, most := rows[0][0], rows[1][0], rows[10][0]; wild != clipAt || most-least < 3 {
		t.Errorf("the wild value is %g, and the others run from %g to %g", wild, least, most)
	}
}

func TestBinsRiseInTurnAndPassOverACommonValue(t *testing.T) {
	// Nine rows in ten are 0, so plain quantiles would leave the rest one bin.
	rows := encodedRows("x,class\n"+repeatRows(1000, func(i int) string { return fmt.Sprintf("%g,%c", float64(max(0, i-899))/4, "ab"[i%2]) }), api.ScaleBins)
	first, middle, last := rows[0], rows[950], rows[999]
	var risen []float32
	for bin := range first {
		if !near([]float32{last[bin] - first[bin]}, 1) {
			t.Errorf("bin %d runs from %g to %g", bin, first[bin], last[bin])
		}
		risen = append(risen, first[bin]-middle[bin])
	}
	if len(first) < 8 || !slices.IsSortedFunc(risen, func(a, b float32) int { return int(math.Round(float64(a-b) * 100)) }) || !near(risen[len(risen)-2:], 0, 0) {
		t.Errorf("half-way up, the bins have fallen by %v", risen)
	}
}

func TestRareCategoriesGetNoInput(t *testing.T) {
	text := "surname,x,class\n" + repeatRows(600, func(i int) string {
		name := fmt.Sprint("name", i/2)
		if i%10 == 0 {
			name = "Smith"
		}
		return fmt.Sprintf("%s,%d.5,%c", name, i, "ab"[i%2])
	})
	s := must(loadText(text, api.ReadOptions{Nominal: []string{"surname"}}))
	if inputs := must(Inputs(s, split.Options{}, api.ScaleClipped)); inputs != 2 {
		t.Errorf("there are %d inputs, and not one for Smith and one for x", inputs)
	}
}

func TestATableThatSaysNothingStillHasAnInput(t *testing.T) {
	for _, scale := range []string{api.ScaleClipped, api.ScaleBins, api.ScaleWeightedBins} {
		if rows := encodedRows("x,class\n1,a\n1,b\n", scale); len(rows[0]) != 1 || !mlp.Finite(rows[0]) {
			t.Errorf("%s gives %v", scale, rows)
		}
	}
}

func TestARareCategoryThatDecidesIsMadeLarge(t *testing.T) {
	text := "x,status,class\n" + repeatRows(1000, func(i int) string {
		if i%125 == 0 {
			return fmt.Sprintf("%d.5,bankrupt,k1", i%97)
		}
		return fmt.Sprintf("%d.5,s%d,k%d", i%97, i%3, i%97/49)
	})
	s := must(loadText(text, api.ReadOptions{}))
	for _, scale := range []string{api.ScaleClipped, api.ScaleWeightedBins} {
		for byRow, want := range map[bool]bool{false: true, true: false} {
			trial := must(Trials(t.Context(), s, split.Options{Shares: [3]float64{100, 0, 0}, ByRow: byRow}, scale, 1))[0]
			flagged, usual := make([]float32, len(trial.Offset)), make([]float32, len(trial.Offset))
			trial.Apply(flagged, trial.Data.Row(0))
			trial.Apply(usual, trial.Data.Row(1))
			if slices.Contains(flagged, 16) != want || slices.Contains(usual, 16) {
				t.Errorf("%s, by row %t: a flagged row is %v, and another %v", scale, byRow, flagged, usual)
			}
		}
	}
}
