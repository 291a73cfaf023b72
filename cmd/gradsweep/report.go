package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "rebuild a sweep's tables and report.html from its stored results",
		ArgsUsage: "DIR",
		Before:    takes(1, 1),
		Description: `Trains nothing, and needs no data file.

   gradsweep report study
   gradsweep report study --target 0.9 --json
   gradsweep report study --tidy curves.csv --figures charts`,
		Flags: []cli.Flag{jsonFlag(), targetFlag(),
			&cli.StringFlag{Name: "tidy", Usage: "write every curve to one CSV `FILE`, with a row for each run and epoch", TakesFile: true},
			&cli.StringFlag{Name: "figures", Usage: "write each chart into `DIR`, as an SVG file that stands alone", TakesFile: true},
		},
		Action: func(c *cli.Context) error {
			options, err := reportOptions(c)
			if err != nil {
				return err
			}
			result, err := host.Report(c.Args().First(), options)
			if err == nil && c.IsSet("tidy") {
				err = result.SaveTidy(c.String("tidy"))
			}
			if err == nil && c.IsSet("figures") {
				err = result.WriteFigures(c.String("figures"))
			}
			if err != nil {
				return err
			}
			return show(c, result, func(p *page) { writeResult(p, result) })
		},
	}
}

func reportOptions(c *cli.Context) (host.ReportOptions, error) {
	targets, err := targetsFrom(c)
	return host.ReportOptions{Targets: noneIfZero(targets), Notice: notice}, err
}
