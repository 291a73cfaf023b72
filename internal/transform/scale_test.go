package transform

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/split"
)

// scaleRows fits on the first three of four rows, and returns all four as a network sees them.
func scaleRows(scale string, columns ...[4]float64) []float32 {
	x := mat.NewDense(4, len(columns), nil)
	for j, column := range columns {
		x.SetCol(j, column[:])
	}
	s := must(dataset.FromMatrix("made up", x, []string{"a", "b", "a", "b"}))
	trial := must(Trials(context.Background(), s, split.Options{Seed: 1, Shares: [3]float64{75, 0, 25}, KeepOrder: true}, scale, 1))[0]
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
		for _, scale := range api.Scalings {
			if scaled := scaleRows(scale, columns...); !mlp.Finite(scaled) {
				t.Fatalf("%s gives %v", scale, scaled)
			}
		}
	})
}

// TestGoldenTrials pins the bits that stored results depend on.
func TestGoldenTrials(t *testing.T) {
	for name, want := range map[string]string{
		"spirals": "3f014e63e10e05fa",
		"voting":  "fea3cb3f00350e7e",
		"wine":    "f7aba1aac6933734",
	} {
		s := must(dataset.Load(name, api.ReadOptions{}))
		trial := must(Trials(t.Context(), s, split.Options{Seed: 1, Shares: [3]float64{60, 20, 20}, ByRow: true}, "standard", 2))[1]
		sum := sha256.Sum256(fmt.Append(nil, s.Hash, trial.Rows, mlp.Digest(slices.Concat(trial.Offset, trial.Factor, trial.Fill))))
		if got := fmt.Sprintf("%x", sum[:8]); got != want {
			t.Errorf("%s gives %s, want %s", name, got, want)
		}
	}
}

func TestAnUnknownScalingIsRefused(t *testing.T) {
	_, err := Trials(t.Context(), must(dataset.Load("iris", api.ReadOptions{})), split.Options{Shares: [3]float64{100, 0, 0}}, "robust", 1)
	wantFault(t, err, "--scale")
}
