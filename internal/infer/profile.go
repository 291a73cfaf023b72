package infer

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/gradsweep/gradsweep/internal/distinct"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/table"
)

// profile holds what a pass over the rows has learnt of one column.
type profile struct {
	table.Column
	index        int
	flag         string // --ignore, --nominal, --numeric, --group or --regress, if one names the column
	leftOut      string // why it is not an input, unless it is the class; set after the pass
	mayBeID      bool   // by its name or position
	doubtfulID   bool   // it looks like an ID for its place and its order alone
	confirmed    bool   // --numeric names the target too
	earlierRules bool   // as in table.Options
	allInputs    bool   // likewise
	decimal      table.Decimal
	missing      *table.MissingRule

	numbers, words int          // cells; a dash or a similar mark counts as neither until the type is known
	notNumbers     []placedCell // the first few different words and infinities
	ambiguous      placedCell   // the first number whose value depends on the decimal mark
	cellsNA        int          // "NA" taken as missing
	steps          steps
	dateLike       *bool             // what mostlyDates found
	extremes       []float64         // of a target with too many values, the least and the greatest
	spellings      map[string]string // for schema.Seen; categories sets it

	// values counts the cells of each spelling, until there are more spellings than mostValues.
	values        map[string]*value
	recent        [16]*value // a cache for values, since most columns have few
	mostValues    int
	counted       int // cells counted in values
	tooManyValues bool
	// allRows is set once there are too many values, if the column's type or role depends on the later rows.
	allRows      *allRowsSummary
	needsAllRows bool
}

type placedCell struct {
	text string
	line int
}

// mostNotNumbers is one more than the number of stray words that an error offers to pass to --missing.
const mostNotNumbers = 4

// value is one spelling in a column.
type value struct {
	text   string
	count  int
	line   int // of the first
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

// allRowsSummary describes a column that has too many spellings to keep.
type allRowsSummary struct {
	spellings [gapCell]distinct.Counter // for each kind of cell
	low, high float64
}

// addInOrder counts the cell of the next row.
func (p *profile) addInOrder(cell string, line int) {
	if p.add(cell, line, 1); !p.steps.abandoned {
		p.steps.add(cell)
	}
}

// add counts a cell so many times.
func (p *profile) add(cell string, line, times int) {
	var kind cellKind
	if !p.tooManyValues {
		kind = p.count(cell, line, times)
	} else if kind = p.classify(cell, line); p.allRows != nil && kind != gapCell {
		p.summarise(cell, kind)
	}
	switch kind {
	case numberCell:
		if p.numbers += times; p.tooManyValues && p.isTarget() {
			n, _ := p.decimal.Parse(cell)
			p.extremes = append(p.extremes, n, n)
			p.extremes = append(p.extremes[:0], slices.Min(p.extremes), slices.Max(p.extremes))
		}
	case wordCell:
		p.words += times
	}
}

func (p *profile) count(cell string, line, times int) cellKind {
	slot := len(cell)
	if slot > 0 {
		slot += int(cell[0]) + 2*int(cell[slot-1])
	}
	cached := &p.recent[slot%len(p.recent)]
	v := *cached
	if v == nil || v.text != cell {
		v = p.values[cell]
	}
	if v == nil {
		kind := p.classify(cell, line)
		if kind == gapCell {
			return kind
		}
		if len(p.values) >= table.MaxCategories || len(p.values) >= p.mostValues && p.numbers > p.words {
			p.stopCountingValues(cell, kind)
			return kind
		}
		v = &value{text: strings.Clone(cell), kind: kind, line: line}
		if kind == numberCell {
			v.number = p.parse(cell, line)
		}
		p.values[v.text] = v
	}
	*cached = v
	v.count += times
	p.counted += times
	return v.kind
}

func (p *profile) stopCountingValues(cell string, kind cellKind) {
	p.tooManyValues = true
	if p.flag == "" && len(p.values) >= table.MaxCategories && (p.needsAllRows || p.words > 0 || p.mayBeID && p.allIntegers()) {
		p.allRows = &allRowsSummary{low: math.Inf(1), high: math.Inf(-1)}
		p.summarise(cell, kind)
		for cell, v := range p.values {
			p.summarise(cell, v.kind)
		}
	}
}

func (p *profile) summarise(cell string, kind cellKind) {
	t := p.allRows
	t.spellings[kind].Add(xxhash.Sum64String(cell))
	if kind == numberCell {
		n, _ := p.decimal.Parse(cell)
		t.low, t.high = min(t.low, n), max(t.high, n)
	}
}

func (p *profile) classify(cell string, line int) cellKind {
	switch {
	case p.missing.Marked(cell):
		return gapCell
	case p.Kind == table.Text && cell != table.Gap && p.flag != "--numeric" && !p.isTarget():
		p.noteNotNumber(cell, line)
		return wordCell
	case p.decimal.IsPlain(cell):
		return numberCell
	case p.missing.AlwaysMissing(cell) && (cell == table.Gap || !slices.Contains(p.Categories, cell)):
		if cell == "NA" {
			p.cellsNA++
		}
		return gapCell
	case p.earlierRules && table.WasWord(cell):
	case table.MissingAmongNumbers(cell):
		return dashCell
	case p.decimal.IsNumber(cell):
		p.parse(cell, line)
		return numberCell
	}
	p.noteNotNumber(cell, line)
	return wordCell
}

// parse reads a number, and notes it if it cannot be encoded.
func (p *profile) parse(cell string, line int) float64 {
	n, reading := p.decimal.Parse(cell)
	if _, fits := table.Float32(n); !fits {
		p.noteNotNumber(cell, line)
	} else if reading == table.Ambiguous && p.ambiguous.line == 0 {
		p.ambiguous = placedCell{cell, line}
	}
	return n
}

func (p *profile) noteNotNumber(cell string, line int) {
	if len(p.notNumbers) < mostNotNumbers && !slices.ContainsFunc(p.notNumbers, func(c placedCell) bool { return c.text == cell }) {
		p.notNumbers = append(p.notNumbers, placedCell{cell, line})
	}
}

// distinct counts the spellings of one kind.
func (p *profile) distinct(kind cellKind) int {
	if p.allRows != nil {
		return p.allRows.spellings[kind].Count()
	}
	n := 0
	for _, v := range p.values {
		if v.kind == kind {
			n++
		}
	}
	return n
}

// nearlyUnique reports whether nine cells in ten have a value not seen before.
func (p *profile) nearlyUnique() bool {
	if p.allRows != nil {
		return 10*(p.distinct(numberCell)+p.distinct(wordCell)) >= 9*(p.numbers+p.words)
	}
	return p.counted > 0 && 10*len(p.values) >= 9*p.counted
}

// holdsWords reports whether a column holds names or codes rather than amounts.
func (p *profile) holdsWords() bool {
	if p.Kind != table.Undeclared {
		return p.Kind != table.Numeric
	}
	return p.words > p.numbers || p.hasManyWords()
}

// A column with numbers and words may be categories if it has up to fewValues different numbers,
// and may be numbers with typing errors if it has up to fewValues different words.
const fewValues = 10

// hasManyWords reports whether a column has too many different words for them to be typing errors among its numbers.
func (p *profile) hasManyWords() bool {
	return p.words > fewValues && p.distinct(wordCell) > max(fewValues, p.distinct(numberCell)/20)
}

// allIntegers reports whether the column holds integers and nothing else.
func (p *profile) allIntegers() bool { return p.words == 0 && p.numbers > 0 && !p.hasFractions() }

func (p *profile) hasFractions() bool {
	for _, v := range p.values {
		if v.kind == numberCell && v.number != math.Trunc(v.number) {
			return true
		}
	}
	return false
}

// countedNumbers lists the numbers in values, sorted.
func (p *profile) countedNumbers() []float64 {
	var numbers []float64
	for _, v := range p.values {
		if v.kind == numberCell {
			numbers = append(numbers, v.number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// wordsMatch reports whether a test holds for all of the column's words, apart from so many cells.
func (p *profile) wordsMatch(matches func(string) bool, exceptions int) bool {
	return p.valuesMatch(func(v *value) bool { return v.kind != wordCell || matches(v.text) }, exceptions)
}

func (p *profile) valuesMatch(matches func(*value) bool, exceptions int) bool {
	for _, v := range p.values {
		if !matches(v) {
			if exceptions -= v.count; exceptions < 0 {
				return false
			}
		}
	}
	return true
}

// categories lists the values that occur, sorted. Of spellings that mean the same, it takes the shortest, then the commonest.
func (p *profile) categories() []string {
	keyOf := p.decimal.CaseKey
	if p.earlierRules || p.flag == "--nominal" || p.Kind == table.Nominal {
		keyOf = p.decimal.SameKey
	}
	chosen := map[string]string{}
	for name, v := range p.values {
		key := keyOf(name)
		if other, ok := chosen[key]; !ok || cmp.Or(len(name)-len(other), p.values[other].count-v.count, strings.Compare(name, other)) < 0 {
			chosen[key] = name
		}
	}
	if len(chosen) < len(p.values) {
		p.spellings = map[string]string{}
		for name := range p.values {
			if category := chosen[keyOf(name)]; category != name {
				p.spellings[name] = category
			}
		}
	}
	return slices.Sorted(maps.Values(chosen))
}

func (p *profile) origin() float64 {
	if p.earlierRules {
		return 0
	}
	return schema.OriginOf(p.countedNumbers())
}

// hasFreeValues reports whether the table declares nothing of the column, or only that it holds strings.
func (p *profile) hasFreeValues() bool { return p.Kind == table.Undeclared || p.Kind == table.Text }

func (p *profile) label() string { return english.Column(p.index, p.Name) }

// number names the column as a flag takes it.
func (p *profile) number() string { return strconv.Itoa(p.index + 1) }
