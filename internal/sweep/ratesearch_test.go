package sweep

import (
	"math"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/plan"
)

var lastRate = len(plan.SearchedRates) - 1

// searchMadeUp carries a search out on made-up accuracies. It returns the best rate and the epochs that each rate trained.
func searchMadeUp(t *testing.T, target float64, limit int, accuracy func(rate, epoch int) float64) (best int, trained map[int]int) {
	s := &rateSearch{likely: slices.Index(plan.SearchedRates, 0.1), length: firstLength, asked: map[int]int{}}
	s.aim(target, limit)
	curve := func(rate int) (c metric.Curve) {
		for epoch := range s.asked[rate] + 1 {
			c.Values = append(c.Values, accuracy(rate, epoch))
		}
		return c
	}
	for rounds := 0; len(s.next(curve)) > 0; rounds++ {
		if rounds > 100 {
			t.Fatalf("the search does not end: %v", s.asked)
		}
	}
	for rate, epochs := range s.asked {
		if epochs > limit {
			t.Errorf("rate %d trained for %d epochs, over the limit of %d", rate, epochs, limit)
		}
	}
	best, _ = s.best(curve)
	return best, s.asked
}

// fastestAt climbs from 10% towards 90%. The best rate is at 80% after 70 epochs, and each step away from it takes half as long again.
func fastestAt(best int) func(rate, epoch int) float64 {
	return func(rate, epoch int) float64 {
		half := 10 * math.Pow(1.5, math.Abs(float64(rate-best)))
		return 0.1 + 0.8*float64(epoch)/(float64(epoch)+half)
	}
}

func TestTheSearchBracketsEveryKnownBestRate(t *testing.T) {
	for want := range lastRate + 1 {
		for target, enough := range map[float64]int{0.8: 70, 0.99: 1000} { // no rate reaches the second, so the most accurate wins
			got, trained := searchMadeUp(t, target, 1000, fastestAt(want))
			if got != want || trained[max(0, want-1)] < enough || trained[min(lastRate, want+1)] < enough {
				t.Errorf("target %g: found rate %d, want %d with both neighbours at %d epochs: %v", target, got, want, enough, trained)
			}
			for rate, epochs := range trained {
				if math.Abs(float64(rate-want)) > 3 && epochs > 2*firstLength {
					t.Errorf("target %g, best rate %d: the hopeless rate %d trained for %d epochs", target, want, rate, epochs)
				}
			}
		}
	}
}

// Large rates lead at first, but each levels off, and the larger the lower.
func TestTheSearchComesBackToARateThatItDropped(t *testing.T) {
	start := slices.Index(plan.SearchedRates, 0.1)
	got, trained := searchMadeUp(t, 0.85, 100_000, func(rate, epoch int) float64 {
		ceiling, half := min(0.95, 0.72-0.05*float64(rate-start)), math.Pow(2, float64(start-rate))
		return max(0.01, ceiling) * float64(epoch) / (float64(epoch) + half)
	})
	if got != start-4 { // it reaches 85% in 195 epochs, and its neighbours in 340 and 272
		t.Errorf("found rate %d, want %d: %v", got, start-4, trained)
	}
}

func TestTheSearchCrossesRatesThatAllScoreAsAGuess(t *testing.T) {
	for _, want := range []int{3, lastRate - 2} {
		got, trained := searchMadeUp(t, 0.8, 1000, func(rate, epoch int) float64 {
			if math.Abs(float64(rate-want)) > 1 {
				return 0.1
			}
			return fastestAt(want)(rate, epoch)
		})
		if got != want {
			t.Errorf("found rate %d, want %d: %v", got, want, trained)
		}
	}
}

func TestTheSearchWhenRatesDiverge(t *testing.T) {
	for _, want := range []int{5, -1} { // with -1, every rate diverges
		got, trained := searchMadeUp(t, 0.8, 1000, func(rate, epoch int) float64 {
			if rate > want {
				return 0
			}
			return fastestAt(want)(rate, epoch)
		})
		if got != want || want < 0 && trained[0] != firstLength {
			t.Errorf("found rate %d, want %d: %v", got, want, trained)
		}
	}
}
