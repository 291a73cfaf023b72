package table

import "strings"

// cutComment removes the mark with which a comment starts.
func cutComment(text string) (rest string, found bool) {
	switch text = skipBlanks(text); {
	case strings.HasPrefix(text, "#"), strings.HasPrefix(text, "%"):
		return text[1:], true
	case strings.HasPrefix(text, "//"):
		return text[2:], true
	}
	return text, false
}

// readsAsComment reports whether a line starts with a comment mark, and either continues
// with a space or a #, or has too few cells for the table. "#ff0000,1,a" does not.
func readsAsComment(text string, cells, width int) bool {
	rest, found := cutComment(text)
	return found && (cells < width || strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, "#"))
}

func (s sample) isComment(r row) bool {
	return r.comment && readsAsComment(r.text, len(r.cells), s.width)
}

// commentRule distinguishes comments from rows that merely start like one, such as "% cover,0.9,a".
type commentRule struct {
	splitter *splitter // reads no further lines
	numeric  []bool    // the columns in which the sample has numbers, and no word after the first of them
	// hashesAreCells says that ########, which a spreadsheet shows in a narrow column, does not start a comment.
	hashesAreCells bool
}

// findComments returns the file's rule, and corrects the sample's rows that only start like comments.
func (s sample) findComments(hashesAreCells bool) commentRule {
	rule := commentRule{newSplitter(&lines{}, s.separator), make([]bool, s.width), hashesAreCells}
	for i := range s.width {
		for _, r := range s.rows {
			if r.comment || len(r.cells) != s.width || isTotal(r.cells[0]) {
				continue
			}
			if rule.numeric[i] && isWord(r.cells[i]) {
				rule.numeric[i] = false
				break
			}
			rule.numeric[i] = rule.numeric[i] || isNumber(r.cells[i])
		}
	}
	for i, r := range s.rows {
		if s.isComment(r) && rule.fitsTable(r.cells, s.width) && rule.inNumericColumn(r.cells, isNumber) {
			s.rows[i].comment = false
		}
	}
	return rule
}

// isComment judges a line below the start of the data.
func (c commentRule) isComment(l line, width int) bool {
	if _, marked := cutComment(l.text); !marked {
		return false
	}
	cells, err := c.splitter.split(l)
	if err != nil { // a comment may have an odd quote
		cells = c.splitter.splitPlain(l.text)
	}
	return readsAsComment(l.text, len(cells), width) && !c.fitsTable(cells, width)
}

// fitsTable reports whether cells could be a row of data: they have the table's width, and no word where numbers belong.
func (c commentRule) fitsTable(cells []string, width int) bool {
	if len(cells) < width || len(trimEmpty(cells)) > width || width > 2 && filled(cells) == 1 { // spreadsheets pad comments with separators
		return false
	}
	if c.splitter.separator == blanks && !c.inNumericColumn(cells, isNumber) { // any sentence has cells between spaces
		return false
	}
	return !c.inNumericColumn(cells, func(cell string) bool {
		return isWord(cell) && !(c.hashesAreCells && len(cell) > 1 && strings.Trim(cell, "#") == "" && filled(cells) > 1)
	})
}

// inNumericColumn reports whether a test holds for some cell in a column of numbers.
func (c commentRule) inNumericColumn(cells []string, test func(string) bool) bool {
	for i, cell := range cells[:min(len(cells), len(c.numeric))] {
		if c.numeric[i] && test(cell) {
			return true
		}
	}
	return false
}
