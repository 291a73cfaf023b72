//go:build !amd64

package cpuref

// vectorLearner is nil: there is vector code for amd64 only.
func vectorLearner() learnerMaker { return nil }
