//go:build textonly

package source

import (
	"context"
	"io"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/table"
)

type parquetPart struct {
	Name    string
	Content *io.SectionReader
}

func openParquet(label string, _ ...parquetPart) (opener, error) { return nil, notText(label) }

func openWorkbook(_ context.Context, label string, _ *io.SectionReader, _ table.Options) (opener, error) {
	return nil, notText(label)
}

func notText(label string) error {
	return &api.InputError{File: label, Cause: "this build reads neither Parquet nor Excel", Remedy: "build without the tag textonly, or save the table as CSV"}
}
