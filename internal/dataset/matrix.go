package dataset

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/table"
)

// FromMatrix makes a set of numbers in memory, with a label for each row. NaN is missing.
// The columns have no names, so a file for the same model is matched by position, class last.
func FromMatrix(name string, x mat.Matrix, labels []string) (*Set, error) {
	s, err := unlabelledRows(name, x, len(labels), "label")
	if err != nil {
		return nil, err
	}
	classes := slices.Clone(slices.Compact(slices.Sorted(slices.Values(labels))))
	switch {
	case classes[0] == "":
		return nil, matrixFault(name, fmt.Sprintf("the label at index %d is empty", slices.Index(labels, "")), "give every row a class")
	case len(classes) == 1:
		return nil, matrixFault(name, "there is only one class, "+english.Quote(classes[0]), "add rows of another class")
	case len(classes) > table.MaxCategories:
		return nil, matrixFault(name, fmt.Sprintf("there are %d classes, and the limit is %d", len(classes), table.MaxCategories), "give labels, or pass measurements to FromMatrixTargets")
	}
	for i, label := range labels {
		class, _ := slices.BinarySearch(classes, label)
		s.Data.Labels[i] = int32(class)
	}
	s.Data.Classes, s.Schema.Columns = len(classes), append(s.Schema.Columns, schema.Column{Type: api.TypeNominal, Role: api.RoleClass, Categories: classes})
	s.recordRanges()
	return s, s.finish(context.Background())
}

// FromMatrixTargets is like FromMatrix, for a regression.
func FromMatrixTargets(name string, x mat.Matrix, targets []float64) (*Set, error) {
	s, err := unlabelledRows(name, x, len(targets), "target")
	if err != nil {
		return nil, err
	}
	origin := originOf(len(targets), func(i int) float64 { return targets[i] })
	for i, target := range targets {
		raw, fits := table.Float32(target - origin)
		if !fits || math.IsNaN(target) {
			return nil, matrixFault(name, fmt.Sprintf("the target at index %d is %g", i, target), "give every row a number within the range of float32")
		}
		s.Data.Targets = append(s.Data.Targets, raw)
	}
	s.Data.Classes, s.Schema.Columns = 1, append(s.Schema.Columns, schema.Column{Type: api.TypeNumeric, Role: api.RoleTarget, Origin: origin})
	if err := s.checkTargetVaries(name); err != nil {
		return nil, err
	}
	s.recordRanges()
	return s, s.finish(context.Background())
}

// unlabelledRows copies the inputs, for so many outputs of a kind.
func unlabelledRows(name string, x mat.Matrix, outputs int, kind string) (*Set, error) {
	if x == nil {
		return nil, matrixFault(name, "there is no matrix", "pass one with a row for each "+kind)
	}
	rows, columns := x.Dims()
	switch {
	case rows < 1 || columns < 1:
		return nil, matrixFault(name, fmt.Sprintf("the data is %d rows by %d columns", rows, columns), "give at least two rows and one column")
	case outputs != rows:
		return nil, matrixFault(name, fmt.Sprintf("there are %s for %s", english.Count(outputs, kind), english.Count(rows, "row")), "give one "+kind+" for each row")
	}
	if err := schema.CheckSize(name, rows, columns); err != nil {
		return nil, err
	}
	data := &mlp.Data{Inputs: columns, Raw: mlp.NewRaw(rows, columns), Labels: make([]int32, rows)}
	s := &Set{Name: name, Data: data, format: "memory", gaps: make([]int, columns+1)}
	s.Schema.Seen = make([]schema.Seen, columns+1)
	for j := range columns {
		origin := originOf(rows, func(i int) float64 { return x.At(i, j) })
		s.Schema.Columns = append(s.Schema.Columns, schema.Column{Type: api.TypeNumeric, Role: api.RoleInput, Origin: origin})
	}
	for i := range rows {
		for j := range columns {
			value := x.At(i, j)
			raw, ok := table.Float32(value - s.Schema.Columns[j].Origin)
			if !ok {
				return nil, matrixFault(name, fmt.Sprintf("the value %g at index (%d, %d) is beyond the range of float32", value, i, j), "rescale the column, or use NaN for a missing value")
			}
			if math.IsNaN(value) {
				raw = gap
				s.gaps[j]++
			}
			data.Row(i)[j] = raw
		}
	}
	return s, nil
}

// originOf finds a column's origin from its first values.
func originOf(rows int, valueAt func(row int) float64) float64 {
	var values []float64
	for row := range min(rows, 1000) {
		if value := valueAt(row); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return schema.OriginOf(values)
}

func matrixFault(name, cause, remedy string) error {
	return &api.InputError{File: name, Cause: cause, Remedy: remedy}
}
