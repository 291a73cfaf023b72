package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
)

// FindColumns resolves a flag's list of columns. A command line splits lists at commas, so
// if some value is not a column, neighbouring values are joined again where they spell a column's name.
func (t *Table) FindColumns(flag string, values []string) (indices []int, err error) {
	for _, value := range values {
		if _, err := t.FindColumn(flag, value); err != nil {
			values = rejoinNames(t.Columns, values)
			break
		}
	}
	for _, value := range values {
		i, err := t.FindColumn(flag, value)
		if err != nil {
			return nil, err
		}
		indices = append(indices, i)
	}
	return indices, nil
}

// rejoinNames replaces each run of values that are the parts of a column's name by that name, taking the longest.
func rejoinNames(columns []Column, values []string) (joined []string) {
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

// FindColumn resolves a flag's value to a column's index. A name comes before a number.
func (t *Table) FindColumn(flag, value string) (int, error) {
	var exact, loose []int
	var names []string
	for i, c := range t.Columns {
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
		return 0, &api.InputError{File: t.Name,
			Cause:  fmt.Sprintf("columns %d and %d are both named %s", exact[0]+1, exact[1]+1, english.Quote(value)),
			Remedy: "give " + flag + " the column's number"}
	}
	if number, err := strconv.Atoi(value); err == nil && 1 <= number && number <= len(t.Columns) {
		return number - 1, nil
	}
	remedy := fmt.Sprintf("give %s a number from 1 to %d", flag, len(t.Columns))
	if len(names) > 0 {
		remedy += ", or one of " + english.QuoteSome(names, 12)
	}
	return 0, &api.InputError{File: t.Name, Cause: "there is no column " + english.Quote(value), Remedy: remedy}
}

// OutputColumn finds the class or the target: the column that --class or --regress names, or else the format's, or -1.
func (t *Table) OutputColumn(o api.ReadOptions) (int, error) {
	switch {
	case o.Class != "" && o.Regress != "" && o.Class != o.Regress: // a refusal of --class offers to add --regress
		return 0, &api.InputError{Cause: "both --class and --regress name the column to predict", Remedy: "give --class for labels, or --regress for numbers"}
	case o.Class != "":
		return t.FindColumn("--class", o.Class)
	case o.Regress != "":
		return t.FindColumn("--regress", o.Regress)
	}
	return t.Class, nil
}
