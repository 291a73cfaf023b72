package api

// The algorithms, which docs/algorithms.md describes.
const (
	Backprop  = "backprop"
	Adam      = "adam"
	AdamW     = "adamw"
	Quickprop = "quickprop"
	Rprop     = "rprop"
	Cascade   = "cascade"
	Growing   = "growing"
)

// The activations of hidden units.
const (
	Sigmoid = "sigmoid"
	Tanh    = "tanh"
	ReLU    = "relu"
)

// The losses.
const (
	Squared      = "squared"
	CrossEntropy = "cross-entropy"
	MSE          = "mse" // the loss of a regression: squared error at a linear output
)

// The schedules of the learning rate. A Setting holds Constant as the empty word.
const (
	Constant = "constant"
	Cosine   = "cosine"
	Linear   = "linear"
)

// The values of a grid's Gradient.
const (
	Sum  = "sum"
	Mean = "mean"
)

// A grid's ClassWeight is Unweighted or Balanced, and its Metric is Accuracy, Balanced or ByLoss.
const (
	Unweighted = "none"
	Accuracy   = "accuracy"
	Balanced   = "balanced"
	ByLoss     = "loss" // the best epoch is that of the least hold-out loss
)

// FirstEpoch and ByLoss are the values of a grid's TieBreak. A Setting holds FirstEpoch as the empty word.
const FirstEpoch = "first"

// The values of a grid's Scale, which docs/data.md describes.
const (
	ScaleStandard     = "standard"
	ScaleRange        = "range"
	ScaleNone         = "none"
	ScaleClipped      = "clipped"
	ScaleBins         = "bins"
	ScaleWeightedBins = "weighted-bins"
)

// Scalings lists the values of a grid's Scale.
var Scalings = []string{ScaleStandard, ScaleRange, ScaleNone, ScaleClipped, ScaleBins, ScaleWeightedBins}

// Batch sizes with names.
const (
	Online    = 1
	FullBatch = -1
)
