package table

import (
	"slices"
	"strconv"
	"strings"
)

// rowKind says what the first row of a table is.
type rowKind int

const (
	unclear rowKind = iota
	isHeader
	isData
)

// start finds the row of the sample with which the table begins, below any
// comments and titles. It is len(s.rows) if there is none.
func (s sample) start() int {
	first := slices.IndexFunc(s.rows, func(r row) bool { return !s.isComment(r) && (s.isFull(r) || s.startsData(r)) })
	if first < 0 {
		if first = slices.IndexFunc(s.rows, func(r row) bool { return !s.isComment(r) }); first < 0 {
			return len(s.rows)
		}
	}
	// A title may happen to have as many words or commas as the table has columns.
	for below := first + 1; below < min(len(s.rows), first+5) && !s.startsData(s.rows[first]); below++ {
		above, r := s.rows[first].cells, s.rows[below]
		if s.startsData(r) {
			break
		}
		if !r.comment && s.isFull(r) && !slices.Equal(above, r.cells) && (filled(r.cells) > filled(above) || s.separator == blanks) && s.headsNumericColumns(below) {
			first = below
		}
	}
	return first
}

// isFull reports whether a row is as wide as the table, or one cell narrower, as R writes a header.
func (s sample) isFull(r row) bool {
	return len(r.cells) >= s.width-1 && len(trimEmpty(r.cells)) <= s.width && (filled(r.cells) > 1 || len(r.cells) == s.width && r.cells[s.width-1] != "")
}

// startsData reports whether a row is too much like data to be a title.
func (s sample) startsData(r row) bool {
	return isNumber(r.cells[0]) && (s.separator != blanks || 2*count(r.cells, isWord) <= len(r.cells)) || 2*count(r.cells, isNumber) > s.width
}

// headsNumericColumns reports whether there are columns of numbers below a row, and the row has no number above any of them.
func (s sample) headsNumericColumns(index int) bool {
	v := s.vote(s.rows[index].cells, s.rows[index+1:])
	return v.wordsOverNumbers > 0 && len(v.numbersOverNumbers) == 0
}

// holdsUnits reports whether a row has words or dashes where the rows below it have numbers.
func (s sample) holdsUnits(index int) bool {
	if index+1 >= len(s.rows) || s.rows[index].comment || len(s.rows[index].cells) != s.width {
		return false
	}
	cells := s.rows[index].cells
	v := s.vote(cells, s.rows[index+1:])
	onlyOverNumbers := v.wordsOverNumbers > 0 && count(cells, isWord) == v.wordsOverNumbers && s.width > 1
	return !slices.ContainsFunc(cells, isNumber) && v.knownWords == 0 && (v.wordsOverNumbers > 1 || onlyOverNumbers || 2*count(cells, IsNumericGap) > s.width)
}

// votes counts the signs that a row is a header or data, by comparing each cell with the column below it.
type votes struct {
	wordsOverNumbers   int
	numbersOverNumbers []string
	newWords           int  // words above a column of repeated words that does not contain them
	knownWords         int  // words that occur again in the column below
	keyword            bool // a word that only a header would have
}

var keywords = []string{"class", "label", "target", "id", "name"}

func (s sample) vote(cells []string, below []row) votes {
	var v votes
	shift := max(0, min(1, s.width-len(cells)))
	// Copies of the row are no evidence, because concatenated files repeat their header.
	below = slices.DeleteFunc(slices.Clone(below), func(r row) bool {
		return s.isComment(r) || len(r.cells) < s.width || slices.Equal(r.cells, cells)
	})
	for i, top := range cells[:min(len(cells), s.width)] {
		numbers, words := 0, 0
		seen := map[string]bool{}
		for _, r := range below {
			if cell := r.cells[i+shift]; isNumber(cell) {
				numbers++
			} else if isWord(cell) {
				words++
				seen[cell] = true
			}
		}
		switch {
		case isNumber(top) && numbers > words:
			v.numbersOverNumbers = append(v.numbersOverNumbers, top)
		case !isWord(top):
		case numbers > words:
			v.wordsOverNumbers++
		case seen[top]:
			v.knownWords++
		case 2*len(seen) <= words && words > 0:
			v.newWords++
		}
		v.keyword = v.keyword || !seen[top] && slices.Contains(keywords, strings.ToLower(top))
	}
	return v
}

// classifyRow says whether cells are the header of the rows below. expect names the columns of a model, if there is one.
func (s sample) classifyRow(cells []string, below []row, expect []string) rowKind {
	expected := map[string]bool{}
	for _, name := range expect {
		expected[name] = name != ""
	}
	if 2*count(cells, func(cell string) bool { return expected[cell] }) > len(expect) {
		return isHeader
	}
	v := s.vote(cells, below)
	numbers := v.numbersOverNumbers
	switch {
	case v.keyword, v.wordsOverNumbers > len(numbers) && v.wordsOverNumbers >= v.knownWords:
		return isHeader
	case len(numbers) >= 3 && v.knownWords == 0 && numbered(numbers) && len(below) > 0:
		return classifyNumberedRow(v, below)
	case len(numbers) >= 3 && v.knownWords == 0 && v.newWords+v.wordsOverNumbers > 0 && rising(numbers):
		return unclear // a header of years or wavelengths, or the only row of a class
	case len(numbers) > 0, v.knownWords > v.newWords:
		return isData
	case v.newWords > v.knownWords:
		return isHeader
	case slices.ContainsFunc(cells, isNumber), expect != nil:
		return isData
	case len(below) == 0:
		return isHeader
	}
	return unclear
}

// classifyNumberedRow decides whether a row of 0, 1, 2... is the default header of pandas. Above small integers it is unclear.
func classifyNumberedRow(v votes, below []row) rowKind {
	fractions := slices.ContainsFunc(below, func(r row) bool {
		return slices.ContainsFunc(r.cells, func(cell string) bool { return strings.ContainsAny(cell, ".,") && isNumber(cell) })
	})
	if fractions || v.newWords+v.wordsOverNumbers > 0 || len(v.numbersOverNumbers) > 6 {
		return isHeader
	}
	return unclear
}

// numbered reports whether cells count up from 0 or 1.
func numbered(cells []string) bool {
	from := slices.Index([]string{"0", "1"}, cells[0])
	for i, cell := range cells {
		if from < 0 || cell != strconv.Itoa(from+i) {
			return false
		}
	}
	return true
}

func rising(cells []string) bool {
	for i := 1; i < len(cells); i++ {
		a, _ := Point.Parse(cells[i-1])
		if b, _ := Point.Parse(cells[i]); b <= a {
			return false
		}
	}
	return true
}

// commentedHeader returns the names in a comment just above the row at start, where NumPy writes them.
func (s sample) commentedHeader(start int) []string {
	if start == 0 || !s.rows[start-1].comment {
		return nil
	}
	rest, _ := cutComment(s.rows[start-1].text)
	cells, err := newSplitter(&lines{}, s.separator).split(line{text: rest})
	if err != nil || len(cells) != s.width || filled(cells) < s.width {
		return nil
	}
	if s.classifyRow(cells, s.rows[start:], nil) == isHeader {
		return cells
	}
	return nil
}
