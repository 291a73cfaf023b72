package main

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/host"
)

// inventory is what the devices command prints.
type inventory struct {
	Threads int  `json:"threads"`
	Vector  bool `json:"vector"`
	// InstructionSet is the one that the CPU trains with.
	InstructionSet string        `json:"instruction_set"`
	Devices        []host.Device `json:"devices"`
	// Problem says why there is no GPU.
	Problem string `json:"problem,omitempty"`
}

func devicesCommand() *cli.Command {
	return &cli.Command{
		Name:      "devices",
		Usage:     "list the OpenCL devices, or say why there are none and what to install",
		ArgsUsage: "[no argument]",
		Before:    takes(0, 0),
		Description: `Give --device an index from this list to train there.

   gradsweep devices
   gradsweep devices --json`,
		Flags: []cli.Flag{jsonFlag()},
		Action: func(c *cli.Context) error {
			devices, problem := host.Devices()
			found := inventory{Threads: runtime.GOMAXPROCS(0), Vector: cpuref.Vectorised(), InstructionSet: announceInstructionSet(), Devices: devices}
			if problem != nil {
				found.Problem = problem.Error()
			}
			return show(c, found, found.write)
		},
	}
}

// announceInstructionSet names the CPU's instruction set, with a notice if it is not the one that was expected.
func announceInstructionSet() string {
	name, trouble := cpuref.InstructionSet()
	if trouble != "" {
		notice(trouble)
	}
	return name
}

func (found inventory) write(p *page) {
	code := "plain Go"
	if found.Vector {
		code = found.InstructionSet + " vector code"
	}
	rows := [][]string{
		{"--device", "type", "name", "units", "memory", "subnormals", "fma", "driver"},
		{"cpu", "CPU", "this processor, with " + code, strconv.Itoa(found.Threads), "", "", "", ""},
	}
	for _, d := range found.Devices {
		rows = append(rows, []string{
			strconv.Itoa(d.Index), d.Type, d.Name, strconv.Itoa(d.ComputeUnits), fmt.Sprintf("%.1f GB", float64(d.Memory)/1e9),
			yesOrNo(d.Subnormals), yesOrNo(d.FMA), d.Platform + " " + d.Driver,
		})
	}
	p.table(rows)
	if slices.ContainsFunc(found.Devices, func(d host.Device) bool { return !d.Subnormals || !d.FMA }) {
		p.line("\nsubnormals and fma are the driver's claims. A device that lacks one may not give the CPU's bits: `gradsweep verify iris --device N` tells.")
	}
	if found.Problem != "" {
		p.line("\n%s", found.Problem)
	}
}

func yesOrNo(claimed bool) string {
	if claimed {
		return "yes"
	}
	return "no"
}
