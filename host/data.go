package host

import (
	"io"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/mat"

	"github.com/gradsweep/gradsweep/internal/dataset"
)

// Data is a classification or a regression task, read and encoded. It is never changed, so it can serve many calls at once.
type Data struct {
	set     *dataset.Set
	reading dataset.Reading
}

// ReadOptions say how to read a file where that cannot be inferred. The zero value infers everything.
// Each field is named after its flag; docs/data.md describes them.
type ReadOptions struct {
	Class      string
	Ignore     []string
	Nominal    []string
	Numeric    []string
	Missing    []string // further cells that mark a missing value
	NotMissing []string // cells such as NA that are categories, not missing values

	Encoding  string
	Format    string // csv, arff, keel, libsvm or fann
	Separator string // comma, semicolon, tab, space, or one character
	Header    string // yes or no
	Decimal   string // point or comma
	Skip      int    // lines to pass over at the top

	Regress string // the target of a regression, in place of Class
	Group   string // rows with one value in this column stay on one side of every split

	Stdin io.Reader // the source "-"; os.Stdin if nil
}

// Load reads a bundled set by its name, a file, or standard input for "-".
func Load(source string, options ReadOptions) (*Data, error) {
	set, err := dataset.Load(source, dataset.Options(options))
	if err != nil {
		return nil, err
	}
	return &Data{set, dataset.Reading{Options: dataset.Options(options)}}, nil
}

// LoadAll is like [Load], but a source may also be a folder of files, or "bundled" for all the embedded sets.
func LoadAll(sources []string, options ReadOptions) ([]*Data, error) {
	sources, err := dataset.Expand(sources)
	if err != nil {
		return nil, err
	}
	all := make([]*Data, len(sources))
	for i, source := range sources {
		if all[i], err = Load(source, options); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// FromMatrix copies data from memory: a row of x for each label. NaN is a missing value.
func FromMatrix(name string, x mat.Matrix, labels []string) (*Data, error) {
	if x == nil {
		return nil, badInput("%q has no matrix: pass one with a row for each label", name)
	}
	rows, columns := x.Dims()
	set, err := dataset.FromRows(name, rows, columns, x.At, labels)
	if err != nil {
		return nil, err
	}
	return &Data{set: set}, nil
}

// FromMatrixTargets is like [FromMatrix], for a regression: a row of x for each target.
func FromMatrixTargets(name string, x mat.Matrix, targets []float64) (*Data, error) {
	if x == nil {
		return nil, badInput("%q has no matrix: pass one with a row for each target", name)
	}
	rows, columns := x.Dims()
	set, err := dataset.FromRowsTargets(name, rows, columns, x.At, targets)
	if err != nil {
		return nil, err
	}
	return &Data{set: set}, nil
}

// WithTest returns the data with the rows of another source as the test part
// of every trial. A grid's Split must then give the test part 0.
func (d *Data) WithTest(source string) (*Data, error) {
	set, err := d.set.WithTest(source, d.reading.Options)
	if err != nil {
		return nil, err
	}
	return &Data{set, dataset.Reading{Options: d.reading.Options, Test: absolute(source)}}, nil
}

// absolute makes a file's path absolute, and leaves other sources as they are.
func absolute(source string) string {
	if _, err := os.Stat(source); err != nil {
		return source
	}
	if path, err := filepath.Abs(source); err == nil {
		return path
	}
	return source
}
