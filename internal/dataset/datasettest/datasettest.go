// Package datasettest has what the tests of reading, splitting and scaling share.
package datasettest

import (
	"errors"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
)

// LoadText loads a table as if from standard input.
func LoadText(text string, o api.ReadOptions) (*dataset.Set, error) {
	o.Stdin = strings.NewReader(text)
	return dataset.Load("-", o)
}

// WantFault checks for an *api.InputError with a cause and a remedy, whose message has all the parts.
func WantFault(t *testing.T, err error, parts ...string) {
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

// RepeatRows joins n rows made by a function.
func RepeatRows(n int, row func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(row(i) + "\n")
	}
	return text.String()
}
