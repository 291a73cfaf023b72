package host

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/mat"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/dataset/bundled"
	"github.com/gradsweep/gradsweep/internal/source"
)

// Data is a classification or a regression task, read and encoded. It is never changed, so it can serve many calls at once.
type Data struct {
	set     *dataset.Set
	reading dataset.Reading
}

// The types that describe data. Package [api] lists their fields.
type (
	// ReadOptions say how to read a table where that cannot be inferred.
	ReadOptions = api.ReadOptions
	// TypedColumn is one column of a table in memory.
	TypedColumn = api.TypedColumn
	// Description says how data was read.
	Description = api.Description
	// Column says how one column was read.
	Column = api.Column
	// ClassCount is the number of rows in a class.
	ClassCount = api.ClassCount
	// Bundle describes a data set that [Load] knows by name.
	Bundle = api.Bundle
)

// Bundled lists the data sets that [Load] knows by name.
func Bundled() []Bundle { return bundled.All() }

// Describe says how the data was read.
func (d *Data) Describe() Description { return d.set.Describe() }

func newData(set *dataset.Set, reading dataset.Reading, err error) (*Data, error) {
	if err != nil {
		return nil, err
	}
	return &Data{set, reading}, nil
}

// Load reads a bundled set by its name, a file, or standard input for "-".
func Load(name string, options ReadOptions) (*Data, error) {
	set, err := dataset.Load(name, options)
	return newData(set, dataset.Reading{Options: options}, err)
}

// LoadAll is like [Load], but a name may also be a folder of files, or "bundled" for all the embedded sets.
func LoadAll(names []string, options ReadOptions) ([]*Data, error) {
	names, err := source.Expand(names)
	if err != nil {
		return nil, err
	}
	all := make([]*Data, len(names))
	for i, name := range names {
		if all[i], err = Load(name, options); err != nil {
			if fault, ok := errors.AsType[*InputError](err); ok && len(names) > 1 {
				fault.Flags = nil // they would apply to the other files too
			}
			return nil, err
		}
	}
	return all, nil
}

// FromColumns copies a table from memory. The columns' types are believed, and their roles are found and checked as a file's are.
// So options can name the class or the target, the groups, and columns to leave out. Those that describe a file's format are not used.
func FromColumns(name string, columns []TypedColumn, options ReadOptions) (*Data, error) {
	set, err := dataset.Read(context.Background(), source.FromColumns(name, columns), options)
	return newData(set, dataset.Reading{Options: options}, err)
}

// FromMatrix copies data from memory: a row of x for each label. Every column is an input, and NaN is a missing value.
func FromMatrix(name string, x mat.Matrix, labels []string) (*Data, error) {
	set, err := dataset.FromMatrix(name, x, labels)
	return newData(set, dataset.Reading{}, err)
}

// FromMatrixTargets is like [FromMatrix], for a regression: a row of x for each target.
func FromMatrixTargets(name string, x mat.Matrix, targets []float64) (*Data, error) {
	set, err := dataset.FromMatrixTargets(name, x, targets)
	return newData(set, dataset.Reading{}, err)
}

// WithTest returns the data with the rows of another source as the test part
// of every trial. A grid's Split must then give the test part 0.
func (d *Data) WithTest(name string) (*Data, error) {
	src, err := source.Open(name, d.reading.Options.Stdin)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	return d.withTest(src)
}

// WithTestColumns is like [Data.WithTest], for typed columns.
func (d *Data) WithTestColumns(columns []TypedColumn) (*Data, error) {
	return d.withTest(source.FromColumns("test columns", columns))
}

func (d *Data) withTest(src *source.Source) (*Data, error) {
	set, err := d.set.WithTest(context.Background(), src, d.reading.Options)
	return newData(set, dataset.Reading{Options: d.reading.Options, Test: src.Path}, err)
}
