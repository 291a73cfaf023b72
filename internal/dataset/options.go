package dataset

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
)

// Options settle what a file leaves open. Each is named after its flag, and its zero value means "infer".
// A column is given by its name, or by its number from 1.
type Options struct {
	Class   string   `json:"class,omitempty"`
	Ignore  []string `json:"ignore,omitempty"`
	Nominal []string `json:"nominal,omitempty"`
	Numeric []string `json:"numeric,omitempty"`
	Missing []string `json:"missing,omitempty"` // further cells that mark a missing value

	Encoding  string `json:"encoding,omitempty"`
	Format    string `json:"format,omitempty"`    // csv, arff, keel, libsvm or fann
	Separator string `json:"separator,omitempty"` // comma, semicolon, tab, space, or one character
	Header    string `json:"header,omitempty"`    // yes or no
	Decimal   string `json:"decimal,omitempty"`   // point or comma
	Skip      int    `json:"skip,omitempty"`      // lines to pass over at the top

	Stdin io.Reader `json:"-"` // the source "-"; os.Stdin if nil
}

func (o Options) table() table.Options {
	return table.Options{Encoding: o.Encoding, Format: o.Format, Separator: o.Separator, Header: o.Header, Decimal: o.Decimal, Skip: o.Skip}
}

// findColumn resolves a flag's value to a column's index. A name comes before a number.
func findColumn(file string, columns []table.Column, flag, value string) (int, error) {
	var exact, loose []int
	var names []string
	for i, c := range columns {
		if c.Name == "" {
			continue
		}
		names = append(names, c.Name)
		if c.Name == value {
			exact = append(exact, i)
		} else if strings.EqualFold(c.Name, strings.TrimSpace(value)) {
			loose = append(loose, i)
		}
	}
	if len(exact) == 0 {
		exact = loose
	}
	if len(exact) == 1 {
		return exact[0], nil
	}
	if len(exact) > 1 {
		return 0, &Error{File: file,
			Cause:  fmt.Sprintf("columns %d and %d are both named %s", exact[0]+1, exact[1]+1, table.Quote(value)),
			Remedy: "give " + flag + " the column's number"}
	}
	if number, err := strconv.Atoi(value); err == nil && 1 <= number && number <= len(columns) {
		return number - 1, nil
	}
	remedy := fmt.Sprintf("give %s a number from 1 to %d", flag, len(columns))
	if len(names) > 0 {
		remedy += ", or one of " + quoteList(names, 12)
	}
	return 0, &Error{File: file, Cause: "there is no column " + table.Quote(value), Remedy: remedy}
}

// quoteList quotes at most so many texts, and counts the rest.
func quoteList(texts []string, most int) string {
	var quoted []string
	for _, text := range texts[:min(len(texts), most)] {
		quoted = append(quoted, table.Quote(text))
	}
	if len(texts) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(texts)-most)
	}
	return strings.Join(quoted, ", ")
}

// plural gives "1 row" or "2 rows".
func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
