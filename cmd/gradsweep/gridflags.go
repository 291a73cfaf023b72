package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
	"github.com/gradsweep/gradsweep/internal/plan"
)

// The headings under which --help lists flags, besides those of the parameters.
const (
	dataCategory    = "Reading data:"
	machineCategory = "Machine:"
)

// gridFlags declares a flag for each parameter, with a command's own defaults.
func gridFlags(defaults host.Grid) (flags []cli.Flag) {
	for _, p := range plan.Parameters {
		if !p.Axis {
			flags = append(flags, valueFlag(p, p.Flag, p.Help, p.Heading, false, defaults))
			continue
		}
		flags = append(flags, &cli.StringSliceFlag{
			Name: p.Flag, Aliases: otherName(p, p.Flag), Category: p.Heading, Usage: p.Help, DefaultText: p.Spell((*plan.Grid)(&defaults)),
		})
	}
	return flags
}

// settingFlags are the grid's flags, for one value each. Those of sweep alone are
// hidden, not absent, so that train can say what is wrong with a command copied from a sweep.
func settingFlags() (flags []cli.Flag) {
	for _, p := range plan.Parameters {
		heading := strings.Replace(p.Heading, plan.GridHeading, plan.TrainingHeading, 1)
		flags = append(flags, valueFlag(p, p.SingleFlag, p.SingleHelp, heading, p.SweepOnly, host.TrainGrid()))
	}
	return flags
}

func valueFlag(p *plan.Parameter, name, help, heading string, hidden bool, defaults host.Grid) cli.Flag {
	if p.Switch {
		return &cli.BoolFlag{Name: name, Category: heading, Usage: help, Hidden: hidden, DisableDefaultText: true}
	}
	return &cli.StringFlag{
		Name: name, Aliases: otherName(p, name), Category: heading, Usage: help, Hidden: hidden,
		DefaultText: cmp.Or(p.Spell((*plan.Grid)(&defaults)), p.DefaultRule),
	}
}

// otherName lets every command take both --rate and --rates.
func otherName(p *plan.Parameter, name string) []string {
	return slices.DeleteFunc([]string{p.Flag, p.SingleFlag}, func(other string) bool { return other == name })
}

func presetFlag() cli.Flag {
	return &cli.StringFlag{Name: "preset", Category: plan.GridHeading, DefaultText: "study",
		Usage: "start from the `study`'s grid; from scaling, which finds the critical batch size; or from tune, which looks for a good model in minutes"}
}

// gridFrom returns a command's default grid, or its preset, with the flags applied.
func gridFrom(c *cli.Context, grid host.Grid) (host.Grid, error) {
	switch preset := strings.ToLower(c.String("preset")); {
	case !c.IsSet("preset"), preset == "study":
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
	for _, p := range plan.ParametersFor(c.IsSet("test")) {
		if !c.IsSet(p.Flag) {
			continue
		}
		text := c.String(p.Flag)
		if values := c.StringSlice(p.Flag); len(values) > 0 {
			text = strings.Join(values, ",")
		}
		if err := p.Parse((*plan.Grid)(&grid), text); err != nil {
			return grid, usageError("--%s cannot be %q: %v", p.Flag, text, err)
		}
	}
	if c.String("regress") != "" && c.IsSet("loss") && slices.Contains(grid.Losses, host.CrossEntropy) {
		return grid, usageError("cross-entropy is a loss of classes, so it cannot go with --regress: leave --loss out")
	}
	return grid, nil
}
