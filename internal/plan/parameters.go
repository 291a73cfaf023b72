package plan

import (
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Grid has the fields of host.Grid, which documents them.
type Grid struct {
	Algorithms   []string
	Hidden       [][]int
	Batches      []int
	Rates        []float64
	Activations  []string
	Losses       []string
	Momenta      []float64
	WeightDecays []float64

	Gradient            string
	ClassWeight, Metric string
	InitRange           float64

	Epochs   int
	Patience int

	Pool, MaxHidden                  int
	StageEpochs, MaxPatterns, Passes int

	Trials int
	Seed   uint64
	Split  [3]float64
	Scale  string

	Schedules []string
	Warmup    int
	Nesterov  bool
	NoShuffle bool
	Curves    string

	AutoRates, LowTarget bool
	Folds                int
}

// The headings under which --help lists the parameters.
const (
	GridHeading      = "Grid:"
	TrainingHeading  = "Training:"
	AlgorithmHeading = "Options of cascade and growing:"
)

type (
	grid    = *Grid
	setting = *mlp.Setting
)

var (
	cascade           = []string{api.Cascade}
	cascadeAndGrowing = []string{api.Cascade, api.Growing}
	// The rate of Rprop is only its first step size.
	withoutSchedule = []string{api.Rprop, api.Cascade, api.Growing}
)

// Parameters defines every parameter. A grid's settings vary in this order, the
// last fastest. The defaults are those of Wilson and Martinez's study.
var Parameters = []*Parameter{
	axis(Parameter{
		Flag: "algorithm", Help: "`LIST` of " + algorithmList(), SingleHelp: "the `ALGORITHM`: " + modelAlgorithmList(),
	}, oneOf(mlp.AlgorithmNames()...), func(g grid) *[]string { return &g.Algorithms }, func(s setting) *string { return &s.Algorithm }, api.Backprop),
	axis(Parameter{
		Flag: "hidden", Help: "`LIST` of networks: 32 is one hidden layer, 64x32 two, 0 none",
		SingleHelp: "the `NETWORK`: 32 is one hidden layer, 64x32 two, 0 none", ignoredBy: cascade,
	}, layers, func(g grid) *[][]int { return &g.Hidden }, func(s setting) *[]int { return &s.Hidden }, []int{32}),
	axis(Parameter{
		Flag: "activation", Help: "`LIST` of sigmoid, tanh, relu", SingleHelp: "`relu`, sigmoid or tanh", ignoredBy: cascade,
	}, oneOf(api.Sigmoid, api.Tanh, api.ReLU), func(g grid) *[]string { return &g.Activations }, func(s setting) *string { return &s.Activation }, api.Sigmoid),
	axis(Parameter{
		Flag: "loss", Help: "`LIST` of squared, cross-entropy", SingleHelp: "`cross-entropy` or squared", ignoredBy: cascade,
	}, oneOf(api.Squared, api.CrossEntropy), func(g grid) *[]string { return &g.Losses }, func(s setting) *string { return &s.Loss }, api.Squared),
	axis(Parameter{
		Flag: "momentum", Help: "`LIST` of momenta, from 0 to under 1", SingleHelp: "backprop's `MOMENTUM`, from 0 to under 1",
		ignoredBy: allBut(api.Backprop),
	}, momentum, func(g grid) *[]float64 { return &g.Momenta }, func(s setting) *float64 { return &s.Momentum }, 0),
	single(Parameter{
		Flag: "nesterov", Help: "use Nesterov's form of momentum", ignoredBy: allBut(api.Backprop),
	}, onOff, func(g grid) *bool { return &g.Nesterov }, func(s setting) *bool { return &s.Nesterov }, false),
	axis(Parameter{
		Flag: "weight-decay", Help: "`LIST` of L2 penalties, or of adamw's decays", SingleHelp: "the L2 `PENALTY`, or adamw's decay",
		ignoredBy: cascadeAndGrowing,
	}, penalty, func(g grid) *[]float64 { return &g.WeightDecays }, func(s setting) *float64 { return &s.WeightDecay }, 0),
	single(Parameter{
		Flag: "gradient", Help: "take the `sum` of a batch's gradient, or its mean", ignoredBy: cascadeAndGrowing,
	}, oneOf(api.Sum, api.Mean), func(g grid) *string { return &g.Gradient }, func(s setting) *string { return &s.Gradient }, api.Sum),
	axis(Parameter{
		Flag: "schedule", Help: "`LIST` of constant, cosine, linear: how the rate falls over --epochs",
		SingleHelp: "`constant`, cosine or linear: how the rate falls over --epochs", ignoredBy: withoutSchedule, mayBeEmpty: true,
	}, oneOf(api.Constant, api.Cosine, api.Linear), func(g grid) *[]string { return &g.Schedules }, func(s setting) *string { return &s.Schedule }, api.Constant),
	single(Parameter{
		Flag: "warmup", Help: "raise the rate in equal steps over the first `EPOCHS`", ignoredBy: withoutSchedule,
	}, wholeNumber(0, MostEpochs), func(g grid) *int { return &g.Warmup }, func(s setting) *int { return &s.Warmup }, 0),
	axis(Parameter{
		Flag: "batch", Help: "`LIST` of batch sizes: rows, online or full", SingleHelp: "the batch size: `ROWS`, online or full",
		ignoredBy: []string{api.Quickprop, api.Rprop, api.Cascade, api.Growing},
	}, batchSize, func(g grid) *[]int { return &g.Batches }, func(s setting) *int { return &s.Batch }, Online, FullBatch),
	orAuto(axis(Parameter{
		Flag: "rates", SingleFlag: "rate", Help: "`LIST` of learning rates, or auto to search for each batch size's best", SingleHelp: "the learning `RATE`", ignoredBy: cascade,
	}, rate, func(g grid) *[]float64 { return &g.Rates }, func(s setting) *float64 { return &s.Rate }, 0.1, 0.01, 0.001, 0.0001)),

	single(Parameter{
		Flag: "trials", Heading: GridHeading, Help: "`N` splits of the data for each setting", SweepOnly: true,
	}, wholeNumber(1, MostOfAKind), func(g grid) *int { return &g.Trials }, nil, 10),
	single(Parameter{
		Flag: "folds", Heading: GridHeading, Help: "in place of random trials, hold out each of `K` folds in turn",
		SingleHelp: "hold out the first of `K` folds", DefaultRule: "none",
	}, zeroIsUnset(wholeNumber(2, mostFolds)), func(g grid) *int { return &g.Folds }, nil, 0),
	single(Parameter{
		Flag: "epochs", Help: "train for `N` epochs", DefaultRule: "1000 for rates from 0.01, 5000 from 0.001, else 10000; with --rates auto at most 1000",
	}, zeroIsUnset(wholeNumber(1, MostEpochs)), func(g grid) *int { return &g.Epochs }, nil, 0),
	single(Parameter{
		Flag: "patience", Help: "stop after `N` epochs with no better hold-out score; 0 is never",
	}, wholeNumber(0, MostEpochs), func(g grid) *int { return &g.Patience }, func(s setting) *int { return &s.Patience }, 0),
	single(Parameter{
		Flag: "class-weight", Help: "`none`, or balanced to weigh rare classes up",
	}, oneOf(api.Unweighted, api.Balanced), func(g grid) *string { return &g.ClassWeight }, func(s setting) *string { return &s.ClassWeight }, api.Unweighted),
	single(Parameter{
		Flag: "metric", Help: "score by `accuracy`, or balanced for the mean over classes; loss picks the best epoch by hold-out loss",
	}, oneOf(api.Accuracy, api.Balanced, api.ByLoss), func(g grid) *string { return &g.Metric }, func(s setting) *string { return &s.Metric }, api.Accuracy),
	single(Parameter{
		Flag: "curves", Help: "record each epoch's `scores`, or all to add the losses and the training accuracy", DefaultRule: mlp.ScoreCurves, SweepOnly: true,
	}, emptyIsUnset(oneOf(mlp.ScoreCurves, mlp.AllCurves)), func(g grid) *string { return &g.Curves }, nil, ""),
	single(Parameter{
		Flag: "init-range", Help: "initial weights lie within plus or minus `X`", DefaultRule: "1/sqrt(fan-in)",
	}, zeroIsUnset(initRange), func(g grid) *float64 { return &g.InitRange }, func(s setting) *float64 { return &s.InitRange }, 0),
	splitParameter(3),
	single(Parameter{
		Flag: "scale", Help: "make inputs `standard` scores, their range, none, clipped scores, quantile bins, or weighted-bins",
	}, oneOf(dataset.Scalings...), func(g grid) *string { return &g.Scale }, nil, "standard"),
	single(Parameter{
		Flag: "seed", Help: "`N` decides the splits, initial weights and order of rows",
	}, seed, func(g grid) *uint64 { return &g.Seed }, nil, 1),
	single(Parameter{
		Flag: "no-shuffle", Help: "keep the file's order of rows, in the split and in every epoch",
	}, onOff, func(g grid) *bool { return &g.NoShuffle }, nil, false),

	single(Parameter{
		Flag: "pool", Help: "cascade trains `N` candidates for each unit", OptionOf: api.Cascade, SweepOnly: true,
	}, wholeNumber(1, MostOfAKind), func(g grid) *int { return &g.Pool }, func(s setting) *int { return &s.Pool }, mlp.DefaultPool),
	single(Parameter{
		Flag: "max-hidden", Help: "cascade adds at most `N` units", OptionOf: api.Cascade, SweepOnly: true,
	}, wholeNumber(0, MostOfAKind), func(g grid) *int { return &g.MaxHidden }, func(s setting) *int { return &s.MaxHidden }, mlp.DefaultMaxHidden),
	single(Parameter{
		Flag: "stage-epochs", Help: "growing spends `N` epochs on each size of training set", OptionOf: api.Growing,
	}, wholeNumber(1, MostOfAKind), func(g grid) *int { return &g.StageEpochs }, func(s setting) *int { return &s.StageEpochs }, 1),
	single(Parameter{
		Flag: "max-patterns", Help: "growing stops at `N` patterns", OptionOf: api.Growing,
	}, wholeNumber(1, MostEpochs), func(g grid) *int { return &g.MaxPatterns }, func(s setting) *int { return &s.MaxPatterns }, 200),
	single(Parameter{
		Flag: "passes", Help: "growing makes `N` passes for each presentation", OptionOf: api.Growing,
	}, wholeNumber(1, MostOfAKind), func(g grid) *int { return &g.Passes }, func(s setting) *int { return &s.Passes }, 2),
}

func splitParameter(parts int) *Parameter {
	return single(Parameter{
		Flag: "split", Help: "per cent of rows for `TRAIN,HOLDOUT,TEST`; with --test, 75,25",
	}, split(parts), func(g grid) *[3]float64 { return &g.Split }, nil, [3]float64{60, 20, 20})
}

// ParametersFor returns the table as a command reads it. Where a file gives the test rows, --split has two parts.
func ParametersFor(testFile bool) []*Parameter {
	table := slices.Clone(Parameters)
	if testFile {
		table[slices.IndexFunc(table, func(p *Parameter) bool { return p.Flag == "split" })] = splitParameter(2)
	}
	return table
}
