// Package parameter has the table that defines each parameter of a grid. The flags, the checks, the expansion of a
// grid into settings and the kinds of run all follow from it. It imports nothing that reads data or trains.
package parameter

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

var (
	cascade           = []string{api.Cascade}
	cascadeAndGrowing = []string{api.Cascade, api.Growing}
	// The rate of Rprop is only its first step size.
	withoutSchedule = []string{api.Rprop, api.Cascade, api.Growing}
)

func allBut(algorithm string) []string {
	return slices.DeleteFunc(mlp.AlgorithmNames(), func(name string) bool { return name == algorithm })
}

// table has a row for each parameter. A grid's settings vary in this order, the
// last fastest. The defaults are those of Wilson and Martinez's study.
var table = []*parameter{
	row(alsoSpelt(oneOf(mlp.AlgorithmNames()...), "sgd", api.Backprop), changesKind, api.Parameter{
		Flag: "algorithm", Default: api.Backprop,
		Help: "`LIST` of " + strings.Join(mlp.AlgorithmNames(), ", ") + "; sgd is backprop", SingleHelp: "the `ALGORITHM`: " + english.Or(allBut(api.Cascade)),
	}),
	row(layers, changesKind, api.Parameter{
		Flag: "hidden", Default: "32", IgnoredBy: cascade,
		Help: "`LIST` of networks: 32 is one hidden layer, 64x32 two, 0 none", SingleHelp: "the `NETWORK`: 32 is one hidden layer, 64x32 two, 0 none",
	}),
	row(oneOf(api.Sigmoid, api.Tanh, api.ReLU), changesKind, api.Parameter{
		Flag: "activation", Default: api.Sigmoid, IgnoredBy: cascade, Help: "`LIST` of sigmoid, tanh, relu", SingleHelp: "`relu`, sigmoid or tanh",
	}),
	row(oneOf(api.Squared, api.CrossEntropy), changesKind, api.Parameter{
		Flag: "loss", Default: api.Squared, IgnoredBy: cascade, Help: "`LIST` of squared, cross-entropy", SingleHelp: "`cross-entropy` or squared",
	}),
	row(momentum, changesNumbers, api.Parameter{
		Flag: "momentum", Default: "0", IgnoredBy: allBut(api.Backprop),
		Help: "`LIST` of momenta, from 0 to under 1", SingleHelp: "backprop's `MOMENTUM`, from 0 to under 1",
	}),
	row(onOff, changesNumbers, api.Parameter{Flag: "nesterov", IgnoredBy: allBut(api.Backprop), Help: "use Nesterov's form of momentum"}),
	row(penalty, changesNumbers, api.Parameter{
		Flag: "weight-decay", Default: "0", IgnoredBy: cascadeAndGrowing,
		Help: "`LIST` of L2 penalties, or of adamw's decays", SingleHelp: "the L2 `PENALTY`, or adamw's decay",
	}),
	row(oneOf(api.Sum, api.Mean), changesNumbers, api.Parameter{
		Flag: "gradient", Default: api.Sum, IgnoredBy: cascadeAndGrowing, Help: "take the `sum` of a batch's gradient, or its mean",
	}),
	row(optional(oneOf(api.Constant, api.Cosine, api.Linear)), changesNumbers, api.Parameter{
		Flag: "schedule", Default: api.Constant, IgnoredBy: withoutSchedule,
		Help: "`LIST` of constant, cosine, linear: how the rate falls over --epochs", SingleHelp: "`constant`, cosine or linear: how the rate falls over --epochs",
	}),
	row(wholeNumber(0, MostEpochs), changesNumbers, api.Parameter{
		Flag: "warmup", Default: "0", IgnoredBy: withoutSchedule, Help: "raise the rate in equal steps over the first `EPOCHS`",
	}),
	row(batchSize, changesKind, api.Parameter{
		Flag: batchFlag, Default: "online,full", IgnoredBy: []string{api.Quickprop, api.Rprop, api.Cascade, api.Growing},
		Help: "`LIST` of batch sizes: rows, online or full", SingleHelp: "the batch size: `ROWS`, online or full",
	}),
	row(rate, changesNumbers, api.Parameter{
		Flag: ratesFlag, SingleFlag: "rate", Default: "0.1,0.01,0.001,0.0001", IgnoredBy: cascade,
		Help: "`LIST` of learning rates, or auto to search for each batch size's best", SingleHelp: "the learning `RATE`",
	}),

	row(wholeNumber(1, MostCount), notInSetting, api.Parameter{Flag: "trials", Default: "10", SweepOnly: true, Help: "`N` splits of the data for each setting"}),
	row(optional(wholeNumber(2, mostFolds)), notInSetting, api.Parameter{
		Flag: "folds", DefaultRule: "none", Help: "in place of random trials, hold out each of `K` folds in turn", SingleHelp: "hold out the first of `K` folds",
	}),
	row(optional(wholeNumber(1, MostEpochs)), notInSetting, api.Parameter{
		Flag: "epochs", DefaultRule: "at most 1000 in a search, and 200 with listed rates; in the study, 1000 to 10000 by rate", Help: "train for `N` epochs",
	}),
	row(wholeNumber(0, MostEpochs), changesNumbers, api.Parameter{
		Flag: "patience", Default: "0", Help: "stop after `N` epochs with no better hold-out score; 0 is never",
	}),
	row(oneOf(api.Unweighted, api.Balanced), changesKind, api.Parameter{
		Flag: "class-weight", Default: api.Unweighted, Help: "`none`, or balanced to weigh rare classes up",
	}),
	row(oneOf(api.Accuracy, api.Balanced, api.ByLoss), changesNumbers, api.Parameter{
		Flag: "metric", Default: api.Accuracy, Help: "score by `accuracy`, or balanced for the mean over classes; loss picks the best epoch, and measures targets, by hold-out loss",
	}),
	row(optional(oneOf(api.FirstEpoch, api.ByLoss)), changesNumbers, api.Parameter{
		Flag: "tie-break", Default: api.FirstEpoch, Help: "of epochs with equal hold-out scores, the best is that of least hold-out `loss`, or the first",
	}),
	row(optional(oneOf(mlp.ScoreCurves, mlp.AllCurves)), notInSetting, api.Parameter{
		Flag: "curves", DefaultRule: mlp.ScoreCurves, SweepOnly: true, Help: "record each epoch's `scores`, or all to add the losses and the training accuracy",
	}),
	row(optional(initRange), changesNumbers, api.Parameter{Flag: "init-range", DefaultRule: "1/sqrt(fan-in)", Help: "initial weights lie within plus or minus `X`"}),
	row(split, notInSetting, api.Parameter{Flag: "split", Default: "60,20,20", Help: "per cent of rows for `TRAIN,HOLDOUT,TEST`; with --test, 75,25"}),
	row(oneOf(api.Scalings...), notInSetting, api.Parameter{
		Flag: "scale", Default: api.ScaleStandard, Help: "make inputs `standard` scores, their range, none, clipped scores, quantile bins, or weighted-bins",
	}),
	row(seed, notInSetting, api.Parameter{Flag: "seed", Default: "1", Help: "`N` decides the splits, initial weights and order of rows"}),
	row(onOff, notInSetting, api.Parameter{Flag: "no-shuffle", Help: "keep the file's order of rows, in the split and in every epoch"}),
	row(onOff, notInSetting, api.Parameter{Flag: "split-by-row", Help: "split copies of a row, and neighbours in time, like any other rows, as --preset study does"}),

	row(wholeNumber(1, MostCount), changesKind, api.Parameter{
		Flag: "pool", Default: strconv.Itoa(mlp.DefaultPool), OptionOf: api.Cascade, SweepOnly: true, Help: "cascade trains `N` candidates for each unit",
	}),
	row(wholeNumber(0, MostCount), changesKind, api.Parameter{
		Flag: "max-hidden", Default: strconv.Itoa(mlp.DefaultMaxHidden), OptionOf: api.Cascade, SweepOnly: true, Help: "cascade adds at most `N` units",
	}),
	row(wholeNumber(1, MostCount), changesKind, api.Parameter{
		Flag: "stage-epochs", Default: "1", OptionOf: api.Growing, Help: "growing spends `N` epochs on each size of training set",
	}),
	row(wholeNumber(1, MostEpochs), changesKind, api.Parameter{Flag: "max-patterns", Default: "200", OptionOf: api.Growing, Help: "growing stops at `N` patterns"}),
	row(wholeNumber(1, MostCount), changesKind, api.Parameter{
		Flag: "passes", Default: "2", OptionOf: api.Growing, Help: "growing makes `N` passes for each presentation",
	}),
}
