package host

import (
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// Batch sizes with names.
const (
	Online    = plan.Online    // 1
	FullBatch = plan.FullBatch // -1
)

// The algorithms, which docs/algorithms.md describes.
const (
	Backprop  = mlp.Backprop
	Adam      = mlp.Adam
	AdamW     = mlp.AdamW
	Quickprop = mlp.Quickprop
	Rprop     = mlp.Rprop
	Cascade   = mlp.Cascade
	Growing   = mlp.Growing
)

// The activations of hidden units.
const (
	Sigmoid = mlp.Sigmoid
	Tanh    = mlp.Tanh
	ReLU    = mlp.ReLU
)

// The losses.
const (
	Squared      = mlp.Squared
	CrossEntropy = mlp.CrossEntropy
)

// The schedules of the learning rate.
const (
	Constant = mlp.Constant
	Cosine   = mlp.Cosine
	Linear   = mlp.Linear
)

// The values of a grid's Gradient.
const (
	Sum  = mlp.Sum
	Mean = mlp.Mean
)

// A grid's ClassWeight is Unweighted or Balanced, and its Metric is Accuracy or Balanced.
const (
	Unweighted = mlp.Unweighted
	Accuracy   = mlp.Accuracy
	Balanced   = mlp.Balanced
)

// The values of a grid's Scale.
const (
	ScaleStandard = "standard"
	ScaleRange    = "range"
	ScaleNone     = "none"
)

// The ways in which a run ends.
const (
	StatusDone        = store.Done
	StatusDiverged    = store.Diverged
	StatusInterrupted = store.Interrupted
	// StatusShort is no fault: a search dropped the run before the sweep's epochs.
	StatusShort = study.Short
)
