package table

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
)

// fann reads FANN's training files: the numbers of rows, inputs and outputs, then each row's inputs and outputs.
// As in FANN's own reader, any white space may stand between two numbers.
type fann struct {
	*Table
	fannCounts
	rowsRead            int
	unread              []string // the rest of the current line
	unreadLine, rowLine int      // that line, and the one on which cells began
	cells               []string
}

type fannCounts struct{ rows, inputs, outputs int }

func parseFANNCounts(fields []string) (c fannCounts, ok bool) {
	if len(fields) != 3 {
		return c, false
	}
	for i, count := range []*int{&c.rows, &c.inputs, &c.outputs} {
		var err error
		if *count, err = strconv.Atoi(fields[i]); err != nil || *count < 1 {
			return c, false
		}
	}
	return c, true
}

// looksLikeFANN distinguishes a FANN file from a table whose first row happens to be three whole numbers.
func (t *Table) looksLikeFANN() (bool, error) {
	head := t.lines.ahead
	c, ok := parseFANNCounts(strings.Fields(head[0].text))
	if !ok || len(head) < 3 {
		return false, nil
	}
	second, third := strings.Fields(head[1].text), strings.Fields(head[2].text)
	switch {
	case len(second) != 3 || len(third) != 3:
		return len(second) == c.inputs && len(third) == c.outputs || !slices.ContainsFunc(slices.Concat(second, third), isWord), nil
	case c.inputs == 3 && c.outputs == 3: // every second line must mark a class
		for i := 2; i < len(head); i += 2 {
			if highOutput(strings.Fields(head[i].text)) < 0 {
				return false, nil
			}
		}
		return true, nil
	case c.inputs+c.outputs != 3 || c.rows < len(head)-1:
		return false, nil
	}
	// With one row on each line, only the number of lines tells them apart.
	rows, err := t.countLines()
	if rows-1 == c.rows {
		t.Notes = append(t.Notes, fmt.Sprintf("line %d is read as FANN's counts (--format csv reads it as a row)", head[0].number))
	}
	return rows-1 == c.rows, err
}

// countLines counts the lines that are not blank, and stays at the start. It gives 0 for a stream that goes on past its head.
func (t *Table) countLines() (count int, err error) {
	if t.lines.ended {
		return len(t.lines.ahead), nil
	} else if t.restart == nil {
		return 0, nil
	}
	for ; err == nil; count++ {
		_, err = t.lines.next()
	}
	if err != io.EOF {
		return 0, err
	}
	return count - 1, t.restart()
}

func (t *Table) openFANN() error {
	f, ok := &fann{Table: t}, false
	if err := f.take(3); err != nil && err != io.EOF {
		return err
	}
	if f.fannCounts, ok = parseFANNCounts(f.cells); !ok {
		return t.Fault(0, english.Quote(strings.Join(f.cells, " "))+" is not a FANN header", "start with the numbers of rows, inputs and outputs")
	}
	if err := cmp.Or(t.CheckSize(f.rows, f.inputs), t.CheckSize(1, f.outputs)); err != nil {
		return err
	}
	for i := range f.inputs {
		t.Columns = append(t.Columns, Column{Name: fmt.Sprint("x", i+1), Kind: Numeric})
	}
	class := Column{Name: "output"}
	if f.outputs > 1 {
		class.Kind = Nominal
	}
	t.Columns, t.Class, t.Next = append(t.Columns, class), f.inputs, f.row
	return nil
}

func (f *fann) row() ([]string, error) {
	if f.rowsRead == f.rows {
		if err := f.take(1); err != nil {
			return nil, err
		}
		return nil, f.Fault(0, fmt.Sprintf("the file goes on after the %d rows that its first line counts", f.rows), "correct the count, or give --format csv if this is a plain table")
	}
	if err := f.take(f.inputs + f.outputs); err == io.EOF {
		return nil, f.Fault(0, fmt.Sprintf("the file ends after %d of the %d rows that its first line counts", f.rowsRead, f.rows), "get the whole file, correct the count, or give --format csv if this is a plain table")
	} else if err != nil {
		return nil, err
	}
	if outputs := f.cells[f.inputs:]; f.outputs > 1 {
		class := highOutput(outputs)
		if class < 0 {
			return nil, f.Fault(0, "the outputs "+english.Quote(strings.Join(outputs, " "))+" do not mark one class", "make one output high and the others equally low; gradsweep does not do regression")
		}
		outputs[0] = fmt.Sprintf("%0*d", len(strconv.Itoa(f.outputs-1)), class) // padded, so that sorting keeps the outputs' order
	}
	f.rowsRead++
	f.Line = f.rowLine
	return f.cells[:f.inputs+1], nil
}

// take puts the next n numbers in cells.
func (f *fann) take(n int) error {
	for f.cells = f.cells[:0]; len(f.cells) < n; {
		if len(f.unread) == 0 {
			l, err := f.nextLine()
			if err != nil {
				return err
			}
			f.unread, f.unreadLine = strings.Fields(l.text), l.number
		}
		if f.Line = f.unreadLine; len(f.cells) == 0 {
			f.rowLine = f.Line
		}
		taken := min(n-len(f.cells), len(f.unread))
		f.cells, f.unread = append(f.cells, f.unread[:taken]...), f.unread[taken:]
	}
	return nil
}

// highOutput returns the index of the one output that is above all the others, which are equal; or -1.
func highOutput(outputs []string) int {
	var values []float64
	for _, output := range outputs {
		value, reading := Point.Parse(output)
		if reading != Number {
			return -1
		}
		values = append(values, value)
	}
	low, high := slices.Min(values), slices.Max(values)
	class := slices.Index(values, high)
	for i, value := range values {
		if (value == low) == (i == class) {
			return -1
		}
	}
	return class
}
