package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

// readFlags say how to read a file where that cannot be inferred.
func readFlags() []cli.Flag {
	text := func(name, usage string) cli.Flag {
		return &cli.StringFlag{Name: name, Category: dataCategory, Usage: usage}
	}
	list := func(name, usage string) cli.Flag {
		return &cli.StringSliceFlag{Name: name, Category: dataCategory, Usage: usage}
	}
	return []cli.Flag{
		text("class", "the class `COLUMN`, by name or by number from 1"),
		text("regress", "predict the numbers in `COLUMN`, and not a class"),
		list("ignore", "`COLUMNS` to leave out"),
		list("nominal", "`COLUMNS` to take as categories"),
		list("numeric", "`COLUMNS` to take as numbers"),
		&cli.BoolFlag{Name: "all-inputs", Category: dataCategory, Usage: "take no column for an ID or for the name of a subject"},
		list("missing", "further `MARKS` of a missing cell"),
		list("not-missing", "`CELLS` such as NA that are categories, not missing"),
		text("encoding", "the text's `ENCODING`, if not UTF-8 or as a byte-order mark says"),
		text("format", "`csv`, arff, keel, libsvm, fann, parquet or xlsx"),
		text("sheet", "the `SHEET` of a workbook, by name or by number from 1"),
		text("separator", "`comma`, semicolon, tab, space or one character"),
		text("header", "whether the first row names the columns: `yes` or no"),
		text("decimal", "`point` or comma"),
		text("dates", "whether 01/02/2024 is `day-first` or month-first"),
		&cli.IntFlag{Name: "skip", Category: dataCategory, Usage: "pass over `N` lines at the top"},
	}
}

// dataFlags are those of the commands that train.
func dataFlags() []cli.Flag {
	return append(readFlags(),
		&cli.StringFlag{Name: "test", Category: dataCategory, Usage: "take the test rows from `FILE`", TakesFile: true},
		&cli.StringFlag{Name: "group", Category: dataCategory, Usage: "keep rows with one value in `COLUMN` on one side of every split"},
	)
}

func readOptions(c *cli.Context) host.ReadOptions {
	return host.ReadOptions{
		Class: c.String("class"), Ignore: c.StringSlice("ignore"), Nominal: c.StringSlice("nominal"),
		Numeric: c.StringSlice("numeric"), Missing: c.StringSlice("missing"), NotMissing: c.StringSlice("not-missing"),
		Encoding: c.String("encoding"), Format: c.String("format"), Separator: c.String("separator"),
		Header: c.String("header"), Decimal: c.String("decimal"), Dates: c.String("dates"), Skip: c.Int("skip"), Regress: c.String("regress"), Group: c.String("group"),
		Sheet: c.String("sheet"), AllInputs: c.Bool("all-inputs"),
	}
}

// loadOne reads one source, with its test file if there is one.
func loadOne(c *cli.Context, source string) (*host.Data, error) {
	data, err := host.Load(source, readOptions(c))
	if err != nil || !c.IsSet("test") {
		return data, withSuggestedCommand(c, err)
	}
	return data.WithTest(c.String("test"))
}

// loadAll is like loadOne, for sources that may be folders.
func loadAll(c *cli.Context, sources []string) ([]*host.Data, error) {
	all, err := host.LoadAll(sources, readOptions(c))
	if err != nil || !c.IsSet("test") || len(all) == 0 {
		return all, withSuggestedCommand(c, err)
	}
	if len(all) > 1 {
		return nil, usageError("--test goes with one data set, and there are %d: sweep them one at a time", len(all))
	}
	all[0], err = all[0].WithTest(c.String("test"))
	return all, err
}

// withSuggestedCommand ends the refusal of a file with the user's command, extended by the flags that let the file load.
func withSuggestedCommand(c *cli.Context, err error) error {
	fault, ok := errors.AsType[*host.InputError](err)
	if !ok || fault.Flags == nil {
		return err
	}
	return fmt.Errorf("%w\nOne way to load it:\n  %s %s", err, c.App.Metadata[commandLineKey], shellLine(fault.Flags))
}
