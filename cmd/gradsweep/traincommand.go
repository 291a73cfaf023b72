package main

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/gradsweep/gradsweep/host"
)

// writeTrainCommands says how to get a model of each recommended setting.
func writeTrainCommands(p *page, recommendations []host.Recommendation) {
	var lines []string
	for _, r := range recommendations {
		switch {
		case r.Grid.Algorithms[0] == host.Cascade:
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

// trainWords spells out every setting, so that the command still does the same if train's defaults change.
func trainWords(r host.Recommendation) []string {
	words := []string{"gradsweep", "train", r.Source}
	add := func(flag, value string) {
		if value != "" {
			words = append(words, "--"+flag, value)
		}
	}
	read := r.Reading
	add("class", read.Class)
	add("regress", read.Regress)
	add("group", read.Group)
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
	if read.Skip > 0 {
		add("skip", strconv.Itoa(read.Skip))
	}
	add("test", r.Test)

	for _, p := range host.Parameters() {
		switch value := host.ParameterText(r.Grid, p.Flag); {
		case p.SweepOnly, p.OptionOf != "" && p.OptionOf != r.Grid.Algorithms[0], p.Switch && value == "false":
		case p.Switch:
			words = append(words, "--"+p.SingleFlag)
		case p.Flag == "split" && r.Test != "":
			add(p.Flag, strings.TrimSuffix(value, ",0"))
		default:
			add(p.SingleFlag, value)
		}
	}
	add("model", modelName(r.Dataset))
	return words
}

// modelName is a file name that any file system takes, and that is easy to type.
func modelName(dataset string) string {
	const longest = 200 // in bytes
	name := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == unicode.ReplacementChar || r == '/' {
			return '_'
		}
		return r
	}, dataset)
	return strings.ToValidUTF8(name[:min(len(name), longest)], "") + ".safetensors"
}
