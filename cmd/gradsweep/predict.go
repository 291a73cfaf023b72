package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
	"github.com/gradsweep/gradsweep/internal/atomicfile"
	"github.com/gradsweep/gradsweep/internal/dataset"
)

func predictCommand() *cli.Command {
	settledByModel := func(f cli.Flag) bool { return slices.Contains([]string{"ignore", "nominal", "numeric"}, f.Names()[0]) }
	return &cli.Command{
		Name:      "predict",
		Usage:     "predict a file's rows with a model, and write them as CSV",
		ArgsUsage: "MODEL DATA",
		Description: `Columns are matched by name, or by position if there is no header. If the rows have their
classes or targets, an evaluation goes to standard error.

   gradsweep predict letter.safetensors letter
   gradsweep predict my.safetensors new.csv --keep id --scores --out predictions.csv`,
		Flags: append(slices.DeleteFunc(readFlags(), settledByModel),
			&cli.BoolFlag{Name: "scores", Usage: "add a column of scores for each class", DisableDefaultText: true},
			&cli.StringSliceFlag{Name: "keep", Usage: "copy these `COLUMNS` of the data, such as an ID"},
			&cli.StringFlag{Name: "out", Usage: "write the CSV to `FILE`", DefaultText: "standard output", TakesFile: true},
			&cli.BoolFlag{Name: "json", Usage: "with --out, print the evaluation as JSON", DisableDefaultText: true},
		),
		Action: predict,
	}
}

func predict(c *cli.Context) error {
	if err := needArguments(c, 2, 2); err != nil {
		return err
	}
	toFile := c.IsSet("out") && c.String("out") != "-"
	if c.Bool("json") && !toFile {
		return usageError("--json and the predictions cannot share standard output: add --out FILE")
	}
	model, err := host.LoadModel(c.Args().First())
	if err != nil {
		return err
	}
	announceInstructionSet()
	options := host.PredictOptions{Reading: readOptions(c), Scores: c.Bool("scores"), Keep: c.StringSlice("keep"), Notice: notice, SparseConfusion: true}
	var evaluation *host.Evaluation
	if toFile {
		evaluation, err = predictToFile(c, model, options)
	} else {
		evaluation, err = model.PredictFile(c.Context, c.Args().Get(1), os.Stdout, options)
	}
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(evaluation)
	}
	if evaluation != nil {
		var p page
		writeEvaluation(&p, evaluation)
		_, err = io.WriteString(os.Stderr, p.String())
	}
	return err
}

// predictToFile catches signals, so that an interrupt leaves no temporary file behind.
func predictToFile(c *cli.Context, model *host.Model, options host.PredictOptions) (evaluation *host.Evaluation, err error) {
	path := c.String("out")
	if err := checkDestination("--out", path, c.Args().Slice()...); err != nil {
		return nil, err
	}
	ctx, source := untilSignal(c.Context), c.Args().Get(1)
	if source == "-" {
		options.Reading.Stdin = dataset.Interruptible(ctx, os.Stdin)
	}
	var predicting error // kept apart, so that bad data is not reported as a failed write
	writing := atomicfile.Write(path, func(w io.Writer) error {
		evaluation, predicting = model.PredictFile(ctx, source, w, options)
		predicting = cmp.Or(context.Cause(ctx), predicting)
		return predicting
	})
	if exitStatus(predicting) > 1 {
		return nil, predicting
	}
	return evaluation, writing
}
