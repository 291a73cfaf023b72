package bench

import "github.com/gradsweep/gradsweep/cpuref"

// multiplyAdds does rounds of the widest multiply-adds that the trainer uses, and returns how many.
func multiplyAdds(rounds int) int {
	if !cpuref.Vectorised() {
		return scalarMultiplyAdds(rounds)
	}
	twelveVectorFMAs(rounds)
	return rounds * 12 * 8
}

// twelveVectorFMAs runs twelve independent chains of AVX2 multiply-adds, for one round or more.
func twelveVectorFMAs(rounds int)
