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

// libsvm reads lines of a label and INDEX:VALUE pairs, in which an omitted value is 0.
type libsvm struct {
	*Table
	first   int // the index of the first feature, 0 or 1
	cells   []string
	givenOn []int // for each cell, the last line that gave it a value
}

var libsvmLine = regexp.MustCompile(`^\s*([^\s:]+\s+)?(qid:\d+\s+)?(\d+:[^\s:,;]+\s*)+(#.*)?$`)

func looksLikeLIBSVM(head []line) bool {
	lead := 0
	for _, l := range head[:min(len(head), 50)] {
		if libsvmLine.MatchString(l.text) {
			lead++
		} else if text := withoutComment(l.text); text != "" && !isPlain(text, '.') {
			lead--
		}
	}
	return lead > 0 || lead == 0 && libsvmLine.MatchString(head[0].text)
}

func withoutComment(text string) string {
	text, _, _ = strings.Cut(text, "#")
	return strings.TrimSpace(text)
}

func (t *Table) openLIBSVM(o Options) (err error) {
	s := &libsvm{Table: t, first: 1}
	features := len(o.Expect)
	switch {
	case features > 0 && o.Expect[0] == "x0":
		s.first = 0
	case features > 0:
	case t.restart == nil:
		return t.Fault(0, "a LIBSVM stream does not say how wide it is", "save it as a file")
	default:
		skipped := slices.Clone(t.skipped)
		if features, err = s.measure(); err != nil {
			return err
		}
		t.skipped = skipped // the same lines are about to be counted again
		if err := t.restart(); err != nil {
			return err
		}
	}
	t.Columns, t.Class, t.Next = []Column{{Name: "label"}}, 0, s.row
	for i := range features {
		t.Columns = append(t.Columns, Column{Name: fmt.Sprint("x", s.first+i), Kind: Numeric})
	}
	t.Sparse, s.cells, s.givenOn = true, slices.Repeat([]string{"0"}, len(t.Columns)), make([]int, len(t.Columns))
	return nil
}

// measure reads the whole file to find its number of features.
func (s *libsvm) measure() (int, error) {
	last := 0
	for rows := 1; ; rows++ {
		_, err := s.readLine(func(index int, _ string) error {
			if index >= maxColumns {
				return s.Fault(0, fmt.Sprintf("the index %d is beyond the limit of %d columns", index, maxColumns), "renumber the features, or hash them down to fewer")
			}
			s.first, last = min(s.first, index), max(last, index)
			return nil
		})
		if err == io.EOF {
			return last + 1 - s.first, nil
		}
		if err == nil {
			err = s.CheckSize(rows, last+1)
		}
		if err != nil {
			return 0, err
		}
	}
}

// readLine hands each pair of the next row to take, and returns the label, which is empty if there is none.
func (s *libsvm) readLine(take func(index int, value string) error) (label string, err error) {
	var text string
	for text == "" {
		l, err := s.nextDataLine()
		if err != nil {
			return "", err
		}
		if text = withoutComment(l.text); text == "" {
			s.skip(commentLine, l, 1)
		}
	}
	position := 0
	for field := range strings.FieldsSeq(text) {
		position++
		key, value, paired := strings.Cut(field, ":")
		index, err := strconv.Atoi(key)
		switch {
		case !paired && position == 1 && strings.Contains(field, ","):
			return "", s.Fault(1, "the row has several labels, "+english.Quote(field), "give each row one class")
		case !paired && position == 1:
			label = field
		case paired && key == "qid":
		case err != nil || index < 0 || value == "":
			return "", s.Fault(0, english.Quote(field)+" is not an INDEX:VALUE pair", "correct it, or give --format if this is not a LIBSVM file")
		default:
			if err := take(index, value); err != nil {
				return "", err
			}
		}
	}
	return label, nil
}

// row touches only the cells of this row and the one before, so its time does not depend on the table's width.
func (s *libsvm) row() ([]string, error) {
	for _, i := range s.Present {
		s.cells[i] = "0"
	}
	s.Present = append(s.Present[:0], 0)
	label, err := s.readLine(func(index int, value string) error {
		switch i := 1 + index - s.first; {
		case i < 1:
			return s.Fault(0, "the row has the index 0, but the training file's start at 1", "number the features as that file did")
		case i >= len(s.cells):
			s.skip(unknownFeature, line{number: s.Line, text: fmt.Sprint(index, ":", value)}, 1)
		case s.givenOn[i] == s.Line:
			return s.Fault(0, fmt.Sprintf("the index %d comes twice", index), "give each feature once")
		default:
			s.cells[i], s.givenOn[i], s.Present = value, s.Line, append(s.Present, i)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.cells[0] = label
	return s.cells, nil
}
