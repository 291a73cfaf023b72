package dataset

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/source"
	"github.com/gradsweep/gradsweep/internal/table"
)

// NewReader starts reading a source by a valid schema. Columns are matched by name, or by position where
// either side has no names. The class column may be absent; o.Class or o.Regress finds it under
// another name. keep names the columns whose cells come with each row.
func NewReader(ctx context.Context, src *source.Source, s schema.Schema, keep []string, o api.ReadOptions) (*Reader, error) {
	r, err := openReader(ctx, src, s, table.Options{ReadOptions: o})
	if err != nil {
		return nil, err
	}
	r.keep, err = r.table.FindColumns("--keep", keep)
	r.setNumbersAside(r.keep)
	for _, i := range r.keep {
		r.KeptNames = append(r.KeptNames, cmp.Or(r.table.Columns[i].Name, fmt.Sprint("column", i+1)))
	}
	return r, err
}

func openReader(ctx context.Context, src *source.Source, s schema.Schema, options table.Options) (*Reader, error) {
	o := options.ReadOptions
	if o.Regress != "" && !s.Regression() {
		return nil, &api.InputError{Cause: "the model predicts a class, so --regress does not apply", Remedy: "name the class column with --class"}
	}
	for _, c := range s.Columns {
		if !c.IsOutput() {
			options.Expect = append(options.Expect, c.Name)
		}
	}
	t, err := src.Table(ctx, options)
	if err != nil {
		return nil, err
	}
	class, err := t.OutputColumn(o)
	if err != nil {
		return nil, err
	}
	match := matchByPosition
	byName := t.Named && slices.ContainsFunc(options.Expect, func(name string) bool { return name != "" })
	if byName {
		match = matchByName
	}
	cells, err := match(s, t, class)
	if err != nil {
		return nil, err
	}
	for i, cell := range cells {
		if c := s.Columns[i]; cell >= 0 && t.Columns[cell].Kind == table.Nested && c.Role != api.RoleIgnored && !c.Unused {
			return nil, t.NestedColumn(cell)
		}
	}
	ownMarks := slices.DeleteFunc(slices.Clone(o.Missing), func(mark string) bool { return slices.Contains(s.Missing, mark) })
	s.Missing = slices.Concat(s.Missing, ownMarks)
	r := newReader(t, s, cells, options)
	r.ownMarks, r.headerIsGuessed = ownMarks, t.Named && !byName && (t.Format == "csv" || t.Format == "xlsx") && o.Header == ""
	for _, f := range r.inputs {
		if f.Parts != nil { // this file need not be saved as the training file was
			f.DateOrder = cmp.Or(o.Dates, table.DateOrder(t.Head(f.cell)), f.DateOrder)
		}
	}
	if !byName && s.Seen != nil && o.Header != "no" && !options.EarlierRules {
		if err := r.checkPositions(); err != nil {
			return nil, err
		}
	}
	if byName && s.Seen != nil && !options.EarlierRules && !options.AllInputs {
		if err := cmp.Or(r.checkCategories(), r.checkTimeStamps()); err != nil {
			return nil, err
		}
	}
	for i, cell := range cells { // so that --keep and messages can use the names from training
		if cell >= 0 && t.Columns[cell].Name == "" {
			t.Columns[cell].Name = s.Columns[i].Name
		}
	}
	return r, nil
}

// foldName drops what programs change in a column's name: case, width, spaces, dots, hyphens and underscores.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("._-'", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

// matchByName gives each column of the schema its index in the file, or -1. It matches equal
// names first, in order if they repeat, and then names that foldName makes equal.
func matchByName(s schema.Schema, t *table.Table, class int) ([]int, error) {
	cells, taken := slices.Repeat([]int{-1}, len(s.Columns)), make([]bool, len(t.Columns))
	if class >= 0 {
		cells[s.OutputColumn()], taken[class] = class, true
	}
	for round, key := range []func(string) string{strings.Clone, foldName} {
		free := map[string][]int{}
		for i, c := range t.Columns {
			if !taken[i] {
				free[key(c.Name)] = append(free[key(c.Name)], i)
			}
		}
		for i, c := range s.Columns {
			if found := free[key(c.Name)]; cells[i] < 0 && (len(found) == 1 || len(found) > 1 && round == 0) {
				cells[i], taken[found[0]], free[key(c.Name)] = found[0], true, found[1:]
			}
		}
	}
	var absent []string
	for i, c := range s.Columns {
		if c.Role == api.RoleInput && cells[i] < 0 {
			absent = append(absent, c.Name)
		}
	}
	if len(absent) > 0 {
		return nil, &api.InputError{File: t.Name,
			Cause:  fmt.Sprintf("the file lacks %s that training had: %s", english.Count(len(absent), "column"), english.QuoteSome(absent, 8)),
			Remedy: "add what is missing, or give --header no --skip 1 to match the columns by position"}
	}
	return cells, nil
}

// matchByPosition takes the training file's columns in their order: all of them, all but the class, or only the inputs.
func matchByPosition(s schema.Schema, t *table.Table, class int) ([]int, error) {
	var free []int
	for i := range t.Columns {
		if i != class {
			free = append(free, i)
		}
	}
	layouts := [][]string{{api.RoleInput, api.RoleIgnored, api.RoleClass, api.RoleTarget}, {api.RoleInput, api.RoleIgnored}, {api.RoleInput}}
	if class >= 0 {
		layouts = layouts[1:]
	}
	for _, roles := range layouts {
		cells, taken := make([]int, len(s.Columns)), 0
		for i, c := range s.Columns {
			cells[i] = -1
			if slices.Contains(roles, c.Role) {
				if taken < len(free) {
					cells[i] = free[taken]
				}
				taken++
			} else if c.IsOutput() {
				cells[i] = class
			}
		}
		if taken == len(free) {
			return cells, nil
		}
	}
	return nil, &api.InputError{File: t.Name,
		Cause:  fmt.Sprintf("the file has %s, and training had %d with the class", english.Count(len(t.Columns), "column"), len(s.Columns)),
		Remedy: "give the same columns in the same order, with or without the class"}
}
