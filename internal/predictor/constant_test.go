package predictor

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
)

func TestLogarithm(t *testing.T) {
	for x := 1e-9; x < 1e9; x *= 1.37 {
		if got := logarithm(x); math.Abs(got-math.Log(x)) > 1e-14 {
			t.Errorf("the logarithm of %g is %.17g, and not %.17g", x, math.Log(x), got)
		}
	}
}

func TestAConstantGuessPredictsAsItsSavedModelDoes(t *testing.T) {
	const text = "x,y\n1,4\n2,7\n3,7\n4,7\n5,10\n"
	for regress, want := range map[string][]float32{"": {0.2, 0.2, 0.6}, "y": {7}} {
		set, err := dataset.Load("-", api.ReadOptions{Regress: regress, Stdin: strings.NewReader(text)})
		if err != nil {
			t.Fatal(err)
		}
		guess := NewConstant(set)
		got := guess.Predict([][]float32{nil})[0]
		if !slices.EqualFunc(got.Outputs, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }) || got.Class != len(want)-1 {
			t.Errorf("the guess is %+v, want %v", got, want)
		}
		if saved := New(guess.Saved()).Predict([][]float32{{3}})[0]; !reflect.DeepEqual(saved, got) {
			t.Errorf("the guess is %+v, and its saved model gives %+v", got, saved)
		}
	}
}

func TestTheConfusionMatrixIsLeftOutWhereItWouldBeLarge(t *testing.T) {
	for _, classes := range []int{mostClassesInMatrix, mostClassesInMatrix + 1} {
		e := NewEvaluator("test", make([]string, classes))
		e.add(dataset.Row{Class: 3}, Prediction{Outputs: make([]float32, classes), Class: 5})
		got := withMatrix(e.Evaluation())
		if row := got.ConfusionRow(nil, 3); (got.Confusion == nil) != (classes > mostClassesInMatrix) || len(row) != classes || slices.Index(row, 1) != 5 {
			t.Errorf("%d classes give %d rows, and the count at %d", classes, len(got.Confusion), slices.Index(row, 1))
		}
	}
}
