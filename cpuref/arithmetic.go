package cpuref

import "math"

// fma returns a*b + c, rounded once.
//
// Narrowing math.FMA's result would round twice. The float64 product is exact,
// so only the sum errs; rounding that sum to odd leaves the narrowing enough
// to go by.
func fma(a, b, c float32) float32 {
	product, addend := float64(float64(a)*float64(b)), float64(c)
	sum := product + addend
	addendPart := sum - product
	lost := (product - (sum - addendPart)) + (addend - addendPart)
	bits := math.Float64bits(sum)
	if lost > 0 || lost < 0 { // neither exact nor NaN
		roundedAway := (bits ^ math.Float64bits(lost)) >> 63
		bits = (bits - roundedAway) | 1
	}
	return float32(math.Float64frombits(bits))
}

const (
	sigmoidLimit = 16
	minusLog2E   = -0x1.715476p+0
	// Adding roundingShift leaves a small number's nearest integer in the low bits.
	roundingShift = 0x1.8p+23
	// Subtracting a number's bits from reciprocalSeed gives its reciprocal to about an eighth.
	reciprocalSeed = 0x7EF311C7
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

func sigmoid(z float32) float32 {
	if !(z > -sigmoidLimit) { // NaN too
		z = -sigmoidLimit
	}
	if z > sigmoidLimit {
		z = sigmoidLimit
	}
	return reciprocal(1 + expMinus(z))
}

// slope is the sigmoid's derivative, given its value.
func slope(a float32) float32 { return fma(-a, a, a) }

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
