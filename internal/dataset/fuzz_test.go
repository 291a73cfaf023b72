package dataset_test

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/host/api"
	. "github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/source"
	"github.com/gradsweep/gradsweep/internal/split"
	"github.com/gradsweep/gradsweep/internal/transform"
)

func FuzzAnyFormat(f *testing.F) { fuzzLoad(f, "", "*") }
func FuzzDelimited(f *testing.F) { fuzzLoad(f, "csv", "*.csv", "*.txt", "*.data") }
func FuzzARFF(f *testing.F)      { fuzzLoad(f, "arff", "*.arff", "keel*") }
func FuzzLIBSVM(f *testing.F)    { fuzzLoad(f, "libsvm", "libsvm*") }
func FuzzFANN(f *testing.F)      { fuzzLoad(f, "fann", "fann*") }

// fuzzLoad checks that any bytes give an *api.InputError or a set that can be trained on,
// and likewise as the test file of a known set.
func fuzzLoad(f *testing.F, format string, seeds ...string) {
	for _, pattern := range seeds {
		for _, path := range must(filepath.Glob(filepath.Join(formsFolder, pattern))) {
			f.Add(must(os.ReadFile(path)))
		}
	}
	known := must(Load(filepath.Join(formsFolder, "libsvm"), api.ReadOptions{}))
	f.Fuzz(func(t *testing.T, content []byte) {
		check := func(s *Set, err error) {
			var fault *api.InputError
			if err == nil {
				checkSound(t, s)
			} else if !errors.As(err, &fault) || fault.Cause == "" || fault.Remedy == "" || strings.ContainsAny(err.Error(), "\n\x1b") || strings.Contains(fault.Cause, "changed while") {
				t.Fatalf("the error %q is not a one-line *api.InputError about the content", err)
			}
		}
		check(Load("-", api.ReadOptions{Format: format, Stdin: bytes.NewReader(content)}))
		check(withTest(t, known, "-", api.ReadOptions{Format: format, Stdin: bytes.NewReader(content)}))
	})
}

func checkSound(t *testing.T, s *Set) {
	if err := s.Schema.Validate(); err != nil {
		t.Fatal(err)
	}
	if line := s.Describe().Line(); strings.ContainsAny(line, "\n\x1b") {
		t.Fatalf("the description %q is not one plain line", line)
	}
	for class, rows := range s.ClassCounts {
		if rows == 0 {
			t.Fatalf("the class %q has no rows", s.ClassNames[class])
		}
	}
	trial := must(transform.Trials(t.Context(), s, split.Options{Seed: 1, Shares: [3]float64{100, 0, 0}, ByRow: s.TestRows > 0}, "standard", 1))[0]
	inputs := make([]float32, s.Data.Inputs)
	for position := range trial.Rows {
		if trial.Pattern(position, inputs); !mlp.Finite(inputs) {
			t.Fatalf("position %d has the inputs %v", position, inputs)
		}
	}
}

func TestAnyTypedColumnsLoadOrAreRefused(t *testing.T) {
	numbers := rapid.SampledFrom([]float64{0, 1, 2, -0.5, 1e6, 1e-300, 1e30, math.NaN()})
	words := rapid.SampledFrom([]string{"", " ", "NA", "-", "1", "1.0", "1,5", "True", "true", "5 kg", "2020-01-01", "a\nb"})
	rapid.Check(t, func(t *rapid.T) {
		rows, columns := rapid.IntRange(2, 14).Draw(t, "rows"), make([]api.TypedColumn, 3)
		for i := range columns {
			c := &columns[i]
			if c.Name = rapid.SampledFrom([]string{"", "id", "x", "label"}).Draw(t, "name"); rapid.Bool().Draw(t, "numeric") {
				c.Numbers = rapid.SliceOfN(numbers, rows, rows).Draw(t, "numbers")
			} else {
				c.Categories = rapid.SliceOfN(words, rows, rows).Draw(t, "categories")
			}
		}
		o := rapid.SampledFrom([]api.ReadOptions{{}, {Regress: "3"}, {Group: "1"}, {Numeric: []string{"2"}}, {Missing: []string{"1"}}}).Draw(t, "options")
		s, err := Read(t.Context(), source.FromColumns("random", columns), o)
		if err == nil {
			s, err = s.WithTest(t.Context(), source.FromColumns("random", columns), o)
			if err != nil || s.TestRows != s.OwnRows() {
				t.Fatalf("as their own test rows they give %v", err)
			}
		} else if _, refused := errors.AsType[*api.InputError](err); !refused || strings.Contains(err.Error(), "changed while") {
			t.Fatal(err)
		}
	})
}
