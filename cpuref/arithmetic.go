package cpuref

import (
	"math"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

const (
	sigmoidLimit = 16
	minusLog2E   = -0x1.715476p+0
	// Adding roundingShift leaves a small number's nearest integer in the low bits.
	roundingShift = 0x1.8p+23
	// Subtracting a number's bits from reciprocalSeed gives its reciprocal to about an eighth.
	reciprocalSeed = 0x7EF311C7
	// Subtracting half a number's bits from rootSeed gives the reciprocal of its square root to about a thirtieth.
	rootSeed = 0x5F375A86
	// softmaxLimit keeps the least likely class's share, and its products, far above the subnormals.
	softmaxLimit = 32
)

// exp2Terms approximates 2^f between -1/2 and 1/2, highest power first.
var exp2Terms = [...]float32{0x1.5c08e6p-10, 0x1.3d0c52p-7, 0x1.c6b6e4p-5, 0x1.ebf918p-3, 0x1.62e428p-1, 1}

// expMinus returns e^-z, for z well inside float32's range of exponents.
func expMinus(z float32) float32 {
	whole := fma(z, minusLog2E, roundingShift)
	fraction := fma(z, minusLog2E, roundingShift-whole)
	power := exp2Terms[0]
	for _, term := range exp2Terms[1:] {
		power = fma(power, fraction, term)
	}
	return math.Float32frombits(math.Float32bits(power) + math.Float32bits(whole)<<23)
}

// reciprocal returns 1/d for a positive d, by Newton's method: OpenCL need not round a division correctly.
func reciprocal(d float32) float32 {
	r := math.Float32frombits(reciprocalSeed - math.Float32bits(d))
	for range 3 {
		r = fma(r, fma(-d, r, 1), r)
	}
	return r
}

// squareRoot is Newton's method on the root's reciprocal, which needs no division.
func squareRoot(x float32) float32 {
	r := math.Float32frombits(rootSeed - math.Float32bits(x)>>1)
	for range 3 {
		r *= fma(-(0.5 * x * r), r, 1.5)
	}
	return float32(x * r)
}

func magnitude(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// atLeast, unlike max, gives the limit for NaN.
func atLeast(x, limit float32) float32 {
	if x > limit {
		return x
	}
	return limit
}

// atMost, unlike min, gives the limit for NaN.
func atMost(x, limit float32) float32 {
	if x < limit {
		return x
	}
	return limit
}

func sigmoid(z float32) float32 {
	return reciprocal(1 + expMinus(atMost(atLeast(z, -sigmoidLimit), sigmoidLimit)))
}

// slope is the sigmoid's derivative, given its value.
func slope(a float32) float32 { return fma(-a, a, a) }

func tanh(z float32) float32 { return fma(2, sigmoid(z+z), -1) }

func tanhSlope(a float32) float32 { return fma(-a, a, 1) }

// activate gives a hidden unit's value.
func activate(activation string, sum float32) float32 {
	switch activation {
	case api.ReLU:
		return atLeast(sum, 0)
	case api.Tanh:
		return tanh(sum)
	}
	return sigmoid(sum)
}

// hiddenDelta multiplies a hidden unit's blame by the derivative at its value a.
func hiddenDelta(activation string, blame, a float32) float32 {
	switch activation {
	case api.ReLU:
		if a > 0 {
			return blame
		}
		return 0
	case api.Tanh:
		return blame * tanhSlope(a)
	}
	return blame * slope(a)
}

func target(unit, class int) float32 {
	if unit == class {
		return 1
	}
	return 0
}

// slopeOffset is what a setting adds to its outputs' slope.
func slopeOffset(s *mlp.Setting) float32 {
	if s.Rule() == mlp.QuickpropRule {
		return flatSpotOffset
	}
	return 0
}

// squaredDelta is a sigmoid output's delta under squared error, given its value a.
func squaredDelta(a, target, slopeOffset float32) float32 {
	return (target - a) * (slope(a) + slopeOffset)
}

func softmaxTerm(sum, largestSum float32) float32 {
	return expMinus(atMost(largestSum-sum, softmaxLimit))
}

func softmaxDelta(term, share, target float32) float32 { return fma(-term, share, target) }

// softmax gives the outputs' deltas under cross-entropy.
func softmax(deltas, sums []float32, class int) {
	most, total := sums[largest(sums)], float32(0)
	for unit, sum := range sums {
		deltas[unit] = softmaxTerm(sum, most)
		total += deltas[unit]
	}
	share := reciprocal(total)
	for unit, term := range deltas {
		deltas[unit] = softmaxDelta(term, share, target(unit, class))
	}
}

// largest returns the index of the largest value: the lowest on a tie, and 0 if the first is NaN.
func largest(values []float32) int {
	best := 0
	for i, v := range values {
		if v > values[best] {
			best = i
		}
	}
	return best
}
