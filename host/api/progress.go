package api

import "time"

// Progress says how far the training has come. It starts again from 0 with each round, as under Extend, unless it has a Stage.
type Progress struct {
	// Stage says what a search is doing. Fraction is then a rough share of the whole search, and Left is 0.
	Stage string
	// Fraction is the share of the work that is done, from 0 to 1.
	Fraction       float64
	RunsDone, Runs int
	// Left is an estimate of the time to go, and 0 until there is one.
	Elapsed, Left time.Duration
}
