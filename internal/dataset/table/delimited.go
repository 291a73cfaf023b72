package table

import (
	"fmt"
	"slices"
	"strings"
)

// NoHeader is the note on a delimited file whose first row is taken as data.
const NoHeader = "no header"

// delimited reads the rows of a file whose cells lie between separators.
type delimited struct {
	*Table
	splitter *splitter
	fallback *splitter // for a ragged row of a file that tabs and white space have so far cut alike
	header   []string  // as the file has it
}

func (t *Table) openDelimited(o Options) error {
	d := &delimited{Table: t}
	var s sample
	if separator := o.separator(); separator != 0 {
		s = takeSample(t.lines.ahead, separator)
	} else if first := strings.TrimSpace(t.lines.ahead[0].text); isMarkup(first) {
		return t.lines.fault(t.lines.ahead[0].number, "the file starts with "+Quote(first)+", as JSON or a web page does", "export the table as CSV, or download the raw file")
	} else {
		var blanksAgree bool
		if s, blanksAgree = chooseSeparator(t.lines.ahead); blanksAgree {
			d.fallback = newSplitter(t.lines, blanks)
		}
	}
	d.splitter = newSplitter(t.lines, s.separator)
	t.Decimal, t.next = s.decimal(), d.row
	start := s.start()
	if start == len(s.rows) {
		return t.Fault(0, "the file has no rows of data", "give a file with a row for each example")
	}
	t.line = s.rows[start].number
	if err := t.CheckSize(1, s.width); err != nil {
		return err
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
	var kind verdict
	switch o.Header {
	case "yes":
		kind = isHeader
	case "no":
		kind = isData
	default:
		kind = s.judge(top.cells, s.rows[start+1:], o.Expect)
	}
	if kind == unclear {
		return d.Fault(0, "the row "+Quote(top.text)+" could be column names or data", "give --header yes or --header no")
	}
	if o.Header != "no" && s.judge(top.cells, s.rows[start+1:], o.Expect) == isData {
		if d.header = s.commentedHeader(start); d.header != nil {
			kind = isData
		}
	}
	if err := d.passOver(s, start, kind); err != nil {
		return err
	}
	if kind == isHeader {
		first, _ := d.nextLine() // the sample holds it
		cells, err := d.splitter.split(first)
		if err != nil {
			return err
		}
		d.header = slices.Clone(cells)
		start++
		if s.holdsUnits(start) {
			d.Notes = append(d.Notes, fmt.Sprintf("line %d is passed over as a row of units", s.rows[start].number))
			start++
			d.dropAbove(s.rows[start])
		}
	}
	return d.nameColumns(s, s.rows[start:], len(o.Expect))
}

// passOver drops the lines above the row at start, and notes the titles among them.
func (d *delimited) passOver(s sample, start int, kind verdict) error {
	titles := slices.DeleteFunc(slices.Clone(s.rows[:start]), func(r row) bool { return r.comment })
	for _, r := range titles {
		// With no header below it, a row of many cells is a damaged row or header rather than a title.
		if kind == isData && s.separator != blanks && 2*filled(r.cells) > s.width && filled(r.cells) > 1 {
			d.line = r.number
			return d.ragged(len(r.cells), s.width)
		}
	}
	if len(titles) > 0 {
		d.Notes = append(d.Notes, fmt.Sprintf("the table starts on line %d, below %s", s.rows[start].number, Quote(titles[0].text)))
	}
	d.dropAbove(s.rows[start])
	return nil
}

func (d *delimited) dropAbove(r row) {
	for len(d.lines.ahead) > 0 && d.lines.ahead[0].number < r.number {
		d.lines.ahead = d.lines.ahead[1:]
	}
}

// nameColumns leaves out the empty columns that separators at the ends of lines make, down to a width of least.
func (d *delimited) nameColumns(s sample, data []row, least int) error {
	used := 0
	for _, r := range data {
		if len(r.cells) == s.width && !s.isComment(r) {
			used = max(used, len(trimEmpty(r.cells)))
		}
	}
	names := trimEmpty(d.header)
	if d.Named = d.header != nil; d.Named {
		least = len(names)
		if len(d.header) == s.width-1 && used == s.width {
			names = append([]string{""}, names...)
		} else if len(d.header) < used {
			return d.ragged(len(d.header), s.width)
		}
	}
	d.Columns = make([]Column, max(1, used, len(names), min(least, s.width)))
	for i, name := range names {
		d.Columns[i].Name = name
	}
	if !d.Named {
		d.Notes = append(d.Notes, NoHeader)
	}
	return d.CheckSize(1, len(d.Columns))
}

func (d *delimited) row() ([]string, error) {
	width := len(d.Columns)
	for {
		l, err := d.nextLine()
		if err != nil {
			return nil, err
		}
		if _, marked := cutComment(l.text); marked && isComment(l.text, len(d.splitter.splitPlain(l.text)), width) {
			continue
		}
		cells, err := d.splitter.split(l)
		switch {
		case err != nil:
			return nil, err
		case len(trimEmpty(cells)) == 0, slices.Equal(cells, d.header):
			continue
		case isFooter(cells, width):
			if last, err := d.lines.atEnd(); err != nil {
				return nil, err
			} else if last {
				d.Notes = append(d.Notes, fmt.Sprintf("the last line, %s, is passed over", Quote(l.text)))
				continue
			}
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

// isFooter reports whether a row would be totals or a remark, were it the last. A row cut short is neither.
func isFooter(cells []string, width int) bool {
	switch cells[0] {
	case "Total", "TOTAL", "Totals", "Total:", "Grand Total", "Sum", "```":
		return true
	}
	return width > 2 && len(trimEmpty(cells)) == 1 && (strings.Contains(cells[0], ": ") || strings.Count(cells[0], " ") > 1)
}

func (d *delimited) ragged(cells, width int) *Error {
	remedy := "mend or remove the line, quote any cell that holds a separator, or give --separator"
	if d.line <= 20 {
		remedy += "; --skip N passes over N lines at the top"
	}
	return d.Fault(0, fmt.Sprintf("the row's number of cells, cut at %s, is %d, but the table's is %d", d.splitter, cells, width), remedy)
}
