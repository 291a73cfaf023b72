package dataset

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// scaleRows fits on the first three of four rows, and returns all four as a network sees them.
func scaleRows(scale string, columns ...[4]float64) []float32 {
	s := must(FromRows("made up", 4, len(columns), func(i, j int) float64 { return columns[j][i] }, []string{"a", "b", "a", "b"}))
	s.KeepOrder = true
	trial := must(s.Trials(1, [3]float64{75, 0, 25}, scale, 1))[0]
	scaled := make([]float32, 4*trial.Data.Inputs)
	for position := range 4 {
		trial.Pattern(position, scaled[position*trial.Data.Inputs:])
	}
	return scaled
}

func TestScalingWorkedByHand(t *testing.T) {
	nan := math.NaN()
	varied, constant, absent := [4]float64{1, nan, 5, 11}, [4]float64{0.1, 0.1, 0.1, 9}, [4]float64{nan, nan, nan, 4}
	for scale, want := range map[string][]float32{
		"standard": {-1, 0, 0, 0, 0, 0, 1, 0, 0, 4, 0, 0},
		"range":    {0, 0, 0, 0.5, 0, 0, 1, 0, 0, 2.5, 0, 0},
		"none":     {1, 0.1, 0, 3, 0.1, 0, 5, 0.1, 0, 11, 9, 4},
	} {
		if got := scaleRows(scale, varied, constant, absent); !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", scale, got, want)
		}
	}
}

func TestScaledInputsAreFinite(t *testing.T) {
	extremes := []float64{math.MaxFloat32, -math.MaxFloat32, 3e38, 1e-45, -1e-45, 1e-38, 0, 1, math.NaN()}
	rapid.Check(t, func(t *rapid.T) {
		columns := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) [4]float64 {
			return [4]float64(rapid.SliceOfN(rapid.SampledFrom(extremes), 4, 4).Draw(t, "column"))
		}), 20, 20).Draw(t, "columns")
		for _, scale := range Scalings {
			if scaled := scaleRows(scale, columns...); !mlp.Finite(scaled) {
				t.Fatalf("%s gives %v", scale, scaled)
			}
		}
	})
}
