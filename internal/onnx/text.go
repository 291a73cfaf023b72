package onnx

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/table"
)

// This file reads cells of text in the graph. ONNX can split, join and match strings, but cannot trim them or replace within them.

func (g *graph) join(first string, others ...string) string {
	for _, other := range others {
		first = g.apply("StringConcat", first, other)
	}
	return first
}

// pieces gives the first n pieces of each cell, cut at a delimiter, or at runs of spaces if that is empty. padding is added first, so that there are enough.
func (g *graph) pieces(cells, delimiter, padding string, n int) (pieces []string) {
	split := g.inner("StringSplit")
	padded := g.join(cells, vector(g, strings.Repeat(padding, n+1)))
	g.nodes = append(g.nodes, node("", "StringSplit", []string{padded}, []string{split, g.inner("counts")}, []message{attribute("delimiter", delimiter)}))
	for i := range n {
		pieces = append(pieces, g.applyWith("Gather", []string{split, g.constant([]int64{int64(i)})}, acrossRow))
	}
	return pieces
}

// replaceBySpace puts a space for each of up to so many marks in a cell, and adds spaces at its end.
func (g *graph) replaceBySpace(cells, mark string, most int) string {
	pieces, space := g.pieces(cells, mark, mark, most+1), vector(g, " ")
	cells = pieces[0]
	for _, piece := range pieces[1:] {
		cells = g.join(cells, space, piece)
	}
	return cells
}

// remove takes up to so many marks out of each cell.
func (g *graph) remove(cells, mark string, most int) string {
	pieces := g.pieces(cells, mark, mark, most+1)
	return g.join(pieces[0], pieces[1:]...)
}

// replace puts a text for each of up to so many marks in a cell.
func (g *graph) replace(cells, mark, text string, most int) string {
	pieces := g.pieces(cells, mark, mark, most+1)
	replaced := pieces[0]
	for i, piece := range pieces[1:] {
		hasMark := g.matches(cells, fmt.Sprintf(`(.*%s){%d}.*`, regexp.QuoteMeta(mark), i+1))
		replaced = g.apply("Where", hasMark, g.join(replaced, vector(g, text), piece), replaced)
	}
	return replaced
}

func (g *graph) matches(cells, pattern string) string {
	return g.applyWith("RegexFullMatch", []string{cells}, attribute("pattern", pattern))
}

func (g *graph) cast(values string, kind int) string {
	return g.applyWith("Cast", []string{values}, attribute("to", kind))
}

// parse reads plain numbers as float64. Any other cell is read as otherwise.
func (g *graph) parse(cells, otherwise string) string {
	plain := g.matches(cells, ` *[-+]?(\d{1,40}\.?\d{0,99}|\.\d{1,99})([eE][-+]?\d\d?)? *`)
	return g.cast(g.apply("Where", plain, cells, vector(g, otherwise)), doubleType)
}

// lookUp gives each cell's value, or NaN.
func (g *graph) lookUp(cells string, valueOf map[string]float32) string {
	keys := slices.Sorted(maps.Keys(valueOf))
	values := make([]float32, len(keys))
	for i, key := range keys {
		values[i] = valueOf[key]
	}
	return g.applyWith("LabelEncoder", []string{cells}, attribute("keys_strings", keys), attribute("values_floats", values), attribute("default_float", gap))
}

// formattedNumber reads numbers that have the signs that training's had, such as $1,200 or 12%, as float64.
func (g *graph) formattedNumber(cells string, seen schema.Seen) string {
	const mostGroups, mostDigits = 5, 8
	negative := g.matches(cells, ` *(\(.*\)|[^\d０-９]*[-−－].*|.*\d-) *`)
	for _, sign := range seen.Signs {
		if narrow := width.Fold.String(string(sign)); narrow != string(sign) && strings.ContainsAny(narrow, "0123456789.") {
			cells = g.replace(cells, string(sign), narrow, mostDigits)
		} else if sign != ',' || !seen.DecimalComma {
			cells = g.remove(cells, string(sign), mostGroups)
		}
	}
	if seen.DecimalComma {
		pieces := g.pieces(cells, ",", ",", 2)
		cells = g.apply("Where", g.matches(cells, `.*,.*`), g.join(pieces[0], vector(g, "."), pieces[1]), cells)
	}
	value := g.apply("Abs", g.parse(cells, "nan"))
	value = g.apply("Where", negative, g.apply("Neg", value), value)
	if strings.ContainsAny(seen.Signs, "%％") {
		return g.apply("Div", value, vector(g, 100.0))
	}
	return value
}

// category gives the index of each cell's category, or NaN. Spaces around a cell do not count, nor do the usual differences of spelling.
func (g *graph) category(cells string, c schema.Column, seen schema.Seen) string {
	const mostWords, padding = 16, "\x01"
	indexOf, words := spellingsOf(c, seen), 1
	for spelling := range indexOf {
		words = max(words, min(len(wordsOf(spelling)), mostWords))
	}
	// The key of a cell is its words, with one more place than any category fills, so that a longer cell matches none.
	byKey := map[string]float32{}
	for _, spelling := range slices.Sorted(maps.Keys(indexOf)) {
		if own := wordsOf(spelling); len(own) <= words {
			byKey[strings.Join(own, "")+strings.Repeat(padding, words+1-len(own))] = indexOf[spelling]
		}
	}
	pieces := g.pieces(cells, "", " "+padding, words+1)
	exact := g.lookUp(cells, indexOf)
	return g.apply("Where", g.apply("IsNaN", exact), g.lookUp(g.join(pieces[0], pieces[1:]...), byKey), exact)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ' ' })
}

// spellingsOf lists the spellings that training saw, and the likeliest others, with the category that predict takes each for.
func spellingsOf(c schema.Column, seen schema.Seen) map[string]float32 {
	known, indexOf := table.NewSpellings(c.Categories, seen.Spellings, table.Point), map[string]float32{}
	for _, name := range slices.Concat(c.Categories, slices.Collect(maps.Keys(seen.Spellings))) {
		for _, spelling := range append(cases(name), name, name+".", name+".0", strings.TrimSuffix(name, ".0")) {
			i, found := known.Find(spelling)
			if !found && (!table.MissingAmongNumbers(spelling) || seen.Spellings[spelling] != "") {
				i, _ = known.FindOther(spelling)
				found = i >= 0
			}
			if found {
				indexOf[spelling] = float32(i)
			}
		}
	}
	return indexOf
}

// cases spells a text in lower case, in capitals, and with a capital first.
func cases(text string) []string {
	lower := strings.ToLower(text)
	_, first := utf8.DecodeRuneInString(lower)
	return []string{lower, strings.ToUpper(text), strings.ToUpper(lower[:first]) + lower[first:]}
}
