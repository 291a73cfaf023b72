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
		Description: `Trains nothing, and needs no data file.

   gradsweep report study
   gradsweep report study --target 0.9 --json`,
		Flags: []cli.Flag{jsonFlag(), targetFlag()},
		Action: func(c *cli.Context) error {
			if err := needArguments(c, 1, 1); err != nil {
				return err
			}
			result, err := host.Report(c.Args().First(), reportOptions(c))
			if err != nil {
				return err
			}
			return show(c, result, func(p *page) { writeResult(p, result) })
		},
	}
}

func reportOptions(c *cli.Context) host.ReportOptions {
	return host.ReportOptions{Target: c.Float64("target"), Notice: notice}
}
