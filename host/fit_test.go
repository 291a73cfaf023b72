package host

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// briefFit is about a tenth of a second.
var briefFit = FitOptions{Machine: Machine{Device: "cpu"}, Budget: Budget{Operations: 3e9}}

// noise returns rows whose labels have nothing to do with their numbers. Each label has its share of the letters.
func noise(random *rand.Rand, rows int, letters string) (x *mat.Dense, labels []string) {
	x = mat.NewDense(rows, 6, nil)
	x.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, x)
	for range rows {
		labels = append(labels, string(letters[random.IntN(len(letters))]))
	}
	return x, labels
}

func TestFitLearnsNothingFromNoise(t *testing.T) {
	for _, letters := range []string{"ab", "abcd", strings.Repeat("a", 19) + "b"} {
		random := rand.New(rand.NewPCG(1, 2))
		x, labels := noise(random, 600, letters)
		data, err := FromMatrix("noise", x, labels)
		noError(t, err)
		fitting, err := Fit(t.Context(), data, FitOptions{Machine: Machine{Device: "cpu"}, Budget: Budget{Times: 0.1}})
		noError(t, err)
		ours, constant := fitting.Estimate.Model, fitting.Estimate.Constant
		if ours.Rows != 600 || math.Abs(ours.Accuracy-constant.Accuracy) > 0.06 || math.Abs(*ours.LogLoss / *constant.LogLoss - 1) > 0.03 {
			t.Errorf("%s: the estimate is %.3f and %.4f, and a constant has %.3f and %.4f", letters, ours.Accuracy, *ours.LogLoss, constant.Accuracy, *constant.LogLoss)
		}

		x, labels = noise(random, 3000, letters)
		_, scores, err := fitting.Model.Predict(t.Context(), x)
		noError(t, err)
		var loss, least float64
		for row, label := range labels {
			loss -= math.Log(scores.At(row, int(label[0]-'a')))
			least -= math.Log(float64(strings.Count(letters, label)) / float64(len(letters)))
		}
		if loss > 1.03*least {
			t.Errorf("%s: on new rows the log loss is %.3f times the constant's", letters, loss/least)
		}
	}
}

func TestFitPredictsInTheTargetsUnits(t *testing.T) {
	x, _ := noise(rand.New(rand.NewPCG(1, 2)), 300, "a")
	var targets []float64
	for row := range 300 {
		targets = append(targets, 5000+100*math.Abs(x.At(row, 0)))
	}
	data, err := FromMatrixTargets("prices", x, targets)
	noError(t, err)
	fitting, err := Fit(t.Context(), data, briefFit)
	noError(t, err)
	ours, constant := fitting.Estimate.Model, fitting.Estimate.Constant
	if *ours.R2 < 0.95 || *ours.MAE > *ours.RMSE || math.Abs(*constant.R2) > 1e-6 || math.Abs(*constant.RMSE-60) > 8 {
		t.Errorf("the model has R² %g, MAE %g and RMSE %g; the constant R² %g and RMSE %g", *ours.R2, *ours.MAE, *ours.RMSE, *constant.R2, *constant.RMSE)
	}
	labels, values, err := fitting.Model.Predict(t.Context(), mat.NewDense(1, 6, []float64{-1, 0, 0, math.NaN(), 0, 0}))
	if err != nil || labels != nil || math.Abs(values.At(0, 0)-5100) > 10 {
		t.Errorf("got %v, %v and %v", labels, values, err)
	}
}

func TestOneWildTargetDoesNotHideWhatIsLearnt(t *testing.T) {
	x, _ := noise(rand.New(rand.NewPCG(1, 2)), 200, "a")
	targets := mat.Col(nil, 0, x)
	targets[0] = 40
	data, err := FromMatrixTargets("wild", x, targets)
	noError(t, err)
	fitting, err := Fit(t.Context(), data, briefFit)
	if noError(t, err); fitting.Mix[0].Algorithm != AdamW {
		t.Errorf("the mix is %+v", fitting.Mix)
	}
}

func TestFitRefuses(t *testing.T) {
	iris := named(t, "iris")[0]
	for _, options := range []FitOptions{{Budget: Budget{Operations: 1e9, Times: 2}}, {Budget: Budget{Times: math.NaN()}}, {Budget: Budget{Operations: -1}}, {Folds: 1}, {Folds: 151}} {
		_, err := Fit(t.Context(), iris, options)
		wantRefusal(t, err)
	}
	_, err := Fit(t.Context(), nil, briefFit)
	wantRefusal(t, err)
}
