package cpuref

import (
	"math"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

const (
	// rootHalfBits are the bits of the square root of 1/2.
	rootHalfBits = 0x3F3504F3
	ln2          = 0x1.62e43p-1
)

// logarithm returns the natural logarithm of an x of at least 1. It writes x as 2^e m
// with m near 1, and sums the series of 2 atanh((m-1)/(m+1)).
func logarithm(x float32) float32 {
	e := (math.Float32bits(x) - rootHalfBits) >> 23
	m := math.Float32frombits(math.Float32bits(x) - e<<23)
	s := float32((m - 1) * reciprocal(m+1))
	square := float32(s * s)
	series := fma(fma(fma(2.0/7, square, 2.0/5), square, 2.0/3), square, 2)
	return fma(float32(e), ln2, float32(series*s))
}

// rowLoss is one pattern's loss, from its output sums: the function whose gradient the output deltas follow.
func rowLoss(loss string, sums []float32, class int) float32 {
	var total float32
	if loss == api.CrossEntropy {
		most := sums[largest(sums)]
		for _, sum := range sums {
			total += softmaxTerm(sum, most)
		}
		return atMost(most-sums[class]+logarithm(total), mlp.MostLoss)
	}
	for unit, sum := range sums {
		miss := target(unit, class) - sigmoid(sum)
		total += float32(miss * miss)
	}
	return halfOf(total)
}

// halfOf turns a sum of squared errors into a loss.
func halfOf(squares float32) float32 { return atMost(0.5*squares, mlp.MostLoss) }
