package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
)

// splitter cuts lines into trimmed cells. Lines with quotes go through
// encoding/csv, which reads them from the splitter, and with them any further
// lines that a quoted cell takes.
type splitter struct {
	lines     *lines
	separator rune
	cells     []string

	csv     *csv.Reader
	padding *regexp.Regexp // between a quote and a separator, which encoding/csv refuses
	unread  string
	fed     int    // bytes of the present row
	further []line // the lines of the present row after its first
}

func newSplitter(lines *lines, separator rune) *splitter {
	s := &splitter{lines: lines, separator: separator}
	s.csv = csv.NewReader(s)
	s.csv.Comma, s.csv.FieldsPerRecord, s.csv.ReuseRecord = separator, -1, true
	s.csv.TrimLeadingSpace = separator != '\t'
	mark := regexp.QuoteMeta(string(separator))
	s.padding = regexp.MustCompile(`(") +(` + mark + `|$)|(^|` + mark + `) +(")`)
	return s
}

// split returns the cells of the row that starts at a line, valid until the next call.
func (s *splitter) split(l line) ([]string, error) {
	s.further = s.further[:0]
	if !strings.Contains(l.text, `"`) {
		return s.splitPlain(l.text), nil
	}
	cells, err := s.splitQuoted(l.text, false)
	var fault *csv.ParseError
	if errors.As(err, &fault) && fault.Err == csv.ErrBareQuote && fault.Line == fault.StartLine {
		cells, err = s.splitQuoted(l.text, true) // such as 5" for inches
	}
	if errors.As(err, &fault) || s.fed > maxLine {
		return nil, &api.InputError{File: s.lines.name, Line: l.number, Column: len(cells) + 1,
			Cause: "a quoted cell is not closed, or text follows its closing quote", Remedy: `close it, and write a quote within a cell as ""`}
	}
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells, err
}

// splitPlain ignores quotes. It stops after maxColumns cells, since a wider line is refused anyway.
func (s *splitter) splitPlain(text string) []string {
	s.cells = s.cells[:0]
	if s.separator == blanks {
		for cell := range strings.FieldsSeq(text) {
			if s.cells = append(s.cells, cell); len(s.cells) > maxColumns {
				break
			}
		}
		return s.cells
	}
	cells, separator, start := s.cells, byte(s.separator), 0
	for i := range len(text) {
		if text[i] == separator {
			if cells, start = append(cells, trim(text[start:i])), i+1; len(cells) == maxColumns {
				break
			}
		}
	}
	s.cells = append(cells, trim(text[start:]))
	return s.cells
}

// trim is strings.TrimSpace, with a short cut for the usual cell.
func trim(cell string) string {
	if len(cell) > 0 && int8(cell[0]) > ' ' && int8(cell[len(cell)-1]) > ' ' {
		return cell
	}
	return strings.TrimSpace(cell)
}

// skipBlanks is strings.TrimLeft for spaces and tabs, at a fraction of its cost.
func skipBlanks(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

func (s *splitter) splitQuoted(text string, lazily bool) ([]string, error) {
	s.fed = 0
	s.feed(text)
	s.csv.LazyQuotes = lazily
	return s.csv.Read()
}

func (s *splitter) feed(text string) {
	if s.separator == blanks {
		text = strings.Join(strings.Fields(text), " ")
	} else if strings.Contains(text, `" `) || s.separator == '\t' && strings.Contains(text, ` "`) {
		for range 2 { // the two sides of one separator overlap
			text = s.padding.ReplaceAllString(text, "$1$2$3$4")
		}
	}
	s.unread = text + "\n"
	s.fed += len(text)
}

// Read gives encoding/csv one line at a time, so that it never reads past its row.
func (s *splitter) Read(p []byte) (int, error) {
	if s.unread == "" {
		if s.fed > maxLine || s.csv.LazyQuotes {
			return 0, io.EOF
		}
		l, err := s.lines.next()
		if err != nil {
			return 0, err
		}
		s.further = append(s.further, l)
		s.feed(l.text)
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *splitter) String() string {
	switch s.separator {
	case ',':
		return "commas"
	case ';':
		return "semicolons"
	case '\t':
		return "tabs"
	case blanks:
		return "white space"
	}
	return fmt.Sprintf("%q", s.separator)
}
