package table

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
)

// arff reads Weka's ARFF, dense or sparse, and KEEL's dialect of it.
type arff struct {
	*Table
	declared []map[string]bool // each nominal column's categories
	cells    []string
}

var (
	declaration = regexp.MustCompile(`(?i)^\s*@(relation|attribute|inputs?|outputs?|data)\b\s*(.*)$`)
	attribute   = regexp.MustCompile(`^('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^\s{]+)\s*(?:\{(.*)\}\s*(?:%.*)?$|([a-zA-Z]+))`)
	kinds       = map[string]Kind{"numeric": Numeric, "real": Numeric, "integer": Numeric, "string": Undeclared, "date": Date}
)

func looksLikeARFF(head []line) bool {
	if slices.ContainsFunc(head, func(l line) bool { return strings.HasPrefix(strings.ToLower(strings.TrimSpace(l.text)), "@attribute") }) {
		return true
	}
	// A description may fill the whole head.
	first := slices.IndexFunc(head, func(l line) bool { return !isARFFComment(l.text) })
	return first < 0 || declaration.MatchString(head[first].text)
}

func isARFFComment(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "%")
}

func (t *Table) openARFF() error {
	a := &arff{Table: t}
	t.Named, t.DeclaresGaps, t.Next = true, true, a.row
	for {
		l, err := t.nextLine()
		if err == io.EOF {
			return t.Fault(0, "the file ends before its @data line", "add that line and the rows below it")
		} else if err != nil {
			return err
		}
		if isARFFComment(l.text) {
			continue
		}
		match := declaration.FindStringSubmatch(l.text)
		if match == nil {
			return t.Fault(0, english.Quote(l.text)+" is not an ARFF declaration", "put @data above the rows, or % before a comment")
		}
		switch keyword := strings.TrimSuffix(strings.ToLower(match[1]), "s"); keyword {
		case "attribute":
			err = a.declare(match[2])
		case "input", "output":
			t.Format = "keel"
			err = a.assign(keyword, match[2])
		case "data":
			if len(t.Columns) == 0 {
				return t.Fault(0, "no @attribute comes before @data", "declare each column")
			}
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// declare reads what follows @attribute.
func (a *arff) declare(text string) error {
	const remedy = "write @attribute NAME, then numeric, string, date or {a,b,c}, and quote a name that has spaces"
	match := attribute.FindStringSubmatch(text)
	if match == nil {
		return a.Fault(0, "the attribute "+english.Quote(text)+" cannot be read", remedy)
	}
	name, _, _ := cutValue(match[1], "")
	c := Column{Name: name, Kind: Nominal}
	var declared map[string]bool
	if typeName := match[3]; typeName != "" {
		var known bool
		if c.Kind, known = kinds[strings.ToLower(typeName)]; !known {
			return a.Fault(0, fmt.Sprintf("the attribute %s has the type %s, which is not supported", english.Quote(name), english.Quote(typeName)), remedy)
		}
	} else {
		var err error
		if c.Categories, err = a.list(match[2]); err != nil {
			return err
		}
		spaced, _ := a.values(nil, match[2], wekaStops)
		declared = map[string]bool{}
		for _, category := range slices.Concat(c.Categories, spaced) {
			declared[category] = true
		}
	}
	a.Columns, a.declared = append(a.Columns, c), append(a.declared, declared)
	return a.CheckSize(1, len(a.Columns))
}

// assign reads KEEL's @inputs or @outputs.
func (a *arff) assign(role, text string) error {
	names, err := a.list(text)
	if err != nil {
		return err
	}
	if role == "output" && len(names) != 1 {
		return a.Fault(0, fmt.Sprintf("@outputs names %d columns", len(names)), "name one, the class")
	}
	index := map[string]int{}
	for i := range a.Columns {
		index[a.Columns[i].Name] = i
		if role == "input" {
			a.Columns[i].Unused = true
		}
	}
	for _, name := range trimEmpty(names) {
		i, known := index[name]
		switch {
		case !known:
			return a.Fault(0, fmt.Sprintf("@%ss names %s, which is not an attribute", role, english.Quote(name)), "spell it as its @attribute line does")
		case role == "input":
			a.Columns[i].Unused = false
		default:
			a.Class = i
		}
	}
	return nil
}

func (a *arff) row() ([]string, error) {
	l, err := a.nextDataLine()
	for err == nil && isARFFComment(l.text) {
		a.skip(commentLine, l, 1)
		l, err = a.nextDataLine()
	}
	if err != nil {
		return nil, err
	}
	if text, sparse := strings.CutPrefix(strings.TrimSpace(l.text), "{"); sparse {
		err = a.sparse(text)
	} else {
		err = a.dense(text)
	}
	if err != nil {
		return nil, err
	}
	for i, cell := range a.cells {
		switch {
		case a.Columns[i].Kind == Undeclared || a.declared[i][cell]: // a string or a category, even if it reads NA
		case IsGap(cell): // Weka would refuse NA here, but it can mean nothing else
			a.cells[i] = Gap
		case a.declared[i] != nil && !a.declaresNumber(i, cell):
			return nil, a.Fault(i+1, fmt.Sprintf("%s is not among the values declared for %s", english.Quote(cell), english.Quote(a.Columns[i].Name)), "correct it, or add it to the @attribute line")
		}
	}
	return a.cells, nil
}

// declaresNumber reports whether a cell such as 1.0 spells one of a column's categories differently.
func (a *arff) declaresNumber(column int, cell string) bool {
	return isPlain(cell, '.') && slices.ContainsFunc(a.Columns[column].Categories, func(category string) bool {
		return isPlain(category, '.') && parsePlain(category) == parsePlain(cell)
	})
}

// dense tries commas alone before Weka's rule, because other programs write values with spaces and no quotes.
func (a *arff) dense(text string) (err error) {
	width := len(a.Columns)
	if a.cells, err = a.values(a.cells[:0], text, commaStops); err != nil || len(trimEmpty(a.cells)) != width {
		if spaced, spacedErr := a.values(nil, text, wekaStops); len(spaced) == width || !strings.Contains(text, ",") {
			a.cells, err = spaced, spacedErr
		}
	}
	if err != nil {
		return err
	}
	switch {
	case len(a.cells) == width+1 && strings.HasPrefix(a.cells[width], "{"):
		return a.weighted()
	case len(a.cells) < width || len(trimEmpty(a.cells)) > width:
		return a.Fault(0, fmt.Sprintf("the row's number of values is %d, but %d attributes are declared", len(a.cells), width), "mend or remove the line, and quote any value that holds a comma or %")
	}
	a.cells = a.cells[:width]
	return nil
}

// sparse reads a row after its opening brace. An omitted value is 0, or a nominal column's first category.
func (a *arff) sparse(text string) error {
	a.cells = a.cells[:0]
	for _, c := range a.Columns {
		omitted := "0"
		if len(c.Categories) > 0 {
			omitted = c.Categories[0]
		}
		a.cells = append(a.cells, omitted)
	}
	for {
		text = strings.TrimLeft(text, ", \t")
		if rest, closed := strings.CutPrefix(text, "}"); closed {
			if strings.HasPrefix(strings.TrimLeft(rest, ", \t"), "{") {
				return a.weighted()
			}
			return nil
		}
		digits := skipDigits(text, 0)
		index, err := strconv.Atoi(text[:digits])
		afterIndex := strings.TrimLeft(text[digits:], ", \t")
		value, rest, ok := cutValue(afterIndex, ",}")
		if err == nil && index < len(a.cells) && !a.declared[index][value] && a.Columns[index].Kind != Undeclared {
			value, rest, ok = cutValue(afterIndex, ", \t}")
		}
		if err != nil || !ok || rest == "" || value == "" {
			return a.Fault(0, "the sparse row cannot be read from "+english.Quote(text)+" on", "write it as {INDEX VALUE, INDEX VALUE}")
		}
		if index >= len(a.cells) {
			return a.Fault(0, fmt.Sprintf("the index %d is beyond the %d attributes", index, len(a.cells)), "number them from 0")
		}
		a.cells[index], text = value, rest
	}
}

func (a *arff) weighted() error {
	return a.Fault(0, "the row has a weight, which is not supported", "remove the weights in braces")
}

// The characters that end an unquoted value. For Weka, any run of commas and white space separates two values.
const (
	commaStops = ",%"
	wekaStops  = ", \t%"
)

// list reads the names in a declaration.
func (a *arff) list(text string) ([]string, error) {
	if strings.Contains(text, ",") {
		return a.values(nil, text, commaStops)
	}
	return a.values(nil, text, wekaStops)
}

// values appends the values on a line, up to any comment.
func (a *arff) values(values []string, text, stops string) ([]string, error) {
	skipSeparators := skipBlanks
	if stops == wekaStops {
		skipSeparators = func(text string) string { return strings.TrimLeft(text, ", \t") }
	}
	text = skipSeparators(text)
	for len(values) <= maxColumns {
		value, rest, ok := cutValue(text, stops)
		if !ok {
			return nil, a.Fault(len(values)+1, "a quoted value is not closed", "close it, and put \\ before a quote within it")
		}
		values = append(values, value)
		if rest = skipSeparators(rest); rest == "" || rest[0] == '%' {
			return values, nil
		}
		text = strings.TrimPrefix(rest, ",")
	}
	return nil, a.CheckSize(1, len(values))
}

// cutValue takes a value off the front of text: a quoted one, or else all up to one of the stops.
// Only an unquoted ? is a missing value.
func cutValue(text, stops string) (value, rest string, ok bool) {
	text = skipBlanks(text)
	if text == "" || text[0] != '\'' && text[0] != '"' {
		end := 0
		for end < len(text) && ('-' <= text[end] && text[end] <= 'z' || strings.IndexByte(stops, text[end]) < 0) { // no stop is a letter or a digit
			end++
		}
		if value = trim(text[:end]); value == "?" {
			value = Gap
		}
		return value, text[end:], true
	}
	var unquoted strings.Builder
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == text[0]:
			return strings.TrimSpace(unquoted.String()), text[i+1:], true
		case text[i] == '\\' && i+1 < len(text):
			i++
			if escape := strings.IndexByte("nrt", text[i]); escape >= 0 {
				unquoted.WriteByte("\n\r\t"[escape])
				continue
			}
		}
		unquoted.WriteByte(text[i])
	}
	return "", "", false
}
