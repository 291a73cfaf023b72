//go:build !arm64

package cpuref

// fma returns a*b + c, rounded once.
func fma(a, b, c float32) float32 { return emulatedFMA(a, b, c) }
