package dataset_test

import (
	"errors"
	"flag"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	. "github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/source"
)

// formsFolder holds one made-up table of 12 fruit, in every form that is read.
const formsFolder = "../../testdata/data"

func loadText(text string, o api.ReadOptions) (*Set, error) {
	o.Stdin = strings.NewReader(text)
	return Load("-", o)
}

// must turns a failure to set a test up into a panic, which fails the test with its place.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// wantFault checks for an *api.InputError with a cause and a remedy, whose message has all the parts.
func wantFault(t *testing.T, err error, parts ...string) {
	t.Helper()
	var fault *api.InputError
	if !errors.As(err, &fault) || fault.Cause == "" || fault.Remedy == "" {
		t.Fatalf("got %v, want an *api.InputError with a cause and a remedy", err)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the message %q lacks %q", err, part)
		}
	}
}

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// repeatRows joins n rows made by a function.
func repeatRows(n int, row func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(row(i) + "\n")
	}
	return text.String()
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
