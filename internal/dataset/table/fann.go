package table

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// fann reads FANN's training files: a line of counts, then for each row a line of inputs and a line of outputs.
type fann struct {
	*Table
	rows, inputs, outputs int
	read                  int
}

func fannCounts(text string) (f fann, ok bool) {
	fields := strings.Fields(text)
	if len(fields) != 3 {
		return f, false
	}
	for i, count := range []*int{&f.rows, &f.inputs, &f.outputs} {
		var err error
		if *count, err = strconv.Atoi(fields[i]); err != nil || *count < 1 {
			return f, false
		}
	}
	return f, true
}

func looksLikeFANN(head []line) bool {
	f, ok := fannCounts(head[0].text)
	if !ok || len(head) < 3 || len(strings.Fields(head[1].text)) != f.inputs || len(strings.Fields(head[2].text)) != f.outputs {
		return false
	}
	// Three inputs and three outputs look like any table of three columns, unless every second line marks a class.
	for i := 2; f.inputs == 3 && f.outputs == 3 && i < len(head); i += 2 {
		if hottest(strings.Fields(head[i].text)) < 0 {
			return false
		}
	}
	return true
}

func (t *Table) openFANN() error {
	l, _ := t.nextLine() // the head is never empty
	f, ok := fannCounts(l.text)
	if !ok {
		return t.Fault(0, Quote(l.text)+" is no FANN header", "start with the numbers of rows, inputs and outputs")
	}
	if err := t.CheckSize(f.rows, f.inputs); err != nil {
		return err
	}
	for i := range f.inputs {
		t.Columns = append(t.Columns, Column{Name: fmt.Sprint("x", i+1), Kind: Numeric})
	}
	t.Columns = append(t.Columns, Column{Name: "output"})
	f.Table = t
	t.Class, t.next = f.inputs, f.row
	return nil
}

func (f *fann) row() ([]string, error) {
	if f.read == f.rows {
		if _, err := f.nextLine(); err != nil {
			return nil, err
		}
		return nil, f.Fault(0, fmt.Sprintf("the file goes on after the %d rows that its first line counts", f.rows), "correct the count")
	}
	cells, err := f.fields(f.inputs, "inputs")
	if err != nil {
		return nil, err
	}
	start := f.line
	outputs, err := f.fields(f.outputs, "outputs")
	if err != nil {
		return nil, err
	}
	label := outputs[0]
	if f.outputs > 1 {
		class := hottest(outputs)
		if class < 0 {
			return nil, f.Fault(0, "the outputs "+Quote(strings.Join(outputs, " "))+" do not mark one class", "make one output high and the others equally low; gradsweep does not do regression")
		}
		label = fmt.Sprintf("%0*d", len(strconv.Itoa(f.outputs-1)), class) // padded, so that sorting keeps the outputs' order
	}
	f.read++
	f.line = start
	return append(cells, label), nil
}

func (f *fann) fields(want int, what string) ([]string, error) {
	l, err := f.nextLine()
	if err == io.EOF {
		return nil, f.Fault(0, fmt.Sprintf("the file ends after %d of the %d rows that its first line counts", f.read, f.rows), "get the whole file, or correct the count")
	} else if err != nil {
		return nil, err
	}
	fields := strings.Fields(l.text)
	if len(fields) != want {
		return nil, f.Fault(0, fmt.Sprintf("the line's number of %s is %d, but the first line says %d", what, len(fields), want), "mend the line")
	}
	return fields, nil
}

// hottest returns the index of the one output that is above all the others, which are equal; or -1.
func hottest(outputs []string) int {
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
