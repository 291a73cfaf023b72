package dataset

import (
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
)

// profile is what the first pass learns of a column.
type profile struct {
	table.Column
	index   int
	flag    string // the flag that names the column, if one does; --class aside
	decimal table.Decimal

	numbers, words int // cells; a dash or the like is neither until the type is known
	firstWord      string
	firstWordLine  int

	// values counts the cells of each spelling, until there are more spellings than room.
	values   map[string]*value
	room     int
	sampled  int // cells counted in values
	overflow bool
}

// value is one spelling in a column.
type value struct {
	count  int
	kind   cellKind
	number float64
}

type cellKind int

const (
	numberCell cellKind = iota
	wordCell
	dashCell // missing among numbers, a category among words
	gapCell
)

// profileRows reads the rest of a table into its columns' profiles, and counts the rows, wanted or not.
func profileRows(t *table.Table, profiles []*profile, missing []string, unwanted func(cells []string) bool) (rows int, err error) {
	for {
		cells, err := t.Next()
		if err == io.EOF {
			return rows, nil
		} else if err != nil {
			return 0, err
		}
		rows++
		if err := t.CheckSize(rows, len(cells)); err != nil {
			return 0, err
		}
		if unwanted != nil && unwanted(cells) {
			continue
		}
		for i, cell := range cells {
			if !slices.Contains(missing, cell) {
				profiles[i].add(cell, t.Line())
			}
		}
	}
}

func (p *profile) add(cell string, line int) {
	var kind cellKind
	if p.overflow {
		kind = p.kindOf(cell)
	} else {
		kind = p.count(cell)
	}
	switch kind {
	case numberCell:
		p.numbers++
	case wordCell:
		if p.words++; p.words == 1 {
			p.firstWord, p.firstWordLine = cell, line
		}
	}
}

func (p *profile) count(cell string) cellKind {
	v := p.values[cell]
	if v == nil {
		kind := p.kindOf(cell)
		if kind == gapCell {
			return kind
		}
		if p.overflow = len(p.values) >= maxCategories || len(p.values) >= p.room && p.numbers > p.words; p.overflow {
			return kind
		}
		v = &value{kind: kind}
		v.number, _ = p.decimal.Parse(cell)
		p.values[strings.Clone(cell)] = v
	}
	v.count++
	p.sampled++
	return v.kind
}

func (p *profile) kindOf(cell string) cellKind {
	switch {
	case p.decimal.IsNumber(cell):
		return numberCell
	case table.IsGap(cell) && !slices.Contains(p.Categories, cell):
		return gapCell
	case table.IsNumericGap(cell):
		return dashCell
	}
	return wordCell
}

// distinct counts the spellings of one kind.
func (p *profile) distinct(kind cellKind) int {
	n := 0
	for _, v := range p.values {
		if v.kind == kind {
			n++
		}
	}
	return n
}

// wordy reports whether a column holds names rather than amounts.
func (p *profile) wordy() bool {
	if p.Kind != table.Undeclared {
		return p.Kind != table.Numeric
	}
	return p.words > p.numbers
}

// whole reports whether the column holds integers and nothing else.
func (p *profile) whole() bool {
	for _, v := range p.values {
		if v.kind == numberCell && v.number != math.Trunc(v.number) {
			return false
		}
	}
	return p.words == 0 && p.numbers > 0
}

// bounds gives the least and the greatest of the numbers sampled.
func (p *profile) bounds() (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, v := range p.values {
		if v.kind == numberCell {
			low, high = min(low, v.number), max(high, v.number)
		}
	}
	return low, high
}

// nearlyUnique reports whether nine cells in ten have a value not seen before.
func (p *profile) nearlyUnique() bool { return p.sampled > 0 && 10*len(p.values) >= 9*p.sampled }

// categories lists the values that occur, sorted. Spellings of one integer, such as 1 and 1.0, become the shortest.
func (p *profile) categories() []string {
	names := slices.Sorted(maps.Keys(p.values))
	if p.words > 0 {
		return names
	}
	shortest := map[float64]string{}
	for _, name := range names {
		if n, ok := integer(p.decimal, name); ok && (shortest[n] == "" || len(name) < len(shortest[n])) {
			shortest[n] = name
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		n, ok := integer(p.decimal, name)
		return ok && shortest[n] != name
	})
}

// integer reads a cell that is an integer small enough for float64 to tell from its neighbours.
func integer(decimal table.Decimal, cell string) (float64, bool) {
	n, reading := decimal.Parse(cell)
	return n, reading == table.Number && n == math.Trunc(n) && math.Abs(n) < 1<<53
}

func (p *profile) label() string { return columnLabel(p.index, p.Name) }
