package main

import (
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
	"github.com/gradsweep/gradsweep/internal/atomicfile"
	"github.com/gradsweep/gradsweep/internal/report"
	"github.com/gradsweep/gradsweep/internal/store"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "rebuild a sweep's tables and report.html from its stored results",
		ArgsUsage: "DIR",
		Description: `Trains nothing, and needs no data file.

   gradsweep report study
   gradsweep report study --target 0.9 --json
   gradsweep report study --tidy curves.csv --figures charts`,
		Flags: []cli.Flag{jsonFlag(), targetFlag(),
			&cli.StringFlag{Name: "tidy", Usage: "write every curve to one CSV `FILE`, with a row for each run and epoch", TakesFile: true},
			&cli.StringFlag{Name: "figures", Usage: "write each chart into `DIR`, as an SVG file that stands alone", TakesFile: true},
		},
		Action: func(c *cli.Context) error {
			if err := needArguments(c, 1, 1); err != nil {
				return err
			}
			result, err := host.Report(c.Args().First(), reportOptions(c))
			if err == nil && c.IsSet("tidy") {
				err = writeTidy(result, c.String("tidy"), c.Args().First())
			}
			if err == nil && c.IsSet("figures") {
				err = writeFigures(result, c.String("figures"))
			}
			if err != nil {
				return err
			}
			return show(c, result, func(p *page) { writeResult(p, result) })
		},
	}
}

func writeTidy(result *host.Result, path, dir string) error {
	if parent := filepath.Dir(path); sameFile(parent, dir) && report.MayWrite(filepath.Base(path)) {
		return usageError("--tidy %s is a name that the report itself uses: name another file", path)
	}
	inputs := store.Files(dir)
	for _, r := range result.Recommendations() {
		inputs = append(inputs, r.Source, r.Test)
	}
	if err := checkDestination("--tidy", path, inputs...); err != nil {
		return err
	}
	return atomicfile.Write(path, result.WriteTidy)
}

func writeFigures(result *host.Result, dir string) error {
	if existing, err := os.Stat(dir); dir == "" || err == nil && !existing.IsDir() {
		return usageError("--figures cannot be %q: name a folder", dir)
	}
	return result.WriteFigures(dir)
}

func reportOptions(c *cli.Context) host.ReportOptions {
	return host.ReportOptions{Target: c.Float64("target"), Notice: notice}
}
