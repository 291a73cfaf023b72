package api

// Grid says what to train: every combination of its lists, on each trial. Start from one of
// host's grids, such as StudyGrid, and change what you need. An algorithm ignores what does not
// apply to it; docs/algorithms.md has the details. A field's tag names its [Parameter].
type Grid struct {
	// Algorithms are [Backprop], [Adam], [AdamW], [Quickprop], [Rprop], [Cascade] and [Growing].
	Algorithms []string `flag:"algorithm"`
	// Hidden lists networks by the widths of their hidden layers. An empty one has none.
	Hidden [][]int `flag:"hidden"`
	// Batches are in rows, [Online] or [FullBatch]. More rows than there are is the full batch.
	// A Ladder with none searches 1, 4, 16 and so on, until it is well past the critical size.
	Batches []int     `flag:"batch"`
	Rates   []float64 `flag:"rates"`
	// AutoRates searches for the best rate of each batch size, in place of Rates. Epochs is then
	// the most that a run may train, and 0 means 1,000. docs/study.md describes the search.
	AutoRates bool
	// Ladder measures each family's batch sizes by their updates to a target, within a budget, and gives an [Answer].
	// With listed Rates, an Epochs of 0 means 200. With AutoRates, Patience plays no part.
	Ladder bool
	// LowTarget has the pilot of a search that is no Ladder, if there is no target, set one that large batches can reach too.
	LowTarget bool
	// WithinEpochs sets the field of that name in every [Setting], so that a search can measure in updates.
	WithinEpochs bool
	// Activations, of the hidden units, are "sigmoid", "tanh" and "relu".
	Activations []string `flag:"activation"`
	// Losses are "squared", with sigmoid outputs, and "cross-entropy", with softmax.
	Losses  []string  `flag:"loss"`
	Momenta []float64 `flag:"momentum"`
	// Nesterov uses Nesterov's form of momentum.
	Nesterov     bool      `flag:"nesterov"`
	WeightDecays []float64 `flag:"weight-decay"`
	// Schedules are [Constant], [Cosine] and [Linear]: how the rate falls over the Epochs. None means Constant.
	Schedules []string `flag:"schedule"`
	// Warmup is the number of epochs over which the rate first rises, in equal steps.
	Warmup int `flag:"warmup"`

	// Gradient is "sum", or "mean" to divide by the batch's rows.
	Gradient string `flag:"gradient"`
	// ClassWeight is "none" or "balanced".
	ClassWeight string `flag:"class-weight"`
	// Metric is "accuracy", "balanced" or "loss". With "loss" the best epoch and the patience go by hold-out loss, and all else by accuracy.
	Metric string `flag:"metric"`
	// TieBreak chooses among epochs of equal hold-out score: [ByLoss] takes that of least hold-out loss, and [FirstEpoch], or none, the first.
	TieBreak string `flag:"tie-break"`
	// InitRange bounds the initial weights. 0 means 1/sqrt(fan-in).
	InitRange float64 `flag:"init-range"`
	// Epochs is the length of every run. 0 means 1,000 for rates from 0.01 up, 5,000 from 0.001 up, and otherwise 10,000.
	Epochs int `flag:"epochs"`
	// Patience ends a run after so many epochs with no better hold-out score. 0 is never.
	Patience int `flag:"patience"`
	// Curves is "all" to record, for every epoch, the three losses and the training accuracy.
	// Empty or "scores", it records the hold-out and test accuracy. It changes no run's bits.
	Curves string `flag:"curves"`

	// Pool is the number of cascade-correlation's candidates, and MaxHidden the most units that it adds.
	Pool      int `flag:"pool"`
	MaxHidden int `flag:"max-hidden"`
	// The growing training set spends StageEpochs on each size up to MaxPatterns, with Passes for each pattern.
	StageEpochs int `flag:"stage-epochs"`
	MaxPatterns int `flag:"max-patterns"`
	Passes      int `flag:"passes"`

	// Trials is the number of splits, each with its own initial weights and order of rows.
	Trials int `flag:"trials"`
	// Folds, unless it is 0, takes the place of Trials: the test rows are set
	// aside once, and trial k holds out the k-th of so many folds of the rest.
	Folds int    `flag:"folds"`
	Seed  uint64 `flag:"seed"`
	// Split gives the per cent of rows for training, hold-out and test.
	Split [3]float64 `flag:"split"`
	// Scale is one of the [Scalings].
	Scale string `flag:"scale"`
	// NoShuffle keeps the rows in their order: the parts of the split are
	// consecutive stretches, and every epoch presents the training rows alike.
	NoShuffle bool `flag:"no-shuffle"`
	// SplitByRow splits the rows one by one, as the study did. Otherwise copies of a row stay in
	// one part, and rows that are alike from one date to the next are split into stretches of time.
	SplitByRow bool `flag:"split-by-row"`
}

// Parameter describes a field of a [Grid], for a program that reads grids from text, as the command does.
type Parameter struct {
	// Flag and Help are for a grid, and SingleFlag and SingleHelp for one setting. Backquotes in a help mark the name of the value.
	Flag, Help, SingleFlag, SingleHelp string
	// Default is the text of the study's value. If there is no one value it is empty, and DefaultRule says what happens.
	Default, DefaultRule string
	// List says that a grid has several values of it, and Switch that it is true or false.
	List, Switch bool
	// SweepOnly says that it changes nothing in a single layered network.
	SweepOnly bool
	// OptionOf names the one algorithm to which it belongs, if there is one.
	OptionOf string
	// IgnoredBy lists the algorithms that have no use for it. A user who sets it for them is told so.
	IgnoredBy []string
}
