package dataset_test

import (
	"flag"
	"io"
	"os"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	. "github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/dataset/datasettest"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/source"
)

// formsFolder holds one made-up table of 12 fruit, in every form that is read.
const formsFolder = "../../testdata/data"

var loadText, wantFault, repeatRows = datasettest.LoadText, datasettest.WantFault, datasettest.RepeatRows

// must turns a failure to set a test up into a panic, which fails the test with its place.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// opened opens a source until the test ends.
func opened(t *testing.T, name string, stdin io.Reader) *source.Source {
	src := must(source.Open(name, stdin))
	t.Cleanup(src.Close)
	return src
}

func withTest(t *testing.T, s *Set, name string, o api.ReadOptions) (*Set, error) {
	return s.WithTest(t.Context(), opened(t, name, o.Stdin), o)
}

func readText(t *testing.T, text io.Reader, s schema.Schema, keep []string, o api.ReadOptions) (*Reader, error) {
	return NewReader(t.Context(), opened(t, "-", text), s, keep, o)
}
