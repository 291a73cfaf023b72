package api

import "time"

// SweepOptions are a sweep's choices besides its grid. None changes a run's bits, though a search's targets and budget decide which runs there are.
type SweepOptions struct {
	Machine
	// Out is the folder for the store, the tables and the report. Runs that it
	// holds already are reused or carried on. If it is empty, nothing is written.
	Out string
	// Fresh first removes what Out holds of the grid, so all of it is trained again.
	// To carry on after an interrupt, leave it off.
	Fresh bool
	// SaveEvery is the most training that a kill can lose. 0 means 30 seconds.
	SaveEvery time.Duration
	// Extend trains settings that are still improving for up to this many times their epochs.
	Extend int
	// Target is the hold-out accuracy, from 0 to 1, at which costs are compared. 0 means the safe accuracy,
	// or for a grid with AutoRates the accuracy that its pilot sets.
	// For a Ladder whose Metric is [ByLoss] it is a hold-out loss. A target that a constant guess reaches is refused.
	Target float64
	// Targets are further targets, for a Ladder. Each gets its own answers.
	Targets []float64
	// Budget bounds a Ladder's work. With listed rates the default is no bound.
	Budget Budget
	// Shard is the part of the grid to train. The zero value is all of it.
	Shard Shard
	// Command is shown in the report as what made it.
	Command string
}

// Shard is one of Count parts of a grid, numbered from 0. The parts take about
// the same work, and all the trials of a setting are in one of them.
type Shard struct{ Index, Count int }
