package dataset

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
	"github.com/gradsweep/gradsweep/internal/english"
)

// Open starts reading a source by a schema. Columns are matched by name, or by position where
// either side has no names. The class column may be absent; o.Class or o.Regress finds it under
// another name. keep names the columns whose cells come with each row.
func Open(source string, schema Schema, keep []string, o Options) (*Reader, error) {
	return OpenContext(context.Background(), source, schema, keep, o)
}

// OpenContext is like Open, but reading stops with the context's cause once it ends.
func OpenContext(ctx context.Context, source string, schema Schema, keep []string, o Options) (*Reader, error) {
	if err := schema.Validate(); err != nil {
		return nil, err
	}
	src, err := openSource(source, o.Stdin)
	if err != nil {
		return nil, err
	}
	r, err := openReader(ctx, src, schema, keep, o)
	if err != nil {
		src.close()
	}
	return r, err
}

func openReader(ctx context.Context, src *source, schema Schema, keep []string, o Options) (*Reader, error) {
	options := o.table()
	for _, c := range schema.Columns {
		if !c.isOutput() {
			options.Expect = append(options.Expect, c.Name)
		}
	}
	t, err := table.Open(ctx, src.label, src.content, options)
	if err != nil {
		return nil, err
	}
	class := t.Class
	flag, column, err := o.output()
	if o.Regress != "" && !schema.Regression() {
		return nil, &Error{Cause: "the model predicts a class, so --regress does not apply", Remedy: "name the class column with --class"}
	} else if column != "" {
		class, err = findColumn(src.label, t.Columns, flag, column)
	}
	if err != nil {
		return nil, err
	}
	match := matchByPosition
	byName := t.Named && slices.ContainsFunc(options.Expect, func(name string) bool { return name != "" })
	if byName {
		match = matchByName
	}
	cells, fault := match(schema, t.Columns, class)
	if fault != nil {
		fault.File = src.label
		return nil, fault
	}
	ownMarks := slices.DeleteFunc(slices.Clone(o.Missing), func(mark string) bool { return slices.Contains(schema.Missing, mark) })
	schema.Missing = slices.Concat(schema.Missing, ownMarks)
	r := newReader(src, t, schema, cells, o.NotMissing)
	r.ownMarks, r.headerIsGuessed = ownMarks, t.Named && !byName && t.Format == "csv" && o.Header == ""
	columns := slices.Clone(t.Columns)
	for i, cell := range cells {
		if cell >= 0 && columns[cell].Name == "" {
			columns[cell].Name = schema.Columns[i].Name
		}
	}
	if r.keep, err = findColumns(src.label, columns, "--keep", keep); err != nil {
		return nil, err
	}
	for _, i := range r.keep {
		if columns[i].Name == "" {
			columns[i].Name = fmt.Sprint("column", i+1)
		}
		r.KeptNames = append(r.KeptNames, columns[i].Name)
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
func matchByName(schema Schema, columns []table.Column, class int) ([]int, *Error) {
	cells, taken := slices.Repeat([]int{-1}, len(schema.Columns)), make([]bool, len(columns))
	if class >= 0 {
		cells[schema.class()], taken[class] = class, true
	}
	for round, key := range []func(string) string{strings.Clone, foldName} {
		free := map[string][]int{}
		for i, c := range columns {
			if !taken[i] {
				free[key(c.Name)] = append(free[key(c.Name)], i)
			}
		}
		for i, c := range schema.Columns {
			if found := free[key(c.Name)]; cells[i] < 0 && (len(found) == 1 || len(found) > 1 && round == 0) {
				cells[i], taken[found[0]], free[key(c.Name)] = found[0], true, found[1:]
			}
		}
	}
	var absent []string
	for i, c := range schema.Columns {
		if c.Role == roleInput && cells[i] < 0 {
			absent = append(absent, c.Name)
		}
	}
	if len(absent) > 0 {
		return nil, &Error{
			Cause:  fmt.Sprintf("the file lacks %s that training had: %s", english.Count(len(absent), "column"), quoteList(absent, 8)),
			Remedy: "add what is missing, or give --header no --skip 1 to match the columns by position"}
	}
	return cells, nil
}

// matchByPosition takes the training file's columns in their order: all of them, all but the class, or only the inputs.
func matchByPosition(schema Schema, columns []table.Column, class int) ([]int, *Error) {
	var free []int
	for i := range columns {
		if i != class {
			free = append(free, i)
		}
	}
	layouts := [][]string{{roleInput, roleIgnored, roleClass, roleTarget}, {roleInput, roleIgnored}, {roleInput}}
	if class >= 0 {
		layouts = layouts[1:]
	}
	for _, roles := range layouts {
		cells, taken := make([]int, len(schema.Columns)), 0
		for i, c := range schema.Columns {
			cells[i] = -1
			if slices.Contains(roles, c.Role) {
				if taken < len(free) {
					cells[i] = free[taken]
				}
				taken++
			} else if c.isOutput() {
				cells[i] = class
			}
		}
		if taken == len(free) {
			return cells, nil
		}
	}
	return nil, &Error{
		Cause:  fmt.Sprintf("the file has %s, and training had %d with the class", english.Count(len(columns), "column"), len(schema.Columns)),
		Remedy: "give the same columns in the same order, with or without the class"}
}

// HasClass reports whether the file has a class column.
func (r *Reader) HasClass() bool { return r.class != nil }

// Notices says what was passed over or assumed in the rows so far, once for each column or kind of line.
func (r *Reader) Notices() []string {
	notices := slices.DeleteFunc(r.notes(), func(note string) bool { return note == table.NoHeader })
	if r.headerIsGuessed {
		notices = append(notices, "the first row is taken as a header, and the columns are matched by position (--header no reads it as data)")
	}
	for _, f := range r.inputs {
		if f.unseen.rows > 0 {
			notices = append(notices, fmt.Sprintf("categories of %s that training never saw count as missing %v", columnLabel(f.cell, f.Name), f.unseen))
		}
	}
	if f := r.class; f != nil && f.unseen.rows > 0 {
		notices = append(notices, fmt.Sprintf("classes that training never saw cannot be predicted %v", f.unseen))
	}
	return append(notices, r.missing.unmatchedNotices(r.ownMarks)...)
}

// notes gives the notices that also apply to a training file.
func (r *Reader) notes() []string {
	notes := slices.Clone(r.table.Notes)
	var skipped []string
	for _, s := range r.table.Skipped {
		skipped = append(skipped, s.String())
	}
	if len(skipped) > 0 {
		notes = append(notes, "passed over "+strings.Join(skipped, ", "))
	}
	for _, f := range r.fields() {
		if f.respelt.rows > 0 {
			notes = append(notes, fmt.Sprintf("other spellings in %s are matched to the known ones %v", columnLabel(f.cell, f.Name), f.respelt))
		}
	}
	return notes
}

// fields lists the inputs, and the class if the file has it.
func (r *Reader) fields() []*field {
	if r.class == nil {
		return r.inputs
	}
	return append(slices.Clip(r.inputs), r.class)
}

// Close releases the file.
func (r *Reader) Close() { r.source.close() }
