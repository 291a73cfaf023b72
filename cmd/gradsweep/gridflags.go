package main

import (
	"cmp"
	"slices"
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

// gridFlags declares a flag for each parameter, with a command's own defaults.
func gridFlags(defaults host.Grid) (flags []cli.Flag) {
	for _, p := range host.Parameters() {
		switch {
		case p.List:
			flags = append(flags, &cli.StringSliceFlag{
				Name: p.Flag, Aliases: otherName(p, p.Flag), Category: gridCategory, Usage: p.Help, DefaultText: host.ParameterText(defaults, p.Flag),
			})
		case p.Flag == "trials" || p.Flag == "folds":
			flags = append(flags, valueFlag(p, p.Flag, p.Help, gridCategory, false, defaults))
		default:
			flags = append(flags, valueFlag(p, p.Flag, p.Help, trainingCategory, false, defaults))
		}
	}
	return flags
}

// settingFlags are the grid's flags, for one value each. Those of sweep alone are
// hidden, not absent, so that train can say what is wrong with a command copied from a sweep.
func settingFlags() (flags []cli.Flag) {
	for _, p := range host.Parameters() {
		flags = append(flags, valueFlag(p, p.SingleFlag, p.SingleHelp, trainingCategory, p.SweepOnly, host.TrainGrid()))
	}
	return flags
}

func valueFlag(p host.Parameter, name, help, category string, hidden bool, defaults host.Grid) cli.Flag {
	if p.OptionOf != "" {
		category = algorithmCategory
	}
	if p.Switch {
		return &cli.BoolFlag{Name: name, Category: category, Usage: help, Hidden: hidden, DisableDefaultText: true}
	}
	return &cli.StringFlag{
		Name: name, Aliases: otherName(p, name), Category: category, Usage: help, Hidden: hidden,
		DefaultText: cmp.Or(host.ParameterText(defaults, p.Flag), p.DefaultRule),
	}
}

// otherName lets every command take both --rate and --rates.
func otherName(p host.Parameter, name string) []string {
	return slices.DeleteFunc([]string{p.Flag, p.SingleFlag}, func(other string) bool { return other == name })
}

func presetFlag(usual string) cli.Flag {
	return &cli.StringFlag{Name: "preset", Category: gridCategory, DefaultText: usual,
		Usage: "start from `scaling`, which finds the rate and the batch size; from study, Wilson and Martinez's protocol; or from tune, which looks for a good model in minutes"}
}

// gridFrom returns a command's default grid, or its preset, with the flags applied.
func gridFrom(c *cli.Context, grid host.Grid) (host.Grid, error) {
	switch preset := strings.ToLower(c.String("preset")); {
	case !c.IsSet("preset"), preset == "study" && !grid.Ladder: // verify has a small study of its own
	case preset == "study":
		grid = host.StudyGrid()
	case preset == "tune":
		grid = host.TuneGrid()
	case preset == "scaling":
		grid = host.ScalingGrid()
	default:
		return grid, usageError("--preset cannot be %q: give study, scaling or tune", preset)
	}
	if c.IsSet("folds") && c.IsSet("trials") {
		return grid, usageError("--folds makes a trial of each fold, so it cannot go with --trials: leave one out")
	}
	if c.IsSet("test") {
		grid.Split = [3]float64{75, 25}
	}
	for _, p := range host.Parameters() {
		if !c.IsSet(p.Flag) {
			continue
		}
		text := c.String(p.Flag)
		if values := c.StringSlice(p.Flag); len(values) > 0 {
			text = strings.Join(values, ",")
		}
		if p.Flag == "split" && c.IsSet("test") { // the file has the test rows
			if host.SetParameter(&grid, p.Flag, text+",0") != nil {
				return grid, usageError("--split cannot be %q: with --test, give the per cent for training and hold-out, such as 75,25", text)
			}
		} else if err := host.SetParameter(&grid, p.Flag, text); err != nil {
			return grid, err
		}
	}
	if c.String("regress") != "" && c.IsSet("loss") && slices.Contains(grid.Losses, host.CrossEntropy) {
		return grid, usageError("cross-entropy is a loss of classes, so it cannot go with --regress: leave --loss out")
	}
	return grid, nil
}
