package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

func verifyCommand() *cli.Command {
	return &cli.Command{
		Name:      "verify",
		Usage:     "train the same runs on the CPU and on a device, and compare bits and counts",
		ArgsUsage: "DATA | DIR [DATA...]",
		Description: `With DATA it trains a small grid twice: with no grid flags, both the study's network and train's.
With a sweep's folder it trains stored runs again, on the other trainer; name their data
after it if that has moved. A difference is exit status 3.

   gradsweep verify letter
   gradsweep verify letter --device plain
   gradsweep verify study --all`,
		Flags: slices.Concat(gridFlags(host.VerifyGrid()), dataFlags(), machineFlags("opencl"), []cli.Flag{
			presetFlag("study"), jsonFlag(),
			&cli.BoolFlag{Name: "all", Usage: "train all of a folder's runs again, not a sample", DisableDefaultText: true},
		}),
		Action: verify,
	}
}

func verify(c *cli.Context) error {
	check := verifyData
	if namesFolder(c.Args().First()) {
		check = verifyFolder
	}
	machine, console := machineFrom(c)
	v, err := check(c, machine)
	console.close()
	if err != nil {
		return err
	}
	if err = show(c, v, func(p *page) { writeVerification(p, v) }); err == nil && !v.Equal {
		if c.Bool("json") {
			notice(v.Verdict)
		}
		return errDifferent
	}
	return err
}

// namesFolder lets a bundled name come before a folder of that name, unless the folder holds results.
func namesFolder(argument string) bool {
	if argument == "letter" || slices.ContainsFunc(host.Bundled(), func(b host.Bundle) bool { return b.Name == argument }) {
		argument = filepath.Join(argument, "store")
	}
	info, err := os.Stat(argument)
	return err == nil && info.IsDir()
}

func verifyData(c *cli.Context, machine host.Machine) (*host.Verification, error) {
	if c.Bool("all") {
		return nil, usageError("--all goes with a sweep's folder, and %q is none: name the --out folder of a sweep, or leave --all out", c.Args().First())
	}
	small := host.VerifyGrid()
	grid, err := gridFrom(c, small)
	if err = cmp.Or(takes(1, 1)(c), err); err != nil {
		return nil, err
	}
	// A preset gives the settings, but verify keeps its own short length.
	if !c.IsSet("epochs") {
		grid.Epochs = small.Epochs
	}
	if !c.IsSet("trials") {
		grid.Trials = small.Trials
	}
	data, err := loadOne(c, c.Args().First())
	if err != nil {
		return nil, err
	}
	grids := []host.Grid{grid}
	if !c.IsSet("preset") && !slices.ContainsFunc(host.Parameters(), func(p host.Parameter) bool { return c.IsSet(p.Flag) }) {
		// This is how the default sweep trains and scores.
		modern := host.TrainGrid()
		modern.Epochs, modern.WithinEpochs, modern.Split = 2, true, grid.Split
		grids = append(grids, modern)
	}
	return host.VerifyAll(untilSignal(c.Context), data, grids, machine)
}

func verifyFolder(c *cli.Context, machine host.Machine) (_ *host.Verification, err error) {
	for _, f := range append(gridFlags(host.VerifyGrid()), presetFlag("study")) {
		if name := f.Names()[0]; c.IsSet(name) {
			return nil, usageError("--%s does not go with a folder, whose runs are stored: leave it out, or verify the data instead", name)
		}
	}
	for _, f := range dataFlags() {
		if name := f.Names()[0]; c.IsSet(name) && c.NArg() == 1 {
			return nil, usageError("--%s goes with DATA named after the folder: leave it out to read the data as the sweep did", name)
		}
	}
	options := host.VerifyStoredOptions{Machine: machine, All: c.Bool("all")}
	if c.NArg() > 1 {
		if options.Data, err = loadAll(c, c.Args().Tail()); err != nil {
			return nil, err
		}
	}
	return host.VerifyStored(untilSignal(c.Context), c.Args().First(), options)
}

func writeVerification(p *page, v *host.Verification) {
	for _, r := range v.Runs {
		p.line("%s: %v, trial %d", r.Dataset, r.Setting, r.Trial)
		p.table(sideBySide(r))
		if !r.Equal {
			p.line("  DIFFERENT, %s", r.Difference)
		}
		p.line("")
	}
	for _, name := range v.Unchecked {
		p.line("unchecked, having no second trainer: %s", name)
	}
	for _, fault := range v.Faults {
		p.line("fault in the store: %s", fault)
	}
	for _, g := range v.Gradients {
		p.line("gradient of %v against float64: relative error %.1e, allowed %.0e", g, g.Error, g.Tolerance)
	}
	p.line("%s", v.Verdict)
}

func sideBySide(r host.RunCheck) [][]string {
	const shownDigits = 16
	both := func(label string, of func(host.Outcome) string) []string {
		return []string{"  " + label, of(r.Reference), of(r.Other), ""}
	}
	rows := [][]string{
		{"", r.Reference.Device, r.Other.Device, "closed form"},
		both("digest", func(o host.Outcome) string { return o.Digest[:min(len(o.Digest), shownDigits)] }),
		both("best epoch", func(o host.Outcome) string { return strconv.Itoa(o.BestEpoch) }),
	}
	count := func(c host.Counts, i int) string { return grouped(*c.Fields()[i]) }
	for i, name := range host.CountNames {
		rows = append(rows, []string{"  " + strings.ReplaceAll(name, "_", " "), count(r.Reference.Counts, i), count(r.Other.Counts, i), count(r.ClosedForm, i)})
	}
	return append(rows, both("seconds", func(o host.Outcome) string {
		if o.Packed {
			return fmt.Sprintf("%.3f, for its pack", o.Seconds)
		}
		return fmt.Sprintf("%.3f", o.Seconds)
	}))
}
