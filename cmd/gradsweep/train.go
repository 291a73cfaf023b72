package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

func trainCommand() *cli.Command {
	return &cli.Command{
		Name:      "train",
		Usage:     "train one network, and save the weights of its best epoch as a model",
		ArgsUsage: "DATA",
		Before:    takes(1, 1),
		Description: `It takes seconds, and a sweep ends with the train command for the setting that it recommends.
For the best model, with no setting to choose, use fit.

   gradsweep train letter --model letter.safetensors
   gradsweep train mydata.csv --test unseen.csv --hidden 64 --rate 0.01 --model my.safetensors`,
		Flags: slices.Concat(settingFlags(), dataFlags(), machineFlags("auto"), []cli.Flag{
			jsonFlag(), modelFlag(),
			&cli.StringFlag{Name: "init", Category: trainingCategory, Usage: "start from the weights, and widths, in a safetensors `FILE`", TakesFile: true},
		}),
		Action: train,
	}
}

func modelFlag() cli.Flag {
	return &cli.StringFlag{Name: "model", Usage: "save the model as the safetensors `FILE` (required)", TakesFile: true}
}

func train(c *cli.Context) error {
	began := time.Now()
	grid, err := settingFrom(c)
	if err != nil {
		return err
	}
	path := c.String("model")
	if err := checkModelPath(c); err != nil {
		return err
	}
	data, err := loadOne(c, c.Args().First())
	if err != nil {
		return err
	}
	machine, console := machineFrom(c)
	options := host.TrainOptions{Machine: machine, Init: c.String("init")}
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

func checkModelPath(c *cli.Context) error {
	path := c.String("model")
	if err := host.CheckModelPath(path, c.String("out")); err != nil {
		return err
	}
	if strings.EqualFold(filepath.Ext(path), ".onnx") {
		notice(fmt.Sprintf("%s will be a safetensors file, whatever its name: for ONNX, run `gradsweep export MODEL --onnx FILE` on it", path))
	}
	return nil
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
	p.line("%s: %v", run.Dataset, run.Setting)
	if run.HoldoutAccuracy != nil {
		p.line("best epoch %d of %d, with hold-out %s %s", run.BestEpoch, run.Counts.Epochs, host.ScoreName(run.Setting), perCent(*run.HoldoutAccuracy))
		p.line("the hold-out rows chose that epoch, so their score flatters the model")
	} else {
		p.line("epoch %d, the last usable one, since no rows are held out", run.BestEpoch)
	}
	if t.Evaluation.Part == "test" {
		p.line("the test rows chose nothing, so their figures are what to expect on new rows")
	} else {
		p.line("there are no test rows, so these figures are of the %s rows, and flatter the model", t.Evaluation.Part)
	}
	writeEvaluation(p, t.Evaluation)
	p.line("\n%s", fitAdvice)
	p.line("Model: %s", path)
}
