//go:build !amd64

package bench

func multiplyAdds(rounds int) int { return scalarMultiplyAdds(rounds) }
