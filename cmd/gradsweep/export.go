package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "write a model as an ONNX graph, for use from Python or elsewhere",
		ArgsUsage: "MODEL",
		Before:    takes(1, 1),
		Description: `The graph takes the raw columns by name, and holds the encoding, the scaling and the mix.

   gradsweep export my.safetensors --onnx my.onnx`,
		Flags:  []cli.Flag{&cli.StringFlag{Name: "onnx", Usage: "write the graph to `FILE` (required)", TakesFile: true}},
		Action: export,
	}
}

func export(c *cli.Context) error {
	model, err := host.LoadModel(c.Args().First())
	if err != nil {
		return err
	}
	return model.SaveONNX(c.String("onnx"))
}
