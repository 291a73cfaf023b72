//go:build !textonly

package source

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"github.com/gradsweep/gradsweep/internal/parquet"
	"github.com/gradsweep/gradsweep/internal/table"
	"github.com/gradsweep/gradsweep/internal/workbook"
)

// Only this file brings in the large libraries for Parquet and Excel. The build tag textonly leaves it out.

type parquetPart = parquet.Part

func openParquet(label string, parts ...parquetPart) (opener, error) {
	file, err := parquet.Open(label, parts...)
	return func(ctx context.Context, o table.Options) (*table.Table, error) {
		t, err := file.Table(ctx)
		t.Named = t.Named && o.Header != "no"
		return t, cmp.Or(o.Check(), err)
	}, err
}

func openWorkbook(ctx context.Context, label string, content *io.SectionReader, o table.Options) (opener, error) {
	text, err := workbook.CSV(ctx, label, content, o)
	return func(ctx context.Context, o table.Options) (*table.Table, error) {
		return table.OpenSheet(ctx, label, bytes.NewReader(text), o)
	}, err
}
