package host

import (
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// Batch sizes with names.
const (
	Online    = api.Online    // 1
	FullBatch = api.FullBatch // -1
)

// The algorithms, which docs/algorithms.md describes.
const (
	Backprop  = api.Backprop
	Adam      = api.Adam
	AdamW     = api.AdamW
	Quickprop = api.Quickprop
	Rprop     = api.Rprop
	Cascade   = api.Cascade
	Growing   = api.Growing
)

// The activations of hidden units.
const (
	Sigmoid = api.Sigmoid
	Tanh    = api.Tanh
	ReLU    = api.ReLU
)

// The losses.
const (
	Squared      = api.Squared
	CrossEntropy = api.CrossEntropy
)

// The schedules of the learning rate.
const (
	Constant = api.Constant
	Cosine   = api.Cosine
	Linear   = api.Linear
)

// The values of a grid's Gradient.
const (
	Sum  = api.Sum
	Mean = api.Mean
)

// A grid's ClassWeight is Unweighted or Balanced, and its Metric is Accuracy or Balanced.
const (
	Unweighted = api.Unweighted
	Accuracy   = api.Accuracy
	Balanced   = api.Balanced
)

// The values of a grid's TieBreak. ByLoss is also a Metric.
const (
	FirstEpoch = api.FirstEpoch
	ByLoss     = api.ByLoss
)

// The values of a grid's Scale.
const (
	ScaleStandard     = api.ScaleStandard
	ScaleRange        = api.ScaleRange
	ScaleNone         = api.ScaleNone
	ScaleClipped      = api.ScaleClipped
	ScaleBins         = api.ScaleBins
	ScaleWeightedBins = api.ScaleWeightedBins
)

// The ways in which a run ends.
const (
	StatusDone        = store.Done
	StatusDiverged    = store.Diverged
	StatusInterrupted = store.Interrupted
	// StatusShort is no fault: a search dropped the run before the sweep's epochs.
	StatusShort = study.Short
)
