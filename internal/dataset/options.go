package dataset

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
)

// Options say how to read a file where that cannot be inferred. Each is named after its flag, and its zero value means "infer".
// A column is given by its name, or by its number from 1.
type Options struct {
	Class      string   `json:"class,omitempty"`
	Ignore     []string `json:"ignore,omitempty"`
	Nominal    []string `json:"nominal,omitempty"`
	Numeric    []string `json:"numeric,omitempty"`
	Missing    []string `json:"missing,omitempty"`     // further cells that mark a missing value
	NotMissing []string `json:"not_missing,omitempty"` // cells such as NA that are categories

	Encoding  string `json:"encoding,omitempty"`
	Format    string `json:"format,omitempty"`    // csv, arff, keel, libsvm or fann
	Separator string `json:"separator,omitempty"` // comma, semicolon, tab, space, or one character
	Header    string `json:"header,omitempty"`    // yes or no
	Decimal   string `json:"decimal,omitempty"`   // point or comma
	Skip      int    `json:"skip,omitempty"`      // lines to pass over at the top

	Regress string `json:"regress,omitempty"` // the target of a regression, in place of Class
	Group   string `json:"group,omitempty"`   // rows with one value here stay on one side of a split

	Stdin io.Reader `json:"-"` // the source "-"; os.Stdin if nil
}

// output gives the flag that names the column to predict, and its value.
func (o Options) output() (flag, column string, err error) {
	switch {
	case o.Regress == "":
		return "--class", o.Class, nil
	case o.Class != "":
		return "", "", &Error{Cause: "both --class and --regress name the column to predict", Remedy: "give --class for labels, or --regress for numbers"}
	}
	return "--regress", o.Regress, nil
}

func (o Options) table() table.Options {
	return table.Options{Encoding: o.Encoding, Format: o.Format, Separator: o.Separator, Header: o.Header, Decimal: o.Decimal, Skip: o.Skip}
}

// findColumns resolves a flag's list of columns. A command line splits lists at commas, so
// if some value is not a column, neighbouring values are joined again where they spell a column's name.
func findColumns(file string, columns []table.Column, flag string, values []string) (indices []int, err error) {
	for _, value := range values {
		if _, err := findColumn(file, columns, flag, value); err != nil {
			values = rejoinNames(columns, values)
			break
		}
	}
	for _, value := range values {
		i, err := findColumn(file, columns, flag, value)
		if err != nil {
			return nil, err
		}
		indices = append(indices, i)
	}
	return indices, nil
}

// rejoinNames replaces each run of values that are the parts of a column's name by that name, taking the longest.
func rejoinNames(columns []table.Column, values []string) (joined []string) {
	samePart := func(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) }
	for len(values) > 0 {
		name, length := values[0], 1
		for _, c := range columns {
			if parts := strings.Split(c.Name, ","); len(parts) > length && len(parts) <= len(values) && slices.EqualFunc(parts, values[:len(parts)], samePart) {
				name, length = c.Name, len(parts)
			}
		}
		joined, values = append(joined, name), values[length:]
	}
	return joined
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

// quoteList quotes the first texts, up to most, and counts the rest.
func quoteList(texts []string, most int) string {
	quoted := slices.Clone(texts)
	for i := range min(len(texts), most) {
		quoted[i] = table.Quote(texts[i])
	}
	return joinFirst(quoted, most)
}

// joinFirst lists the first texts, up to most, and counts the rest.
func joinFirst(texts []string, most int) string {
	if len(texts) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(texts[:most], ", "), len(texts)-most)
	}
	return strings.Join(texts, ", ")
}
