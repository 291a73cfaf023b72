package predictor

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"
)

func TestAUCEqualsGonums(t *testing.T) {
	// A few levels give many ties, and a million pass the limit of the memory.
	for _, c := range []struct{ rows, levels int }{{50, 4}, {2000, 1000}, {3 * mostOdds, 1 << 20}} {
		random := rand.New(rand.NewPCG(1, 2))
		var ranking ranking
		var scores []float64
		var positive []bool
		for range c.rows {
			score, class := float32(random.IntN(c.levels+1))/float32(c.levels), 0
			if random.Float32() < 0.2+0.6*score {
				class = 1
			}
			ranking.Add([]float32{1 - score, score}, class)
			scores, positive = append(scores, float64(score)), append(positive, class == 1)
		}
		stat.SortWeightedLabeled(scores, positive, nil)
		found, mistaken, _ := stat.ROC(nil, scores, positive, nil)
		if got, want := ranking.AUC(), integrate.Trapezoidal(mistaken, found); math.Abs(got-want) > 1e-6 || len(ranking.rows) > mostOdds {
			t.Errorf("%d rows give %g in %d entries, want %g", c.rows, got, len(ranking.rows), want)
		}
	}
}

func TestFiguresWorkedByHand(t *testing.T) {
	var e regressionErrors
	for i, predicted := range []float64{2, 2, 2, 6} {
		e.Add(1e9+float64(i+1), 1e9+predicted)
	}
	if math.Abs(e.RMSE()-math.Sqrt(1.5)) > 1e-9 || e.MAE() != 1 || math.Abs(e.R2()-(1-6.0/5)) > 1e-6 {
		t.Errorf("got RMSE %g, MAE %g and R² %g", e.RMSE(), e.MAE(), e.R2())
	}
	if share, floor := probability([]float32{0.25, 0.5, 0.5}, 0), probability([]float32{0, 0}, 0); share != 0.2 || floor != leastProbability {
		t.Errorf("the probabilities are %g and %g", share, floor)
	}
}
