package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print one JSON document, and nothing else, on standard output", DisableDefaultText: true}
}

// show prints a command's result: as JSON if that was asked for, and otherwise as text.
func show(c *cli.Context, result any, text func(*page)) error {
	if c.Bool("json") {
		return host.WriteJSON(os.Stdout, result)
	}
	var p page
	text(&p)
	_, err := io.WriteString(os.Stdout, p.String())
	return err
}

// page collects text, so that a failure to write it shows in one place.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) {
	p.WriteString(printable(fmt.Sprintf(format, args...)) + "\n")
}

// table lays rows out in columns.
func (p *page) table(rows [][]string) {
	var laid strings.Builder
	columns := tabwriter.NewWriter(&laid, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(columns, strings.ReplaceAll(printable(cell), "\n", " "), "\t")
		}
		fmt.Fprintln(columns)
	}
	columns.Flush()
	for line := range strings.Lines(laid.String()) {
		p.line("%s", strings.TrimRight(line, " \n"))
	}
}

// printable makes a user's text safe to print: the terminal finds no control characters in it.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// grouped writes a count with commas between its thousands.
func grouped[T int | int64](n T) string {
	digits := strconv.FormatInt(int64(n), 10)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
