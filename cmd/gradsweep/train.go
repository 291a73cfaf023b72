package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

func trainCommand() *cli.Command {
	return &cli.Command{
		Name:      "train",
		Usage:     "train one network, and save the weights of its best epoch as a model",
		ArgsUsage: "DATA",
		Description: `With no other flags it gives a good model of most data in seconds. A sweep ends with the
train command for the setting that it recommends.

   gradsweep train letter --model letter.safetensors
   gradsweep train mydata.csv --test unseen.csv --hidden 64 --rate 0.01 --model my.safetensors`,
		Flags: slices.Concat(settingFlags(), dataFlags(), machineFlags("auto"), []cli.Flag{
			jsonFlag(),
			&cli.StringFlag{Name: "model", Usage: "save the model as the safetensors `FILE` (required)", TakesFile: true},
			&cli.StringFlag{Name: "init", Category: trainingCategory, Usage: "start from the weights, and widths, in a safetensors `FILE`", TakesFile: true},
			&cli.BoolFlag{Name: "no-shuffle", Category: trainingCategory, Usage: "keep the file's order of rows, in the split and in every epoch", DisableDefaultText: true},
		}),
		Action: train,
	}
}

// sweepOnlyFlags change nothing in one layered network.
var sweepOnlyFlags = []string{"trials", "pool", "max-hidden"}

// singleUsages stand in for the usages that speak of lists.
var singleUsages = map[string]string{
	"algorithm":    "`adam`, backprop, quickprop, rprop or growing",
	"hidden":       "the `NETWORK`: 32 is one hidden layer, 64x32 two, 0 none",
	"batch":        "the batch size: `ROWS`, online or full",
	"rates":        "the learning `RATE`",
	"activation":   "`relu`, sigmoid or tanh",
	"loss":         "`cross-entropy` or squared",
	"momentum":     "backprop's `MOMENTUM`, from 0 to under 1",
	"weight-decay": "the L2 `PENALTY`",
}

func singularName(flag string) string {
	if flag == "rates" {
		return "rate"
	}
	return flag
}

// settingFlags are the grid's flags, for one value each. Those of sweep alone are
// hidden, not absent, so that train can say what is wrong with a command copied from a sweep.
func settingFlags() (flags []cli.Flag) {
	defaults := host.TrainGrid()
	for _, f := range gridFlagsOf(&defaults, false) {
		flag := &cli.StringFlag{
			Name: singularName(f.name), Category: strings.Replace(f.category, gridCategory, trainingCategory, 1),
			Usage: cmp.Or(singleUsages[f.name], f.usage), DefaultText: cmp.Or(f.spell(), flagRules[f.name]),
			Hidden: slices.Contains(sweepOnlyFlags, f.name),
		}
		if flag.Name != f.name {
			flag.Aliases = []string{f.name}
		}
		flags = append(flags, flag)
	}
	return flags
}

func train(c *cli.Context) error {
	began := time.Now()
	grid, err := settingFrom(c)
	if err = cmp.Or(needArguments(c, 1, 1), err); err != nil {
		return err
	}
	path := c.String("model")
	if err := checkDestination("--model", path, c.Args().First(), c.String("test")); err != nil {
		return err
	}
	data, err := loadOne(c, c.Args().First())
	if err != nil {
		return err
	}
	machine, console := machineFrom(c)
	options := host.TrainOptions{Machine: machine, Init: c.String("init"), NoShuffle: c.Bool("no-shuffle")}
	training, err := host.Train(untilSignal(c.Context), data, grid, options)
	console.close()
	if err != nil && training != nil {
		return fmt.Errorf("%w\ntraining did not finish, so %s was not written", err, c.String("model"))
	} else if err != nil {
		return err
	}
	if err := training.Model.Save(path); err != nil {
		return err
	}
	training.Seconds.Total = time.Since(began).Seconds()
	return show(c, training, func(p *page) { writeTraining(p, training, c.String("model")) })
}

func settingFrom(c *cli.Context) (host.Grid, error) {
	grid, err := gridFrom(c, host.TrainGrid())
	if c.String("init") != "" && !c.IsSet("hidden") {
		grid.Hidden = nil
	}
	if err == nil && grid.Trials != 1 {
		err = usageError("--trials cannot be %d, since train makes one model: leave it out, and give --seed for another split", grid.Trials)
	}
	return grid, err
}

func writeTraining(p *page, t *host.Training, path string) {
	run := t.Runs[0]
	p.line("%s: %v", run.Dataset, mlp.Setting(run.Setting))
	if run.HoldoutAccuracy != nil {
		p.line("best epoch %d of %d, with hold-out %s %s", run.BestEpoch, run.Counts.Epochs, metricName(run.Metric), perCent(*run.HoldoutAccuracy))
	} else {
		p.line("epoch %d, the last usable one, since no rows are held out", run.BestEpoch)
	}
	if t.Evaluation.Part != "test" {
		p.line("there are no test rows, so these figures are of the %s rows, and flatter the model", t.Evaluation.Part)
	}
	writeEvaluation(p, t.Evaluation)
	p.line("\nModel: %s", path)
}

func metricName(metric string) string {
	if metric == mlp.Balanced {
		return "balanced accuracy"
	}
	return "accuracy"
}
