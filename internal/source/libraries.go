//go:build !textonly

package source

import (
	"github.com/gradsweep/gradsweep/internal/parquet"
	"github.com/gradsweep/gradsweep/internal/workbook"
)

// Only this file brings in the large libraries for Parquet and Excel. The build tag textonly leaves it out.
var (
	openParquet  = parquet.Open
	openWorkbook = workbook.Open
)
