package host

import (
	"math"
	"strings"
	"testing"
)

// fitted is what came of fitting a made-up table with a trait of real ones, and of predicting fresh rows of the same source.
type fitted struct {
	estimate, fresh *Evaluation
	predictions     string
}

func fitMisread(t *testing.T, name, fresh string, options ReadOptions) (f fitted) {
	t.Helper()
	const folder = "../testdata/misread/fit/"
	data, err := Load(folder+name+".csv.gz", options)
	noError(t, err)
	fitting, err := Fit(t.Context(), data, FitOptions{Machine: Machine{Device: cpuDevice}, Budget: Budget{Times: 0.05}})
	noError(t, err)
	var predictions strings.Builder
	f.fresh, err = fitting.Model.PredictFile(t.Context(), folder+fresh+".csv.gz", &predictions, PredictOptions{})
	noError(t, err)
	f.estimate, f.predictions = fitting.Estimate.Model, predictions.String()
	return f
}

func TestTheEstimateHoldsOnFreshRows(t *testing.T) {
	for name, tolerance := range map[string]float64{
		"copies": 0.08, "oversampled": 0.08, "subjects": 0.2, "row-number": 0.08,
		"fine-binary-inputs": 0.1, "fine-repeats": 0.1, "fine-dated": 0.1, "fine-digits": 0.1, "fine-gaps": 0.1, "fine-signs": 0.1,
	} {
		f := fitMisread(t, name, strings.Replace(name, "oversampled", "copies", 1)+"-fresh", ReadOptions{})
		if math.Abs(f.estimate.BalancedAccuracy-f.fresh.BalancedAccuracy) > tolerance {
			t.Errorf("%s: the estimate is %.2f, and fresh rows give %.2f", name, f.estimate.BalancedAccuracy, f.fresh.BalancedAccuracy)
		}
	}
	if f := fitMisread(t, "time-order", "time-order", ReadOptions{Regress: "price"}); *f.estimate.R2 > 0.5 || 5*f.estimate.Rows != f.fresh.Rows {
		t.Errorf("random walks have an R² of %.2f, on %d of %d rows", *f.estimate.R2, f.estimate.Rows, f.fresh.Rows)
	}
}

func TestTheColumnThatDecidesIsKept(t *testing.T) {
	for _, name := range []string{"dates-weekday", "dates-month", "timestamps", "salary-no-header", "reynolds-number", "rare-flag", "empty-column"} {
		f := fitMisread(t, name, name+"-fresh", ReadOptions{})
		if f.fresh.Accuracy <= 0.9 {
			t.Errorf("%s: fresh rows give %.2f", name, f.fresh.Accuracy)
		}
	}
}

func TestATargetKeepsItsDigitsAndItsSign(t *testing.T) {
	f := fitMisread(t, "large-offset", "large-offset-fresh", ReadOptions{Regress: "frequency"})
	if rmse := *f.fresh.RMSE; rmse > 0.015 || rmse > 1.3**f.estimate.RMSE || !strings.Contains(f.predictions, "\n99999.9") {
		t.Errorf("the RMSE is estimated at %.3g, and is %.3g, from %.60q", *f.estimate.RMSE, rmse, f.predictions)
	}
	if f := fitMisread(t, "out-of-range", "out-of-range-fresh", ReadOptions{Regress: "claim"}); strings.Contains(f.predictions, "\n-") {
		t.Error("a claim is predicted negative")
	}
}
