//go:build !amd64 && !arm64

package simd

// Sets is empty: there are no routines for this architecture.
var Sets []*Set
