//go:build !linux

package memlimit

func usage() sizes { return sizes{} }

// Only Linux enforces the limits of ulimit on the memory that Go maps.
func processLimits(sizes) []limit { return nil }
