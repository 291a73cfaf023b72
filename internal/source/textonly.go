//go:build textonly

package source

import (
	"context"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/table"
)

func openParquet(label string, _ ...table.File) (table.Opener, error) { return nil, notText(label) }

func openWorkbook(_ context.Context, file table.File, _ table.Options) (table.Opener, error) {
	return nil, notText(file.Name)
}

func notText(label string) error {
	return &api.InputError{File: label, Cause: "this build reads neither Parquet nor Excel", Remedy: "build without the tag textonly, or save the table as CSV"}
}
