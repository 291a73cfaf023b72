package table

import (
	"io"
	"slices"
	"strings"
)

// sample is the head of a delimited file, cut at one separator.
type sample struct {
	separator rune
	rows      []row
	width     int // the commonest number of cells
}

// row is a row of a sample.
type row struct {
	line
	cells       []string
	comment     bool // it starts with a comment mark, but may still turn out to be a header or data
	holdsHeader bool // it is a comment that names the columns
}

func takeSample(head []line, separator rune) sample {
	s := sample{separator: separator, width: 1}
	lines := &lines{ahead: head}
	splitter := newSplitter(lines, separator)
	widths := map[int]int{}
	for {
		l, err := lines.next()
		if err == io.EOF {
			break
		}
		rest := lines.ahead
		cells, err := splitter.split(l)
		if err != nil { // a title may have odd quotes; in the data, the fault comes up again
			cells, lines.ahead = []string{l.text}, rest
		}
		if filled(cells) == 0 {
			continue
		}
		_, comment := cutComment(l.text)
		s.rows = append(s.rows, row{line: l, cells: slices.Clone(cells), comment: comment})
		if readsAsComment(l.text, len(cells), len(cells)) {
			continue
		}
		if widths[len(cells)]++; len(cells) > 1 && (s.width == 1 || widths[len(cells)] > widths[s.width]) {
			s.width = len(cells)
		}
	}
	if widths[1] > 10+3*widths[s.width] {
		s.width = 1
	}
	// With a header one name short and a single row, the row has the width.
	if len(s.rows) == 2 && len(s.rows[1].cells) == s.width+1 {
		s.width++
	}
	return s
}

// filled counts the cells that are not empty.
func filled(cells []string) int {
	return count(cells, func(cell string) bool { return cell != "" })
}

// trimEmpty drops the empty cells at a row's end.
func trimEmpty(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func isNumber(cell string) bool { return Point.IsNumber(cell) }

func isWord(cell string) bool { return !IsGap(cell) && !IsNumericGap(cell) && !isNumber(cell) }

func count(cells []string, test func(string) bool) int {
	n := 0
	for _, cell := range cells {
		if test(cell) {
			n++
		}
	}
	return n
}

// evenness is the share of rows that have the commonest width.
func (s sample) evenness() float64 {
	even, all := 0, 0
	for _, r := range s.rows {
		if len(r.cells) == s.width && s.width > 1 {
			even++
			all++
		} else if !r.comment {
			all++
		}
	}
	return float64(even) / float64(max(all, 1))
}

// score rates a separator: high if rows have equal widths and many numbers, low if cells still hold other separators.
func (s sample) score() float64 {
	if s.width == 1 {
		return -1
	}
	const mostCells = 2000
	clean, cells := 0, 0
	for _, r := range slices.Backward(s.rows) {
		if len(r.cells) == s.width && cells < mostCells {
			cells += filled(r.cells)
			clean += count(r.cells, isNumber)
			if !strings.Contains(r.text, `"`) {
				clean -= count(r.cells, func(cell string) bool { return strings.ContainsAny(cell, ",;|\t") && isWord(cell) })
			}
		}
	}
	return 2*s.evenness() + float64(clean)/float64(max(cells, 1))
}

// chooseSeparator returns the best sample, and whether white space would have cut the same rows as tabs did.
func chooseSeparator(head []line) (best sample, blanksAgree bool) {
	best = takeSample(head, ',')
	for _, separator := range []rune{'|', ';', '\t'} {
		present := slices.ContainsFunc(head, func(l line) bool { return strings.ContainsRune(l.text, separator) })
		if !present {
			continue
		}
		if s := takeSample(head, separator); s.width > 1 && s.score() >= best.score() {
			best = s
		}
	}
	spaced := takeSample(head, blanks)
	switch {
	case best.separator == '\t' && spaced.evenness() <= best.evenness():
		return best, spaced.width == best.width && spaced.evenness() == best.evenness()
	case spaced.width > 1 && spaced.score() > best.score():
		return spaced, false
	}
	return best, false
}
