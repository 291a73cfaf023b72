package host

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"
)

func decodeJSON(t *testing.T, result, into any) {
	t.Helper()
	var text bytes.Buffer
	noError(t, WriteJSON(&text, result))
	noError(t, json.Unmarshal(text.Bytes(), into))
}

func TestWriteJSONKeepsEveryFieldOfAResult(t *testing.T) {
	result := mustSweep(t, smallGrid(), onCores("", 0)).Result
	var got, want any
	decodeJSON(t, result, &got)
	plain, err := json.Marshal(result)
	noError(t, err)
	noError(t, json.Unmarshal(plain, &want))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAStoredNegativeR2IsThatOfTheModel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	x, noise := mat.NewDense(60, 2, nil), make([]float64, 60)
	for row := range noise {
		x.SetRow(row, []float64{random.Float64(), random.Float64()})
		noise[row] = random.Float64() - 0.5 // a model would not predict below 0 if no target were
	}
	data, err := FromMatrixTargets("noise_accuracy", x, noise)
	noError(t, err)
	grid, options := TrainGrid(), onCores(t.TempDir(), 0)
	grid.Epochs, grid.Rates, grid.InitRange = 2, []float64{1e-6}, 1
	training, err := Train(t.Context(), data, grid, TrainOptions{Machine: options.Machine})
	noError(t, err)
	_, err = Sweep(t.Context(), []*Data{data}, grid, options)
	noError(t, err)

	for _, result := range []any{training, mustReport(t, options.Out)} {
		var document struct {
			Runs []struct {
				Dataset string  `json:"dataset"`
				TestR2  float64 `json:"test_r2"`
			} `json:"runs"`
		}
		decodeJSON(t, result, &document)
		if run, want := document.Runs[0], *training.Evaluation.R2; want >= 0 || math.Abs(run.TestR2/want-1) > 1e-5 || run.Dataset != "noise_accuracy" {
			t.Errorf("%T has the run %+v, and the model a test R² of %g", result, run, want)
		}
	}
}
