package host

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/mat"

	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/store"
)

// Data is a classification task, read and encoded. It is never changed, so it can serve many calls at once.
type Data struct {
	set     *dataset.Set
	reading reading
}

// reading holds all but the source that is needed to read the data again. The store keeps it as JSON.
type reading struct {
	Options dataset.Options `json:"options,omitzero"`
	Test    string          `json:"test,omitempty"`
	Rules   int             `json:"rules,omitempty"` // dataset.RulesVersion at the time; the first release wrote none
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

	Stdin io.Reader // the source "-"; os.Stdin if nil
}

// Load reads a bundled set by its name, a file, or standard input for "-".
func Load(source string, options ReadOptions) (*Data, error) {
	return load(context.Background(), source, options)
}

func load(ctx context.Context, source string, options ReadOptions) (*Data, error) {
	set, err := dataset.LoadContext(ctx, source, dataset.Options(options))
	if err != nil {
		return nil, classified(err)
	}
	return &Data{set, reading{Options: dataset.Options(options)}}, nil
}

// LoadAll is like [Load], but a source may also be a folder of files, or "bundled" for all the embedded sets.
func LoadAll(sources []string, options ReadOptions) ([]*Data, error) {
	sources, err := dataset.Expand(sources)
	if err != nil {
		return nil, classified(err)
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
		return nil, classified(err)
	}
	return &Data{set: set}, nil
}

// WithTest returns the data with the rows of another source as the test part
// of every trial. A grid's Split must then give the test part 0.
func (d *Data) WithTest(source string) (*Data, error) {
	return d.withTest(context.Background(), source)
}

func (d *Data) withTest(ctx context.Context, source string) (*Data, error) {
	set, err := d.set.WithTestContext(ctx, source, d.reading.Options)
	if err != nil {
		return nil, classified(err)
	}
	return &Data{set, reading{Options: d.reading.Options, Test: absolute(source)}}, nil
}

func (r reading) encode() string {
	r.Rules = dataset.RulesVersion
	text, _ := json.Marshal(r) // strings and numbers cannot fail
	return string(text)
}

// reload reads a stored data set's source again, as it was read then.
func reload(ctx context.Context, source, encoded string) (*Data, error) {
	var r reading
	if encoded != "" {
		if err := json.Unmarshal([]byte(encoded), &r); err != nil {
			return nil, badInput("the stored options for reading %s are damaged (%v): name the data after the folder", source, err)
		}
	}
	d, err := load(ctx, source, ReadOptions(r.Options))
	if err != nil || r.Test == "" {
		return d, err
	}
	return d.withTest(ctx, r.Test)
}

// explainOlderRules adds to an error about data that differs from a stored set, if
// an earlier release stored that set: the same file may then be read differently.
func explainOlderRules(err error, stored store.Dataset) error {
	var r reading
	if stored.Source == "" || json.Unmarshal([]byte(cmp.Or(stored.Reading, "{}")), &r) != nil || r.Rules >= dataset.RulesVersion {
		return err
	}
	return fmt.Errorf("%w\nif neither the file nor the flags have changed, the cause is that an earlier gradsweep stored these results, "+
		"and this one reads the file differently (`gradsweep data` shows how): `gradsweep report` still opens them, but new runs need another folder", err)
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
