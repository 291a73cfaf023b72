package transform

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/relevance"
)

// spans gives the distance between the least and the greatest value of each input.
func spans(rows [][]float32) (all []float32) {
	for input := range rows[0] {
		least, most := rows[0][input], rows[0][input]
		for _, row := range rows {
			least, most = min(least, row[input]), max(most, row[input])
		}
		all = append(all, most-least)
	}
	return all
}

func TestWeightsFavourTheBinThatDecidesTheClass(t *testing.T) {
	// Each column has ten values, and so nine bins. One label in eight is wrong.
	stream := mlp.Stream(5)
	text := "noise,x,class\n" + repeatRows(1000, func(i int) string {
		noise, x, wrong := stream.Below(uint64(3*i), 10), stream.Below(uint64(3*i+1), 10), stream.Below(uint64(3*i+2), 8) == 0
		return fmt.Sprintf("%d.5,%d.5,%t", noise, x, (x > 6) != wrong)
	})
	weights := spans(encodedRows(text, api.ScaleWeightedBins))
	if len(weights) != 18 {
		t.Fatalf("there are %d inputs", len(weights))
	}
	noise, deciding, others := weights[:9], weights[9+6], slices.Concat(weights[9:9+6], weights[9+7:])
	if slices.Max(noise) != 0 || slices.Min(others) <= 0 || deciding < 2*slices.Max(others) {
		t.Errorf("the weights are %.3g", weights)
	}
}

func TestNothingIsWeightedIfNoColumnHelps(t *testing.T) {
	// Every value has both classes equally often.
	text := "x,class\n" + repeatRows(400, func(i int) string { return fmt.Sprintf("%d.5,%c", i/2%10, "ab"[i%2]) })
	if weighted, plain := encodedRows(text, api.ScaleWeightedBins), encodedRows(text, api.ScaleBins); !slices.EqualFunc(weighted, plain, slices.Equal) {
		t.Errorf("the inputs span %.3g", spans(weighted))
	}
}

func TestWeightedInputsStayFiniteAtTheEndsOfFloat32(t *testing.T) {
	for _, unit := range []float64{1e-44, 1e-38, 3e37} {
		text := "x,class\n" + repeatRows(200, func(i int) string { return fmt.Sprintf("%g,%c", float64(i%20-10)*unit, "ab"[i%20/10]) })
		for _, row := range encodedRows(text, api.ScaleWeightedBins) {
			if !mlp.Finite(row) {
				t.Fatalf("in units of %g a row is %v", unit, row)
			}
		}
	}
}

func TestEveryBinCanBeACut(t *testing.T) {
	if mostBins > relevance.MostCuts {
		t.Errorf("a column may have %d bins, but only %d cuts", mostBins, relevance.MostCuts)
	}
}
