package transform

import (
	"errors"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
)

func loadText(text string, o api.ReadOptions) (*dataset.Set, error) {
	o.Stdin = strings.NewReader(text)
	return dataset.Load("-", o)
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

// repeatRows joins n rows made by a function.
func repeatRows(n int, row func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(row(i) + "\n")
	}
	return text.String()
}

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}
