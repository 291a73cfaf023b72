package main

import (
	"math"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

func mergeCommand() *cli.Command {
	return &cli.Command{
		Name:      "merge",
		Usage:     "join the shards of a sweep into what one machine would have produced",
		ArgsUsage: "DIR...",
		Before:    takes(1, math.MaxInt),
		Description: `   gradsweep sweep bundled --shard 0/2 --out part0
   gradsweep sweep bundled --shard 1/2 --out part1
   gradsweep merge part0 part1 --out whole`,
		Flags: []cli.Flag{jsonFlag(), targetFlag(), &cli.StringFlag{Name: "out", Usage: "keep the joined results in `DIR`", TakesFile: true}},
		Action: func(c *cli.Context) error {
			options, err := reportOptions(c)
			if err != nil {
				return err
			}
			result, err := host.Merge(c.Args().Slice(), c.String("out"), options)
			if err != nil {
				return err
			}
			return show(c, result, func(p *page) { writeResult(p, result) })
		},
	}
}
