package main

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/gradsweep/gradsweep/host"
)

// trainLine says how to get a model of a recommended setting. It is empty for data from memory.
func trainLine(r host.Recommendation, defaults *host.Grid) string {
	switch {
	case r.Grid.Algorithms[0] == host.Cascade:
		return "# " + strconv.Quote(r.Dataset) + ": train cannot save a cascade; sweep the other algorithms for a model"
	case r.Source == "-" || r.Test == "-":
		return shellLine(trainWords(r, defaults)) + "  # with the same standard input"
	case r.Source != "":
		return shellLine(trainWords(r, defaults))
	}
	return ""
}

// trainWords leaves out what is as in defaults, but for the batch and the rate. With none it spells out every setting.
func trainWords(r host.Recommendation, defaults *host.Grid) []string {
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
	add("sheet", read.Sheet)
	add("separator", strings.ReplaceAll(read.Separator, "\t", "tab"))
	add("header", read.Header)
	add("decimal", read.Decimal)
	add("dates", read.Dates)
	if read.Skip > 0 {
		add("skip", strconv.Itoa(read.Skip))
	}
	if read.AllInputs {
		words = append(words, "--all-inputs")
	}
	add("test", r.Test)

	for _, p := range host.Parameters() {
		switch value := host.ParameterText(r.Grid, p.Flag); {
		case p.SweepOnly, p.OptionOf != "" && p.OptionOf != r.Grid.Algorithms[0], p.Switch && value == "false":
		case defaults != nil && p.Flag != "batch" && p.Flag != "rates" && value == host.ParameterText(*defaults, p.Flag):
		case defaults != nil && read.Regress != "" && (p.Flag == "loss" || p.Flag == "metric"): // a regression has only one of each
		case defaults != nil && p.Flag == "activation" && host.ParameterText(r.Grid, "hidden") == "0":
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
