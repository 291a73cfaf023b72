package mlp

import "slices"

// State is a run at a scoring point of its Timeline: for most runs, the end of an epoch. Any trainer can take it over.
// The zero State is a run that has not begun.
type State struct {
	Weights []float32
	// Memory holds the update rule's arrays, one after the other, each in the weights' order.
	// A cascade keeps here the phase that it is in.
	Memory []float32
	// HiddenUnits is how many units a cascade has frozen in. It is 0 for a layered network.
	HiddenUnits int
	// BestEpoch is the point, from 1, with the highest hold-out score, or under ByLoss the least hold-out loss;
	// with no hold-out rows, the last. The setting's TieBreak decides among equals. It is never the point at which the run
	// diverged, so it is 0 for a run that diverged at once.
	BestEpoch   int
	BestWeights []float32
	// Holdout and Test are the scores at each point, from the untrained network on. Test is all zeros if no test rows are scored.
	Holdout, Test []int32
	LossCurves
	Ledger Ledger
	// Diverged says that the last epoch left a weight that is not finite.
	Diverged bool
	// Stopped says that the run ended of its own accord: its patience ran out, or its algorithm was done.
	Stopped bool
	// Inexact says that some epoch ran on a device whose bits differ from the CPU's.
	Inexact bool
}

// Epoch is the last scoring point recorded: 0 once the untrained network is scored, and -1 before.
// It is a number of epochs only if the run is not scored within epochs.
func (s *State) Epoch() int { return len(s.Holdout) - 1 }

// Record appends an epoch's scores and counts.
func (s *State) Record(holdout, test int32, counts Counts) {
	s.Holdout = append(s.Holdout, holdout)
	s.Test = append(s.Test, test)
	s.Ledger.Append(counts)
}

// Counts is all the work so far.
func (s *State) Counts() Counts { return s.Ledger.Through(s.Epoch()) }

// CountsToBest is the work up to the best epoch.
func (s *State) CountsToBest() Counts { return s.Ledger.Through(s.BestEpoch) }

// Clone returns a copy that shares no memory with s.
func (s *State) Clone() State {
	c := *s
	c.Weights, c.BestWeights = slices.Clone(s.Weights), slices.Clone(s.BestWeights)
	c.Memory = slices.Clone(s.Memory)
	c.Holdout, c.Test, c.Ledger = slices.Clone(s.Holdout), slices.Clone(s.Test), slices.Clone(s.Ledger)
	c.HoldoutLoss, c.TestLoss = slices.Clone(s.HoldoutLoss), slices.Clone(s.TestLoss)
	c.TrainLoss, c.TrainRight = slices.Clone(s.TrainLoss), slices.Clone(s.TrainRight)
	return c
}
