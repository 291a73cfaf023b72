package host

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

const modelFolder = "../testdata/model-v1/"

func fixtureModel(t *testing.T) *Model {
	t.Helper()
	model, err := LoadModel(modelFolder + "model.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestAModelOfFormat1PredictsAsItDid(t *testing.T) {
	var got strings.Builder
	e, err := fixtureModel(t).PredictFile(t.Context(), modelFolder+"data.csv", &got, PredictOptions{Scores: true, Keep: []string{"id"}})
	if want, _ := os.ReadFile(modelFolder + "predictions.csv"); err != nil || got.String() != string(want) || e.Rows != 30 {
		t.Errorf("got %v, %+v and\n%s", err, e, &got)
	}
}

func TestASavedModelGivesTrainingsFigures(t *testing.T) {
	for _, source := range []string{"voting", "breast-cancer-wisconsin"} { // categories, and gaps in both kinds of column
		g := briefTraining()
		g.Split, g.Epochs = [3]float64{100, 0, 0}, 2
		training, path := trainedOn(t, source, g, TrainOptions{}), filepath.Join(t.TempDir(), "model")
		if err := training.Model.Save(path); err != nil {
			t.Fatal(err)
		}
		model, err := LoadModel(path)
		if err != nil {
			t.Fatal(err)
		}
		got, err := model.PredictFile(t.Context(), source, io.Discard, PredictOptions{})
		if want := training.Evaluation; err != nil || got.Accuracy != want.Accuracy || !slices.EqualFunc(got.Confusion, want.Confusion, slices.Equal) {
			t.Errorf("%s: got %+v and %v, want %+v", source, got, err, want)
		}
	}
}

func TestEvaluationWorkedByHand(t *testing.T) {
	const text = "length,colour,weight,kind\n2,red,30,apple\n2,red,30,apple\n2,red,30,apple\n2,red,30,plum\n6,blue,14,plum\n2,red,30,fig\n2,red,30,?\n"
	e, err := fixtureModel(t).PredictFile(t.Context(), "-", io.Discard, PredictOptions{Reading: ReadOptions{Stdin: strings.NewReader(text)}})
	if err != nil || e.Rows != 6 || e.UnseenRows != 1 || e.Accuracy != 4.0/6 || e.BalancedAccuracy != (1+0.5+0)/3 ||
		!slices.EqualFunc(e.Confusion, [][]int{{3, 0, 0}, {0, 0, 0}, {1, 0, 1}}, slices.Equal) {
		t.Errorf("got %+v and %v", e, err)
	}
}

// cancellingWriter ends a context at its first write.
type cancellingWriter context.CancelFunc

func (cancel cancellingWriter) Write(p []byte) (int, error) {
	cancel()
	return len(p), nil
}

func TestPredictFileWritesBeforeItsInputEnds(t *testing.T) {
	input := strings.NewReader("length,colour,weight\n" + strings.Repeat("2,red,30\n", 1<<20))
	ctx, cancel := context.WithCancel(t.Context())
	_, err := fixtureModel(t).PredictFile(ctx, "-", cancellingWriter(cancel), PredictOptions{Reading: ReadOptions{Stdin: input}})
	if !errors.Is(err, context.Canceled) || int64(input.Len()) < input.Size()/2 {
		t.Errorf("got %v, with %d of %d bytes unread", err, input.Len(), input.Size())
	}
}

func TestPredictFromAMatrix(t *testing.T) {
	model := fixtureModel(t)
	labels, scores, err := model.Predict(t.Context(), mat.NewDense(2, 5, []float64{2, 0, 0, 1, 30, 6, 1, 0, 0, math.NaN()}))
	if err != nil || !slices.Equal(labels, []string{"apple", "plum"}) || math.Abs(mat.Sum(scores)-2) > 1e-5 || scores.At(1, 2) < 0.5 {
		t.Errorf("got %v, %v and %v", labels, scores, err)
	}
	for name, x := range map[string]mat.Matrix{
		"nil": nil, "empty": &mat.Dense{}, "narrow": mat.NewDense(1, 4, nil), "too large": mat.NewDense(1, 5, []float64{1e39, 0, 0, 1, 30}),
	} {
		if _, _, err := model.Predict(t.Context(), x); !errors.Is(err, ErrBadInput) {
			t.Errorf("a matrix that is %s gave %v", name, err)
		}
	}
}

func TestAnEmptyModelIsBadInput(t *testing.T) {
	for _, model := range []*Model{nil, {}} {
		_, _, fromMatrix := model.Predict(t.Context(), mat.NewDense(1, 1, nil))
		_, fromFile := model.PredictFile(t.Context(), "iris", io.Discard, PredictOptions{})
		for _, err := range []error{fromMatrix, fromFile, model.Save(filepath.Join(t.TempDir(), "model"))} {
			if !errors.Is(err, ErrBadInput) {
				t.Errorf("got %v", err)
			}
		}
	}
}

// On a terminal, an earlier notice would land in the middle of a row.
func TestNoticesComeAfterTheLastPrediction(t *testing.T) {
	var out strings.Builder
	_, err := fixtureModel(t).PredictFile(t.Context(), "-", &out, PredictOptions{
		Reading: ReadOptions{Stdin: strings.NewReader("length,colour,weight\n2,mauve,30\n")}, Notice: func(line string) { out.WriteString(line) },
	})
	if got := out.String(); err != nil || !strings.HasPrefix(got, "prediction\n") || !strings.Contains(got, "mauve") {
		t.Errorf("got %q and %v", got, err)
	}
}
