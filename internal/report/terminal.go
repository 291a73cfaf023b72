package report

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/gradsweep/gradsweep/internal/english"
)

const (
	terminalWidth = 100
	columnGap     = 2
	// narrowestText is as far as a column of names is cut.
	narrowestText = 8
)

// measure ignores the locale, so that the same results give the same text.
var measure = &runewidth.Condition{StrictEmojiNeutral: true}

// terminal lays out blocks of text, with a blank line between them.
type terminal struct{ strings.Builder }

func (t *terminal) beginBlock() {
	if t.Len() > 0 {
		t.WriteByte('\n')
	}
}

func (t *terminal) line(text string) {
	t.WriteString(measure.Truncate(strings.TrimRight(text, " "), terminalWidth, "…"))
	t.WriteByte('\n')
}

// paragraph starts each text that is not empty on a new line.
func (t *terminal) paragraph(texts ...string) {
	if strings.Join(texts, "") != "" {
		t.beginBlock()
	}
	for _, text := range texts {
		t.wrap(text)
	}
}

func (t *terminal) wrap(text string) {
	line := ""
	for word := range strings.FieldsSeq(english.Printable(text)) {
		if line != "" && measure.StringWidth(line+" "+word) > terminalWidth {
			t.line(line)
			line = ""
		}
		line = english.Join(" ", line, word)
	}
	if line != "" {
		t.line(line)
	}
}

func (t *terminal) table(tb *table) {
	t.beginBlock()
	t.wrap(tb.Title)
	widths := columnWidths(tb)
	ownLines := tb.WholeNames && slices.ContainsFunc(tb.Rows, func(r row) bool { return measure.StringWidth(english.Printable(r.Cells[0])) > widths[0] })
	if ownLines {
		widths[0] = measure.StringWidth(tb.Columns[0].Name)
	}
	if groups := tb.Groups(); groups != nil {
		cells := mapped(groups, func(g columnGroup) string { return groupHeading(g.Name, spanWidth(widths[g.First:][:g.Span])) })
		t.line(strings.Join(cells, strings.Repeat(" ", columnGap)))
	}
	t.cells(tb, widths, mapped(tb.Columns, func(c heading) string { return c.Name }))
	for _, r := range tb.Rows {
		switch {
		case r.Section != "":
			t.wrap(r.Section + ":")
		case ownLines:
			t.wrap(r.Cells[0] + ":")
			t.cells(tb, widths, append([]string{""}, r.Cells[1:]...))
		default:
			t.cells(tb, widths, r.Cells)
		}
	}
}

// groupHeading centres a name in a rule that shows which columns it covers.
func groupHeading(name string, width int) string {
	spare := width - measure.StringWidth(name) - 2
	if name == "" || spare < 2 {
		return measure.FillLeft(name, width)
	}
	return strings.Repeat("-", spare/2) + " " + name + " " + strings.Repeat("-", spare-spare/2)
}

func (t *terminal) cells(tb *table, widths []int, cells []string) {
	padded := make([]string, len(cells))
	for i, cell := range cells {
		cell = measure.Truncate(english.Printable(cell), widths[i], "…")
		if tb.Columns[i].Text {
			padded[i] = measure.FillRight(cell, widths[i])
		} else {
			padded[i] = measure.FillLeft(cell, widths[i])
		}
	}
	t.line(strings.Join(padded, strings.Repeat(" ", columnGap)))
}

// columnWidths fits a table to the terminal by cutting its widest columns of text.
func columnWidths(tb *table) []int {
	widths := mapped(tb.Columns, func(c heading) int { return measure.StringWidth(c.Name) })
	for _, r := range tb.Rows {
		for i, cell := range r.Cells {
			widths[i] = min(terminalWidth, max(widths[i], measure.StringWidth(english.Printable(cell))))
		}
	}
	for _, g := range tb.Groups() {
		widths[g.First] += max(0, measure.StringWidth(g.Name)-spanWidth(widths[g.First:][:g.Span]))
	}
	for spanWidth(widths) > terminalWidth {
		widest := -1
		for i, c := range tb.Columns {
			if c.Text && widths[i] > narrowestText && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

func spanWidth(widths []int) int {
	total := columnGap * (len(widths) - 1)
	for _, w := range widths {
		total += w
	}
	return total
}
