package cpuref

import "math"

// emulatedFMA returns a*b + c, rounded once.
//
// Narrowing math.FMA's result would round twice. The float64 product is exact,
// so only the sum errs; rounding that sum to odd leaves the narrowing enough
// to go by.
func emulatedFMA(a, b, c float32) float32 {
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
