//go:build !amd64 && !arm64

package bench

var vectorLoops []peakLoop
