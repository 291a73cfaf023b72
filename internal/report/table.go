package report

import "slices"

// interval heads the columns that hold one.
const interval = "95% interval"

// table is laid out by both the terminal and the page.
type table struct {
	Title   string
	Caption string // under it, on the page
	Columns []heading
	Rows    []row
	// WholeNames puts the first column's cells on lines of their own, where the terminal would have to cut them.
	WholeNames bool
}

type heading struct {
	Group string // neighbours with the same Group share it, on a line above their names
	Name  string
	Text  bool // aligned left, and cut short if the terminal lacks room
}

// row is either cells or, with Section set, a line that introduces the rows below it.
type row struct {
	Section string
	Cells   []string
	Strong  bool
	Link    string // where the first cell leads, on the page
}

func (t *table) add(cells ...string) *row {
	t.Rows = append(t.Rows, row{Cells: cells})
	return &t.Rows[len(t.Rows)-1]
}

// columnGroup is a run of columns under one Group.
type columnGroup struct {
	Name        string
	First, Span int
}

// Groups is nil if no column is in a group.
func (t *table) Groups() []columnGroup {
	var groups []columnGroup
	for i, c := range t.Columns {
		if i == 0 || c.Group != t.Columns[i-1].Group {
			groups = append(groups, columnGroup{Name: c.Group, First: i})
		}
		groups[len(groups)-1].Span++
	}
	if len(groups) == 1 && groups[0].Name == "" {
		return nil
	}
	return groups
}

func columnsUnder(group string, names ...string) []heading {
	return mapped(names, func(name string) heading { return heading{Group: group, Name: name} })
}

// drop removes some columns.
func (t *table) drop(unwanted func(heading) bool) {
	for i := len(t.Columns) - 1; i >= 0; i-- {
		if !unwanted(t.Columns[i]) {
			continue
		}
		t.Columns = slices.Delete(t.Columns, i, i+1)
		for r := range t.Rows {
			if row := &t.Rows[r]; row.Section == "" {
				row.Cells = slices.Delete(row.Cells, i, i+1)
			}
		}
	}
}
