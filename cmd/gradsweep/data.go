package main

import (
	"fmt"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

func dataCommand() *cli.Command {
	return &cli.Command{
		Name:      "data",
		Usage:     "list the bundled data sets, or show how a file is read",
		ArgsUsage: "[DATA]",
		Before:    takes(0, 1),
		Description: `   gradsweep data
   gradsweep data letter --json
   gradsweep data mydata.csv --class diagnosis --ignore id`,
		Flags: append(dataFlags(), jsonFlag()),
		Action: func(c *cli.Context) error {
			if c.NArg() == 0 {
				return show(c, map[string]any{"datasets": host.Bundled()}, writeBundled)
			}
			data, err := loadOne(c, c.Args().First())
			if err != nil {
				return err
			}
			d := data.Describe()
			return show(c, d, func(p *page) { writeDescription(p, d) })
		},
	}
}

func writeBundled(p *page) {
	rows := [][]string{{"name", "rows", "attributes", "classes", "credit"}}
	for _, b := range host.Bundled() {
		rows = append(rows, []string{b.Name, grouped(b.Rows), grouped(b.Attributes), grouped(b.Classes), b.Credit})
	}
	p.table(rows)
}

func writeDescription(p *page, d host.Description) {
	p.line("%s", d.Line())
	p.line("Read as %s. Attributes: %d, encoded as inputs: %d. Missing cells: %d.", d.Format, d.Attributes, d.Inputs, d.Missing)
	p.line("")
	rows := [][]string{{"column", "name", "type", "missing", "role"}}
	for _, c := range d.Columns {
		kind, role := c.Type, c.Role
		if len(c.Categories) > 0 {
			kind += fmt.Sprintf(" (%d)", len(c.Categories))
		}
		if c.Reason != "" {
			role += ": " + c.Reason
		}
		rows = append(rows, []string{strconv.Itoa(c.Number), c.Name, kind, grouped(c.Missing), role})
	}
	p.table(rows)
	if d.Classes == 0 {
		return
	}
	p.line("")
	rows = [][]string{{"class", "rows"}}
	for _, c := range d.ClassCounts {
		rows = append(rows, []string{c.Class, grouped(c.Rows)})
	}
	p.table(rows)
}
