package main

import (
	"math"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

func costCommand() *cli.Command {
	return &cli.Command{
		Name:      "cost",
		Usage:     "give the operation counts that a sweep will take, without training",
		ArgsUsage: "DATA...",
		Before:    takes(1, math.MaxInt),
		Description: `Takes the data and the grid as sweep does.

   gradsweep cost letter
   gradsweep cost wine --preset study --algorithm backprop,cascade,growing --json`,
		Flags:  slices.Concat(gridFlags(host.ScalingGrid()), dataFlags(), []cli.Flag{presetFlag("scaling"), extendFlag(), targetFlag(), budgetFlag(), jsonFlag()}),
		Action: cost,
	}
}

func cost(c *cli.Context) error {
	grid, err := gridFrom(c, host.ScalingGrid())
	if err != nil {
		return err
	}
	options := host.CostOptions{Extend: c.Int("extend")}
	if options.Targets, options.Budget, err = aimFrom(c, &grid); err != nil {
		return err
	}
	data, err := loadAll(c, c.Args().Slice())
	if err != nil {
		return err
	}
	costs, err := host.Cost(data, grid, options)
	if err != nil {
		return err
	}
	return show(c, costs, func(p *page) {
		rows := [][]string{{"one trial of", "epochs", "presentations", "crossings", "operations"}}
		for i, s := range costs.Settings {
			if i == 0 || s.Dataset != costs.Settings[i-1].Dataset {
				rows = append(rows, []string{s.Dataset + ":", "", "", "", ""})
			}
			rows = append(rows, costRow("  "+s.Setting.String(), s.Counts, s.Bound))
		}
		p.table(append(rows, costRow("all "+grouped(costs.Runs)+" runs", costs.Total, costs.Bound)))
		if grid.Ladder && grid.AutoRates {
			p.line("\n<= marks a bound: the total is the budget, unless all the rates that a search may try take less. It ends once it has its answer.")
		} else if grid.AutoRates {
			p.line("\n<= marks a bound: each search counts every rate that it may try, for all the epochs. It usually takes a tenth of that or less.")
		} else if costs.Bound {
			p.line("\n<= marks a bound: the count depends on the data.")
		}
	})
}

func costRow(label string, c host.Counts, bound bool) []string {
	row := []string{label}
	for _, count := range []int64{c.Epochs, c.Presentations, c.Crossings, c.Operations} {
		if bound {
			row = append(row, "<="+grouped(count))
		} else {
			row = append(row, grouped(count))
		}
	}
	return row
}
