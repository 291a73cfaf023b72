package main

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

func targetFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "target", DefaultText: "what a pilot sets; in the study, half a point under the best",
		Usage: "compare costs at this `LIST` of hold-out scores: accuracies or R² from 0 to 1, or with --metric loss, losses"}
}

func budgetFlag() cli.Flag {
	return &cli.StringFlag{Name: "budget", Category: trainingCategory, DefaultText: "1x; with listed rates, none",
		Usage: "search for at most so many `OPERATIONS`, such as 5e11, or a multiple of the default, such as 2x"}
}

// aimFrom reads a sweep's targets and its budget. The target low asks the pilot of the study's --rates auto for one that large batches reach.
func aimFrom(c *cli.Context, grid *host.Grid) (targets []float64, budget host.Budget, err error) {
	if grid.LowTarget = grid.AutoRates && slices.Equal(c.StringSlice("target"), []string{"low"}); !grid.LowTarget {
		targets, err = targetsFrom(c)
	}
	if !grid.Ladder { // a ladder refuses 0, as no harder than chance
		targets = noneIfZero(targets)
	}
	if err == nil && c.IsSet("budget") {
		budget, err = parseBudget(c.String("budget"))
	}
	return targets, budget, err
}

func targetsFrom(c *cli.Context) (targets []float64, err error) {
	for _, text := range c.StringSlice("target") {
		target, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil {
			return nil, usageError("--target cannot be %q: give one score or several, such as 0.9 or 0.8,0.9", text)
		}
		targets = append(targets, target)
	}
	return targets, nil
}

// noneIfZero takes a single 0 for no target, as the library does.
func noneIfZero(targets []float64) []float64 {
	if slices.Equal(targets, []float64{0}) {
		return nil
	}
	return targets
}

func parseBudget(text string) (host.Budget, error) {
	digits, multiple := strings.CutSuffix(strings.ToLower(strings.TrimSpace(text)), "x")
	amount, err := strconv.ParseFloat(digits, 64)
	switch {
	case err != nil || !(amount > 0) || math.IsInf(amount, 0):
		return host.Budget{}, usageError("--budget cannot be %q: give operations, such as 5e11, or a multiple of the default, such as 2x. "+
			"It is never a time, so that every machine gives the same result", text)
	case multiple:
		return host.Budget{Times: amount}, nil
	}
	return host.Budget{Operations: amount}, nil
}
