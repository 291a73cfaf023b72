package relevance

import (
	"context"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// gainsOf draws 1,000 rows of random columns with so many cuts, and gives each row a target with a little noise.
func gainsOf(ctx context.Context, cuts []int, target func(levels []int) float32) [][]float64 {
	const rows = 1000
	stream, columns, targets := mlp.Stream(7), make([]Column, len(cuts)), make([]float32, rows)
	for row := range rows {
		first, levels := uint64(row*(len(cuts)+1)), make([]int, len(cuts))
		for i := range columns {
			levels[i] = stream.Below(first+1+uint64(i), cuts[i]+1)
			columns[i] = Column{cuts[i], append(columns[i].Levels, uint8(levels[i]))}
		}
		targets[row] = target(levels) + stream.Signed(first)/4
	}
	return Gains(ctx, columns, [][]float32{targets}, mlp.Stream(8))
}

func total(gains []float64) (all float64) {
	for _, gain := range gains {
		all += gain
	}
	return all
}

func TestAThresholdGetsTheGain(t *testing.T) {
	gains := gainsOf(t.Context(), []int{MostCuts, 9, 1}, func(levels []int) float32 { return float32(levels[1] / 7) })
	threshold := gains[1][6]
	if others := slices.Concat(gains[0], gains[1][:6], gains[1][7:], gains[2]); threshold <= 0 || slices.Max(others) > threshold/20 {
		t.Errorf("the gains are %.3g", gains)
	}
}

func TestColumnsThatOnlyMatterTogetherAreFound(t *testing.T) {
	gains := gainsOf(t.Context(), []int{1, 1, 1, 9}, func(levels []int) float32 { return float32(levels[0] ^ levels[2]) })
	if needed := min(total(gains[0]), total(gains[2])); needed <= 0 || max(total(gains[1]), total(gains[3])) > needed/20 {
		t.Errorf("the gains are %.3g", gains)
	}
}

func TestNoiseGainsNothingHoweverManyCutsItOffers(t *testing.T) {
	for i, own := range gainsOf(t.Context(), []int{MostCuts, MostCuts, MostCuts}, func([]int) float32 { return 0 }) {
		if total(own) > 0 {
			t.Errorf("column %d gains %.3g", i, total(own))
		}
	}
}

func TestAnEndedContextGrowsNoTree(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if gains := gainsOf(ctx, []int{1}, func(levels []int) float32 { return float32(levels[0]) }); gains[0][0] != 0 {
		t.Errorf("the gain is %g", gains[0][0])
	}
}
