package fit

import (
	"math"
	"slices"
)

// mixSteps is the most parts into which a mix is cut.
const mixSteps = 20

// heldOutValues has a value for each row, from a candidate that never trained on the row: the
// probability that it gives to the row's class or, in a regression, its error.
type heldOutValues []float32

// loss scores a mix of so many parts: one part of added, and the others, whose values are summed in sums.
// It uses only correctly rounded operations, so the mix is the same on every machine.
type loss func(sums []float64, added heldOutValues, parts int) float64

func squaredError(sums []float64, added heldOutValues, parts int) (total float64) {
	for row, sum := range sums {
		miss := (sum + float64(added[row])) / float64(parts)
		total += float64(miss * miss) // converted, so that it is never fused
	}
	return total
}

// logLossOrder puts mixes in the same order as their log loss does, and differs from its sum in bits by nearly a constant.
// It multiplies the probabilities, since math.Log differs between processors.
func logLossOrder(sums []float64, added heldOutValues, parts int) float64 {
	// One row, perhaps mislabelled or alone in its class, must not decide the mix.
	const leastProbability = 1e-6
	product, exponent := 1.0, 0
	for row, sum := range sums {
		if product *= max((sum+float64(added[row]))/float64(parts), leastProbability); product < 0x1p-900 {
			product, exponent = product*0x1p900, exponent-900
		}
	}
	fraction, rest := math.Frexp(product)
	return -(float64(exponent+rest) + fraction)
}

// chooseMix gives each candidate its parts of the mix. It adds, again and again, the
// candidate that leaves the least loss (Caruana et al. 2004), and keeps the best mix on the way.
func chooseMix(candidates []heldOutValues, lossOf loss) (best []int) {
	sums, parts, least := make([]float64, len(candidates[0])), make([]int, len(candidates)), math.Inf(1)
	losses := make([]float64, len(candidates))
	for step := 1; step <= mixSteps; step++ {
		for i, c := range candidates {
			losses[i] = lossOf(sums, c, step)
		}
		chosen := slices.Index(losses, slices.Min(losses))
		for row, value := range candidates[chosen] {
			sums[row] += float64(value)
		}
		if parts[chosen]++; losses[chosen] < least {
			least, best = losses[chosen], slices.Clone(parts)
		}
	}
	return best
}

func sharesOf(parts []int) (shares []float64) {
	whole := 0
	for _, n := range parts {
		whole += n
	}
	for _, n := range parts {
		shares = append(shares, float64(n)/float64(whole))
	}
	return shares
}

// lossOfShares scores a whole mix.
func lossOfShares(candidates []heldOutValues, shares []float64, lossOf loss) float64 {
	sums := make([]float64, len(candidates[0]))
	for i, c := range candidates {
		for row, value := range c {
			sums[row] += float64(shares[i] * float64(value)) // converted, so that it is never fused
		}
	}
	return lossOf(sums, make(heldOutValues, len(sums)), 1)
}
