package host

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestAModelPassesThroughAStream(t *testing.T) {
	grid := TrainGrid()
	grid.Epochs = 3
	trained, err := Train(t.Context(), named(t, "iris")[0], grid, TrainOptions{})
	noError(t, err)
	path := filepath.Join(t.TempDir(), "model")
	noError(t, trained.Model.Save(path))
	saved, err := os.ReadFile(path)
	noError(t, err)

	read, err := ReadModel(bytes.NewReader(saved))
	noError(t, err)
	var written bytes.Buffer
	if n, err := read.WriteTo(&written); err != nil || int(n) != len(saved) || !bytes.Equal(written.Bytes(), saved) {
		t.Errorf("wrote %d bytes (%v), which are not the %d that were read", n, err, len(saved))
	}
	_, err = ReadModel(bytes.NewReader(saved[:len(saved)-1]))
	wantRefusal(t, err)
}

func TestWeightsGiveTheModelsScores(t *testing.T) {
	grid := TrainGrid()
	grid.Hidden, grid.Activations, grid.Losses, grid.Scale, grid.Epochs = [][]int{{5, 2}}, []string{Sigmoid}, []string{Squared}, "none", 3
	trained, err := Train(t.Context(), named(t, "iris")[0], grid, TrainOptions{})
	noError(t, err)
	row := []float64{5, 3, 1.5, 0.25}
	values := mat.NewVecDense(len(row), row)
	for _, layer := range trained.Model.Weights() {
		next := mat.NewVecDense(len(layer.Biases), nil)
		next.MulVec(layer.Weights, values)
		for unit, bias := range layer.Biases {
			next.SetVec(unit, 1/(1+math.Exp(-next.AtVec(unit)-bias)))
		}
		values = next
	}
	_, scores, err := trained.Model.Predict(t.Context(), mat.NewDense(1, len(row), row))
	noError(t, err)
	if !mat.EqualApprox(scores, values.T(), 1e-5) {
		t.Errorf("the weights give %v, and Predict %v", mat.Formatted(values.T()), mat.Formatted(scores))
	}
}
