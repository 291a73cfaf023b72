package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
)

// Options say how to read a file. This package uses only those that describe its format.
type Options struct {
	api.ReadOptions
	// Expect names the columns, class aside, that a model was trained on. A column may have an empty name.
	Expect []string
	// EarlierRules reads a file as it was read for results that an earlier release stored, faults included, so that they can be verified.
	EarlierRules bool
}

// blanks is the separator that stands for runs of white space.
const blanks = ' '

var (
	formats     = []string{"csv", "arff", "keel", "libsvm", "fann", "parquet", "xlsx"}
	separators  = map[string]rune{"comma": ',', "semicolon": ';', "tab": '\t', `\t`: '\t', "space": blanks}
	headerKinds = map[string]rowKind{"yes": isHeader, "no": isData}
	decimals    = map[string]Decimal{"point": Point, ".": Point, "comma": Comma, ",": Comma}
)

// Check refuses an option's unknown value.
func (o Options) Check() error {
	refuse := func(flag, value, choices string) error {
		return &api.InputError{Cause: flag + " cannot be " + english.Quote(value), Remedy: "give " + choices}
	}
	switch {
	case o.Format != "" && !slices.Contains(formats, o.Format):
		return refuse("--format", o.Format, "one of "+strings.Join(formats, ", "))
	case o.Separator != "" && o.separator() == 0:
		return refuse("--separator", o.Separator, "comma, semicolon, tab, space or one ASCII punctuation mark")
	case o.Header != "" && headerKinds[o.Header] == unclear:
		return refuse("--header", o.Header, "yes or no")
	case o.Decimal != "" && decimals[o.Decimal] == Undecided:
		return refuse("--decimal", o.Decimal, "point or comma")
	case o.Dates != "" && o.Dates != DayFirst && o.Dates != MonthFirst:
		return refuse("--dates", o.Dates, DayFirst+" or "+MonthFirst)
	case o.Skip < 0:
		return refuse("--skip", fmt.Sprint(o.Skip), "a number of lines")
	}
	return nil
}

// separator returns the separator that was asked for, or 0.
func (o Options) separator() rune {
	r, size := utf8.DecodeRuneInString(o.Separator)
	if size == len(o.Separator) && r != '"' && r < utf8.RuneSelf && (r == ' ' || r == '\t' || unicode.IsPunct(r) || unicode.IsSymbol(r)) {
		return r
	}
	return separators[o.Separator]
}
