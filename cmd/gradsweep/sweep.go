package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

func sweepCommand() *cli.Command {
	return &cli.Command{
		Name:      "sweep",
		Usage:     "find the learning rate and the batch size to use, or train a grid of settings",
		ArgsUsage: "DATA...",
		Before:    takes(1, math.MaxInt),
		Description: `DATA is a bundled name, a file, a folder of files, or "bundled" for all the embedded sets.
With no flags it searches for both on train's network, and measures the critical batch size. A flag replaces
only its own default, and a listed --batch or --rates replaces that search. Run the same command again to resume.

   gradsweep sweep vowel
   gradsweep sweep letter --algorithm sgd,adam --target 0.8,0.9
   gradsweep sweep mydata.csv --preset tune
   gradsweep sweep wine --preset study --algorithm backprop,quickprop,rprop,cascade,growing
   gradsweep sweep bundled --preset study --out study`,
		Flags: slices.Concat(gridFlags(host.ScalingGrid()), dataFlags(), machineFlags("auto"), []cli.Flag{
			presetFlag("scaling"), jsonFlag(), targetFlag(), extendFlag(), budgetFlag(),
			&cli.StringFlag{Name: "out", Usage: "keep results in `DIR`", DefaultText: "a folder under gradsweep-results", TakesFile: true},
			&cli.BoolFlag{Name: "fresh", Usage: "remove the grid's results from the folder, and train them again", DisableDefaultText: true},
			saveEveryFlag(),
			&cli.StringFlag{Name: "shard", Category: machineCategory, Usage: "train part `I/N` of the grid, I from 0, to merge later"},
		}),
		Action: sweep,
	}
}

func saveEveryFlag() cli.Flag {
	return &cli.DurationFlag{Name: "save-every", Value: 30 * time.Second, Usage: "save unfinished runs at this `INTERVAL`"}
}

func checkSaveEvery(c *cli.Context) error {
	if every := c.Duration("save-every"); every <= 0 {
		return usageError("--save-every cannot be %v: give a time such as 30s", every)
	}
	return nil
}

func extendFlag() cli.Flag {
	return &cli.IntFlag{Name: "extend", Category: trainingCategory, Value: 1, Usage: "train settings that still improve for up to `N` times their epochs; it needs --preset study or tune"}
}

func sweep(c *cli.Context) error {
	began := time.Now()
	grid, err := gridFrom(c, host.ScalingGrid())
	if err != nil {
		return err
	}
	options, err := sweepOptions(c, &grid)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(c.Args().Slice(), func(source string) bool { return sameFile(source, options.Out) }) {
		return usageError("--out %s is also the data, and results there would be taken for more data: choose another folder", options.Out)
	}
	data, err := loadAll(c, c.Args().Slice())
	if err != nil {
		return err
	}
	options.Out = cmp.Or(options.Out, host.DefaultFolder(data, grid, options.Shard))

	machine, console := machineFrom(c)
	options.Machine = machine
	result, err := host.Sweep(untilSignal(c.Context), data, grid, options)
	console.close()
	if result == nil {
		return err
	}
	result.Seconds.Total = time.Since(began).Seconds()
	if err != nil {
		again := "the same command"
		if options.Fresh {
			again += ", without --fresh,"
		}
		err = fmt.Errorf("%w\n%s carries on from what is saved in %s", err, again, options.Out)
		if !c.Bool("json") {
			return err
		}
	}
	return cmp.Or(err, show(c, result, func(p *page) {
		if writeResult(p, result); strings.EqualFold(c.String("preset"), "tune") {
			p.line("%s", fitAdvice)
		}
	}))
}

func sameFile(a, b string) bool {
	first, noFirst := os.Stat(a)
	second, noSecond := os.Stat(b)
	return noFirst == nil && noSecond == nil && os.SameFile(first, second)
}

func sweepOptions(c *cli.Context, grid *host.Grid) (options host.SweepOptions, err error) {
	options = host.SweepOptions{
		Out: c.String("out"), Fresh: c.Bool("fresh"), SaveEvery: c.Duration("save-every"),
		Extend: c.Int("extend"), Command: c.App.Metadata[commandLineKey].(string),
	}
	switch options.Targets, options.Budget, err = aimFrom(c, grid); {
	case err != nil:
	case options.Extend < 1:
		err = usageError("--extend cannot be %d: give a whole number from 1", options.Extend)
	case c.IsSet("shard"):
		options.Shard, err = parseShard(c.String("shard"))
	}
	return options, cmp.Or(err, checkSaveEvery(c))
}

func parseShard(text string) (host.Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, badIndex := strconv.Atoi(index)
	n, badCount := strconv.Atoi(count)
	if badIndex != nil || badCount != nil || n < 1 {
		return host.Shard{}, usageError("--shard cannot be %q: give I/N with I from 0 to N-1, such as 0/4", text)
	}
	return host.Shard{Index: i, Count: n}, nil
}

func writeResult(p *page, result *host.Result) {
	commands, others := map[string]string{}, []string{}
	for _, r := range result.Recommendations() {
		if slices.ContainsFunc(result.Answers, func(a host.Answer) bool { return a.Dataset == r.Dataset }) {
			commands[r.Dataset] = printable(trainLine(r, new(host.TrainGrid())))
		} else if line := trainLine(r, nil); line != "" {
			others = append(others, line)
		}
	}
	_ = result.WriteTextWithCommands(p, commands) // writing to a page cannot fail
	if len(others) > 0 {
		p.line("\nTo save trial 0 of the recommended setting as a model:\n  %s", strings.Join(others, "\n  "))
	}
	if result.Page != "" {
		p.line("\nReport: %s", result.Page)
	}
}
