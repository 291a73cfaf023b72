package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

func predictCommand() *cli.Command {
	settledByModel := func(f cli.Flag) bool { return slices.Contains([]string{"ignore", "nominal", "numeric"}, f.Names()[0]) }
	return &cli.Command{
		Name:      "predict",
		Usage:     "predict a file's rows with a model, and write them as CSV",
		ArgsUsage: "MODEL DATA",
		Before:    takes(2, 2),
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
	toFile := c.IsSet("out") && c.String("out") != "-"
	if c.Bool("json") && !toFile {
		return usageError("--json and the predictions cannot share standard output: add --out FILE")
	}
	if ending := strings.ToLower(filepath.Ext(c.String("out"))); ending == ".parquet" || ending == ".xlsx" {
		return usageError("predictions are written as CSV: give --out a name that does not end in %s", ending)
	}
	model, err := host.LoadModel(c.Args().First())
	if err != nil {
		return err
	}
	announceInstructionSet()
	options := host.PredictOptions{Reading: readOptions(c), Scores: c.Bool("scores"), Keep: c.StringSlice("keep"), Notice: notice}
	var evaluation *host.Evaluation
	if toFile {
		// Signals are caught, so that an interrupt leaves no temporary file behind.
		evaluation, err = model.SavePredictions(untilSignal(c.Context), c.Args().Get(1), c.String("out"), options)
	} else {
		evaluation, err = model.PredictFile(c.Context, c.Args().Get(1), os.Stdout, options)
	}
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return host.WriteJSON(os.Stdout, evaluation)
	}
	if evaluation != nil {
		var p page
		writeEvaluation(&p, evaluation)
		_, err = io.WriteString(os.Stderr, p.String())
	}
	return err
}
