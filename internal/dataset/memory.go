package dataset

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// FromRows makes a set of numbers in memory, with a label for each row. NaN is missing.
// The columns have no names, so a file for the same model is matched by position, class last.
func FromRows(name string, rows, columns int, at func(i, j int) float64, labels []string) (*Set, error) {
	fault := func(cause, remedy string) (*Set, error) { return nil, &Error{File: name, Cause: cause, Remedy: remedy} }
	classes := slices.Clone(labels)
	slices.Sort(classes)
	classes = slices.Clone(slices.Compact(classes))
	switch {
	case rows < 1 || columns < 1:
		return fault(fmt.Sprintf("the data is %d rows by %d columns", rows, columns), "give at least two rows and one column")
	case len(labels) != rows:
		return fault(fmt.Sprintf("there are %s for %s", plural(len(labels), "label"), plural(rows, "row")), "give one label for each row")
	case classes[0] == "":
		return fault(fmt.Sprintf("the label at index %d is empty", slices.Index(labels, "")), "give every row a class")
	case len(classes) == 1:
		return fault("there is only one class, "+table.Quote(classes[0]), "add rows of another class")
	case len(classes) > maxCategories:
		return fault(fmt.Sprintf("there are %d classes, and the limit is %d", len(classes), maxCategories), "give labels, not measurements: gradsweep does not do regression")
	}
	if err := checkSize(name, rows, columns); err != nil {
		return nil, err
	}
	data := &mlp.Data{Inputs: columns, Classes: len(classes), Raw: make([]float32, rows*columns), Labels: make([]int32, rows)}
	s := &Set{Name: name, Data: data, format: "memory", gaps: make([]int, columns+1), reasons: make([]string, columns+1)}
	for i, label := range labels {
		class, _ := slices.BinarySearch(classes, label)
		data.Labels[i] = int32(class)
		for j := range columns {
			value := at(i, j)
			raw, ok := toRaw(value)
			if !ok {
				return fault(fmt.Sprintf("the value %g at index (%d, %d) is beyond the range of float32", value, i, j), "rescale the column, or use NaN for a missing value")
			}
			if math.IsNaN(value) {
				raw = gap
				s.gaps[j]++
			}
			data.Row(i)[j] = raw
		}
	}
	s.Schema.Columns = append(slices.Repeat([]Column{{Type: numeric, Role: roleInput}}, columns), Column{Type: nominal, Role: roleClass, Categories: classes})
	return s, s.finish(context.Background())
}
