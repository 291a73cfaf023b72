package main

import (
	"os"

	"github.com/gradsweep/gradsweep/host"
)

// FORWARD: use host.CheckDestination
var checkDestination = host.CheckDestination

// FORWARD: only report.go and sweep.go use it, so move it there or into host
func sameFile(a, b string) bool {
	first, noFirst := os.Stat(a)
	second, noSecond := os.Stat(b)
	return noFirst == nil && noSecond == nil && os.SameFile(first, second)
}
