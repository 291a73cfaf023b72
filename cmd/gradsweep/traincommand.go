package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/host"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// writeTrainCommands says how to get a model of each recommended setting.
func writeTrainCommands(p *page, recommendations []host.Recommendation) {
	var lines []string
	for _, r := range recommendations {
		switch {
		case r.Grid.Algorithms[0] == mlp.Cascade:
			lines = append(lines, "# "+strconv.Quote(r.Dataset)+": train cannot save a cascade; sweep the other algorithms for a model")
		case r.Source == "-" || r.Test == "-":
			lines = append(lines, shellLine(trainWords(r))+"  # with the same standard input")
		case r.Source != "":
			lines = append(lines, shellLine(trainWords(r)))
		}
	}
	if len(lines) > 0 {
		p.line("\nTo save trial 0 of the recommended setting as a model:\n  %s", strings.Join(lines, "\n  "))
	}
}

// trainWords spells out every setting, so that the command outlives a change of train's defaults.
func trainWords(r host.Recommendation) []string {
	words := []string{"gradsweep", "train", r.Source}
	add := func(flag, value string) {
		if value != "" {
			words = append(words, "--"+flag, value)
		}
	}
	read := r.Reading
	add("class", read.Class)
	add("ignore", strings.Join(read.Ignore, ","))
	add("nominal", strings.Join(read.Nominal, ","))
	add("numeric", strings.Join(read.Numeric, ","))
	add("missing", strings.Join(read.Missing, ","))
	add("not-missing", strings.Join(read.NotMissing, ","))
	add("encoding", read.Encoding)
	add("format", read.Format)
	add("separator", strings.ReplaceAll(read.Separator, "\t", "tab"))
	add("header", read.Header)
	add("decimal", read.Decimal)
	add("skip", aboveZero(wholeNumber).spell(read.Skip))
	add("test", r.Test)

	grid := r.Grid
	for _, f := range gridFlagsOf(&grid, r.Test != "") {
		if !slices.Contains(sweepOnlyFlags, f.name) && (f.category != algorithmCategory || r.Grid.Algorithms[0] == mlp.Growing) {
			add(singularName(f.name), f.spell())
		}
	}
	add("model", r.Dataset+".safetensors")
	return words
}
