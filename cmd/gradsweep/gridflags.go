package main

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

// The headings under which --help lists flags.
const (
	gridCategory      = "Grid:"
	trainingCategory  = "Training:"
	algorithmCategory = "Options of cascade and growing:"
	dataCategory      = "Reading data:"
	machineCategory   = "Machine:"
)

// gridFlag ties a flag to a field of the grid.
type gridFlag struct {
	name, category, usage string
	list                  bool // it may be given again, to add values
	set                   func(text string) error
	// spell gives the field's value as the flag takes it, or "" for the rule that stands in for one.
	spell func() string
}

func one[T any](name, category string, field *T, s syntax[T], usage string) gridFlag {
	return gridFlag{name, category, usage, false,
		func(text string) (err error) {
			*field, err = s.parse(text)
			return err
		},
		func() string { return s.spell(*field) },
	}
}

func many[T any](name, category string, field *[]T, s syntax[T], usage string) gridFlag {
	f := one(name, category, field, listOf(s), usage)
	f.list = true
	return f
}

// gridFlagsOf ties every flag to g. With a test file, --split has two parts.
func gridFlagsOf(g *host.Grid, testFile bool) []gridFlag {
	splitParts := 3
	if testFile {
		splitParts = 2
	}
	return []gridFlag{
		many("algorithm", gridCategory, &g.Algorithms, word, "`LIST` of backprop, adam, quickprop, rprop, cascade, growing"),
		many("hidden", gridCategory, &g.Hidden, layers, "`LIST` of networks: 32 is one hidden layer, 64x32 two, 0 none"),
		many("batch", gridCategory, &g.Batches, batchSize, "`LIST` of batch sizes: rows, online or full"),
		many("rates", gridCategory, &g.Rates, number, "`LIST` of learning rates"),
		many("activation", gridCategory, &g.Activations, word, "`LIST` of sigmoid, tanh, relu"),
		many("loss", gridCategory, &g.Losses, word, "`LIST` of squared, cross-entropy"),
		many("momentum", gridCategory, &g.Momenta, number, "`LIST` of momenta, from 0 to under 1"),
		many("weight-decay", gridCategory, &g.WeightDecays, number, "`LIST` of L2 penalties"),
		one("trials", gridCategory, &g.Trials, wholeNumber, "`N` splits of the data for each setting"),
		one("epochs", trainingCategory, &g.Epochs, aboveZero(wholeNumber), "train for `N` epochs"),
		one("patience", trainingCategory, &g.Patience, wholeNumber, "stop after `N` epochs with no better hold-out score; 0 is never"),
		one("gradient", trainingCategory, &g.Gradient, word, "take the `sum` of a batch's gradient, or its mean"),
		one("class-weight", trainingCategory, &g.ClassWeight, word, "`none`, or balanced to weigh rare classes up"),
		one("metric", trainingCategory, &g.Metric, word, "score by `accuracy`, or balanced for the mean over classes"),
		one("init-range", trainingCategory, &g.InitRange, aboveZero(number), "initial weights lie within plus or minus `X`"),
		one("split", trainingCategory, &g.Split, splitOf(splitParts), "per cent of rows for `TRAIN,HOLDOUT,TEST`; with --test, 75,25"),
		one("scale", trainingCategory, &g.Scale, word, "scale inputs to `standard` scores, to their range, or none"),
		one("seed", trainingCategory, &g.Seed, seed, "`N` decides the splits, initial weights and order of rows"),
		one("pool", algorithmCategory, &g.Pool, wholeNumber, "cascade trains `N` candidates for each unit"),
		one("max-hidden", algorithmCategory, &g.MaxHidden, wholeNumber, "cascade adds at most `N` units"),
		one("stage-epochs", algorithmCategory, &g.StageEpochs, wholeNumber, "growing spends `N` epochs on each size of training set"),
		one("max-patterns", algorithmCategory, &g.MaxPatterns, wholeNumber, "growing stops at `N` patterns"),
		one("passes", algorithmCategory, &g.Passes, wholeNumber, "growing makes `N` passes for each presentation"),
	}
}

var (
	flagAliases = map[string][]string{"rates": {"rate"}}
	// flagRules are the defaults that no one value gives.
	flagRules = map[string]string{"epochs": "1000 for rates from 0.01, 5000 from 0.001, else 10000", "init-range": "1/sqrt(fan-in)"}
)

// gridFlags declares the grid's flags, with a command's own defaults.
func gridFlags(defaults host.Grid) (flags []cli.Flag) {
	for _, f := range gridFlagsOf(&defaults, false) {
		shown := cmp.Or(f.spell(), flagRules[f.name])
		if f.list {
			flags = append(flags, &cli.StringSliceFlag{Name: f.name, Aliases: flagAliases[f.name], Category: f.category, Usage: f.usage, DefaultText: shown})
		} else {
			flags = append(flags, &cli.StringFlag{Name: f.name, Category: f.category, Usage: f.usage, DefaultText: shown})
		}
	}
	return flags
}

func presetFlag() cli.Flag {
	return &cli.StringFlag{Name: "preset", Category: gridCategory, DefaultText: "study",
		Usage: "start from the `study`'s grid, or from tune, which looks for a good model in minutes"}
}

// gridFrom returns a command's default grid, or its preset, with the flags applied.
func gridFrom(c *cli.Context, grid host.Grid) (host.Grid, error) {
	switch preset := strings.ToLower(c.String("preset")); {
	case !c.IsSet("preset"), preset == "study":
	case preset == "tune":
		grid = host.TuneGrid()
	default:
		return grid, usageError("--preset cannot be %q: give study or tune", preset)
	}
	if c.IsSet("test") {
		grid.Split = [3]float64{75, 25}
	}
	for _, f := range gridFlagsOf(&grid, c.IsSet("test")) {
		if !c.IsSet(f.name) {
			continue
		}
		text := c.String(f.name)
		if values := c.StringSlice(f.name); len(values) > 0 {
			text = strings.Join(values, ",")
		}
		if err := f.set(text); err != nil {
			return grid, usageError("--%s cannot be %q: %v", f.name, text, err)
		}
	}
	return grid, nil
}
