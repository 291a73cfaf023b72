package predictor

import (
	"maps"
	"math"
	"slices"
)

// leastProbability keeps one confident mistake from making a log loss infinite.
const leastProbability = 1e-15

// probability is a class's share of the scores, which under squared error need not sum to 1.
func probability(scores []float32, class int) float64 {
	var total float64
	for _, score := range scores {
		total += float64(score)
	}
	if share := float64(scores[class]) / total; share > leastProbability {
		return share
	}
	return leastProbability
}

// ranking gives the area under the ROC curve of two classes.
type ranking struct {
	// rows counts the rows of each class by their odds. A key is the odds' bits without the lowest `dropped`, so keys sort as odds do.
	rows    map[uint64][2]int
	dropped int
}

// mostOdds is the number of different odds past which near ones count as ties.
const mostOdds = 1 << 16

// Add takes a row's scores for class 0 and class 1.
func (r *ranking) Add(scores []float32, class int) {
	if r.rows == nil {
		r.rows = map[uint64][2]int{}
	}
	key := math.Float64bits(float64(scores[1])/float64(scores[0])) >> r.dropped
	counts := r.rows[key]
	counts[class]++
	for r.rows[key] = counts; len(r.rows) > mostOdds; {
		const bits = 4
		coarser := map[uint64][2]int{}
		for key, counts := range r.rows {
			sum := coarser[key>>bits]
			coarser[key>>bits] = [2]int{sum[0] + counts[0], sum[1] + counts[1]}
		}
		r.rows, r.dropped = coarser, r.dropped+bits
	}
}

// AUC is the chance that a row of class 1 has higher odds than a row of class 0, with a tie as a half.
// It is NaN unless both classes occur.
func (r *ranking) AUC() float64 {
	var negatives, positives, wins float64
	for _, key := range slices.Sorted(maps.Keys(r.rows)) {
		negative, positive := float64(r.rows[key][0]), float64(r.rows[key][1])
		wins += positive * (negatives + negative/2)
		negatives, positives = negatives+negative, positives+positive
	}
	return wins / (negatives * positives)
}

// regressionErrors sums a regression's errors.
type regressionErrors struct {
	rows, squared, absolute float64
	// The targets' mean, and the sum of their squared distances from it, by Welford's method.
	mean, variation float64
}

// Add takes one row.
func (e *regressionErrors) Add(target, predicted float64) {
	miss, distance := target-predicted, target-e.mean
	e.rows, e.squared, e.absolute = e.rows+1, e.squared+miss*miss, e.absolute+math.Abs(miss)
	e.mean += distance / e.rows
	e.variation += distance * (target - e.mean)
}

// RMSE is the root of the mean squared error.
func (e *regressionErrors) RMSE() float64 { return math.Sqrt(e.squared / e.rows) }

// MAE is the mean absolute error.
func (e *regressionErrors) MAE() float64 { return e.absolute / e.rows }

// R2 is the share of the targets' variation that the predictions explain. It is not finite if they do not vary.
func (e *regressionErrors) R2() float64 { return 1 - e.squared/e.variation }
