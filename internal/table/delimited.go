package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
)

// NoHeader is the note on a delimited file whose first row is taken as data.
const NoHeader = "no header"

// delimited reads the rows of a file whose cells lie between separators.
type delimited struct {
	*Table
	splitter *splitter
	fallback *splitter // cuts a ragged row at white space, if tabs and white space cut the sample alike
	comments commentRule
	header   []string // as the file has it
	margin   int      // the empty columns to the left of a table that does not start in a sheet's first
	// totalsInData holds the words such as "Total" that start a row before the last, and so are categories.
	totalsInData       map[string]bool
	allowsRowsInQuotes bool
}

func (t *Table) openDelimited(o Options) error {
	d := &delimited{Table: t, totalsInData: map[string]bool{}, allowsRowsInQuotes: o.EarlierRules}
	var s sample
	if separator := o.separator(); separator != 0 {
		s = takeSample(t.lines.ahead, separator)
	} else if first := strings.TrimSpace(t.lines.ahead[0].text); isMarkup(first) {
		return t.lines.fault(t.lines.ahead[0].number, "the file starts with "+english.Quote(first)+", as JSON or a web page does", "export the table as CSV, or download the raw file")
	} else {
		var blanksAgree bool
		if s, blanksAgree = chooseSeparator(t.lines.ahead); blanksAgree {
			d.fallback = newSplitter(t.lines, blanks)
		}
	}
	d.splitter = newSplitter(t.lines, s.separator)
	d.comments, t.Next = s.findComments(!o.EarlierRules), d.row
	t.Decimal, t.marks.decimal = s.decimal()
	start := s.start()
	if start == len(s.rows) {
		return t.Fault(0, "the file has no rows of data", "give a file with a row for each example")
	}
	t.Line = s.rows[start].number
	if err := t.CheckSize(1, s.width); err != nil {
		return err
	}
	for !o.EarlierRules && d.margin < s.width-1 && !slices.ContainsFunc(s.rows[start:], func(r row) bool { return d.margin < len(r.cells) && r.cells[d.margin] != "" }) {
		d.margin++
	}
	return d.findHeader(s, start, o)
}

func isMarkup(first string) bool {
	return first == "[" || first == "{" || slices.ContainsFunc([]string{`{"`, `[{`, "[[", "<!doctype", "<html", "<?xml"}, func(start string) bool {
		return strings.HasPrefix(strings.ToLower(first), start)
	})
}

// findHeader names the columns, and moves to the first row of data.
func (d *delimited) findHeader(s sample, start int, o Options) error {
	top := s.rows[start]
	guess := s.classifyRow(top.cells, s.rows[start+1:], o.Expect)
	kind := cmp.Or(headerKinds[o.Header], guess)
	if kind == unclear {
		return d.Fault(0, "the row "+english.Quote(top.text)+" could be column names or data", "give --header yes or --header no")
	}
	if o.Header != "no" && guess == isData {
		if d.header = s.commentedHeader(start); d.header != nil {
			kind, s.rows[start-1].holdsHeader = isData, true
		}
	}
	if err := d.skipTitles(s, start, kind); err != nil {
		return err
	}
	if kind == isHeader {
		first, err := d.nextDataLine()
		if err != nil {
			return err
		}
		cells, err := d.splitter.split(first)
		if err != nil {
			return err
		}
		d.header = slices.Clone(cells)
		start++
		if s.holdsUnits(start) {
			if err := d.skipRows(s.rows[start:start+1], s.rows[start+1], unitsRow); err != nil {
				return err
			}
			start++
		}
	}
	return d.nameColumns(s, s.rows[start:], len(o.Expect))
}

// skipTitles moves to the row at start, past any titles and comments.
func (d *delimited) skipTitles(s sample, start int, kind rowKind) error {
	titles := slices.DeleteFunc(slices.Clone(s.rows[:start]), func(r row) bool { return r.comment })
	for _, r := range titles {
		// With no header below it, a row of many cells is a damaged row or header rather than a title.
		if kind == isData && s.separator != blanks && 2*filled(r.cells) > s.width && filled(r.cells) > 1 {
			d.Line = r.number
			return d.ragged(len(r.cells), s.width)
		}
	}
	return d.skipRows(s.rows[:start], s.rows[start], titleLine)
}

// skipRows moves to the row next, and counts the sample's rows before it as comments or as the given kind.
func (d *delimited) skipRows(rows []row, next row, kind skipKind) error {
	for d.lines.ahead[0].number < next.number {
		l, err := d.nextDataLine()
		if err != nil {
			return err
		}
		switch i := slices.IndexFunc(rows, func(r row) bool { return r.number == l.number }); {
		case i < 0:
			d.skip(emptyRow, line{number: l.number}, 1)
		case !rows[i].comment:
			d.skip(kind, l, 1)
		case !rows[i].holdsHeader:
			d.skip(commentLine, l, 1)
		}
	}
	return nil
}

// nameColumns makes the columns. It drops the empty ones that trailing separators cause, down to minWidth.
func (d *delimited) nameColumns(s sample, data []row, minWidth int) error {
	used := 0
	for _, r := range data {
		if len(r.cells) == s.width && !s.isComment(r) {
			used = max(used, len(trimEmpty(r.cells)))
		}
	}
	names := trimEmpty(d.header)
	if d.Named = d.header != nil; d.Named {
		minWidth = len(names)
		if len(d.header) == s.width-1 && used == s.width {
			names = append([]string{""}, names...)
		} else if len(d.header) < used {
			return d.ragged(len(d.header), s.width)
		}
	}
	d.Columns = make([]Column, max(1, used, len(names), min(minWidth, s.width)))
	for i, name := range names {
		d.Columns[i].Name = name
	}
	for _, r := range data {
		if len(r.cells) >= len(d.Columns) && !s.isComment(r) {
			d.head = append(d.head, r.cells)
		}
	}
	if !d.Named {
		d.Notes = append(d.Notes, NoHeader)
	}
	return d.CheckSize(1, len(d.Columns))
}

func (d *delimited) row() ([]string, error) {
	width := len(d.Columns)
	for {
		l, err := d.nextDataLine()
		if err != nil {
			return nil, err
		}
		if d.comments.isComment(l, width) {
			d.skip(commentLine, l, 1)
			continue
		}
		cells, err := d.splitter.split(l)
		if err != nil {
			return nil, err
		}
		switch first := cells[min(d.margin, len(cells)-1)]; {
		case len(trimEmpty(cells)) == 0:
			d.skip(emptyRow, line{number: l.number}, 1)
			continue
		case slices.Equal(cells, d.header):
			d.skip(repeatedHeader, line{number: l.number}, 1)
			continue
		case isTotal(first) && !d.totalsInData[first] || isRemark(cells, width):
			if last, err := d.lines.atEnd(); err != nil {
				return nil, err
			} else if last {
				d.skip(footerLine, l, 1)
				continue
			} else if isTotal(first) {
				d.totalsInData[first] = true
			}
		}
		if err := d.checkQuotedLines(l, len(cells)); err != nil {
			return nil, err
		}
		if len(cells) >= width && len(trimEmpty(cells)) <= width {
			return cells[:width], nil
		}
		if d.fallback != nil {
			if spaced := d.fallback.splitPlain(l.text); len(spaced) == width && !strings.Contains(l.text, `"`) {
				return spaced, nil
			}
		}
		return nil, d.ragged(len(cells), width)
	}
}

// checkQuotedLines refuses a stray quote: the row's first line, and most of its further lines, are each a whole row.
func (d *delimited) checkQuotedLines(first line, width int) error {
	further, plain := d.splitter.further, d.comments.splitter
	if len(further) == 0 || d.allowsRowsInQuotes || len(plain.splitPlain(first.text)) != width {
		return nil
	}
	rows, withNumbers := 0, 0
	for _, l := range further {
		if cells := plain.splitPlain(l.text); len(cells) == width {
			if rows++; d.comments.inNumericColumn(cells, isNumber) {
				withNumbers++
			}
		}
	}
	const leastWithoutNumbers = 3 // fewer lines of prose may have the same number of commas by chance
	if 2*rows <= len(further) || withNumbers == 0 && rows < leastWithoutNumbers {
		return nil
	}
	return d.Fault(0, fmt.Sprintf("a quote opens here and closes on line %d, so %s would vanish into one cell", further[len(further)-1].number, english.Count(rows, "row")),
		`remove the quote, or put its cell in quotes and write it as ""`)
}

func isTotal(firstCell string) bool {
	switch firstCell {
	case "Total", "TOTAL", "Totals", "Total:", "Grand Total", "Sum":
		return true
	}
	return false
}

// isRemark reports whether a row is a sentence or the end of a Markdown block, rather than a row that was cut short.
func isRemark(cells []string, width int) bool {
	return cells[0] == "```" || width > 2 && len(trimEmpty(cells)) == 1 && (strings.Contains(cells[0], ": ") || strings.Count(cells[0], " ") > 1)
}

func (d *delimited) ragged(cells, width int) *api.InputError {
	remedy := "mend or remove the line, quote any cell that holds a separator, or give --separator"
	if d.Format == "xlsx" {
		return d.Fault(width+1, "the row has a cell to the right of the table", "clear it, or give its column a name")
	}
	if d.Line <= 20 {
		remedy += "; --skip N passes over N lines at the top"
	}
	return d.Fault(0, fmt.Sprintf("the row's number of cells, cut at %s, is %d, but the table's is %d", d.splitter, cells, width), remedy)
}
