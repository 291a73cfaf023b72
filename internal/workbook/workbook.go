// Package workbook turns a sheet of an xlsx file into CSV, with each row on the line of its number, so that one reader
// finds the table in both. docs/formats.md gives the rules.
package workbook

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/sync/errgroup"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/table"
)

// maxUnzipped limits a workbook's files, and the text made from them. docs/data.md lists it.
const maxUnzipped = 1 << 30

type workbook struct {
	*excelize.File
	ctx      context.Context
	name     string // for messages
	date1904 bool
	// uncalculated names cells, of any sheet, whose formulas have no stored result.
	uncalculated []string
}

// Open reads the sheet that o.Sheet names, or else the only one that holds a table.
func Open(ctx context.Context, file table.File, o table.Options) (_ table.Opener, err error) {
	w := &workbook{ctx: ctx, name: file.Name}
	defer w.explain(&err)
	archive, err := zip.NewReader(file.Content, file.Content.Size())
	if err != nil {
		return nil, err
	}
	if err := w.checkArchive(archive); err != nil {
		return nil, err
	}
	var damage errgroup.Group // finding it takes more than half as long as reading the sheet
	damage.Go(func() error { return w.checkParts(archive) })
	sheet, err := w.read(file.Content, o)
	if err := cmp.Or(damage.Wait(), err); err != nil {
		return nil, err
	}
	return func(ctx context.Context, o table.Options) (*table.Table, error) {
		o.Format, o.Separator, o.Encoding = "csv", "comma", ""
		t, err := table.Open(ctx, file.Name, bytes.NewReader(sheet.text), o)
		if err == nil {
			t.Format = "xlsx"
		}
		return t, err
	}, w.checkFormulas(sheet)
}

func (w *workbook) read(content io.Reader, o table.Options) (_ sheetText, err error) {
	defer w.explain(&err)
	// With both limits equal the library makes no temporary files, which an interrupt would leave behind. So it needs no closing.
	if w.File, err = excelize.OpenReader(content, excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzipped}); err != nil {
		return sheetText{}, err
	}
	if err := w.replaceNumberFormats(); err != nil {
		return sheetText{}, err
	}
	sheet, err := w.chooseSheet(o)
	if err != nil {
		return sheetText{}, err
	}
	return w.sheetAsCSV(sheet)
}

// explain turns the library's error, or its panic, into a refusal. It must be deferred.
func (w *workbook) explain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
	if w.ctx.Err() != nil {
		*err = context.Cause(w.ctx)
	} else if *err != nil && !errors.Is(*err, badinput.Err) {
		*err = w.fault("the workbook or zip archive is cut short or damaged ("+english.Printable(fmt.Sprintf("%.200v", *err))+")", "download or save it again")
	}
}

func (w *workbook) fault(cause, remedy string) *api.InputError {
	return &api.InputError{File: w.name, Cause: cause, Remedy: remedy}
}

func (w *workbook) tooLarge() error {
	return w.fault(fmt.Sprintf("the workbook unpacks to more than the limit of %d GiB", maxUnzipped>>30), "save the sheet as CSV")
}

func (w *workbook) chooseSheet(o table.Options) (string, error) {
	sheets := w.GetSheetList()
	if len(sheets) == 0 {
		return "", w.fault("the file is an Office document with no sheets", "save the table as xlsx or CSV")
	}
	if o.Sheet != "" {
		if i := slices.IndexFunc(sheets, func(name string) bool { return strings.EqualFold(name, o.Sheet) }); i >= 0 {
			return sheets[i], nil
		}
		if number, err := strconv.Atoi(o.Sheet); err == nil && 1 <= number && number <= len(sheets) {
			return sheets[number-1], nil
		}
		if o.Expect == nil || len(sheets) > 1 { // a test file gets the training file's flags
			return "", w.fault("there is no sheet "+english.Quote(o.Sheet), "give --sheet one of "+english.QuoteSome(sheets, 12))
		}
	}
	var best []string
	fullest := empty
	for _, sheet := range sheets {
		if visible, _ := w.GetSheetVisible(sheet); !visible {
			continue
		}
		switch holds, err := w.contentOf(sheet); {
		case err != nil:
			return "", err
		case holds > fullest:
			best, fullest = []string{sheet}, holds
		case holds == fullest:
			best = append(best, sheet)
		}
	}
	switch {
	case fullest == empty:
		return "", w.fault("every sheet is empty or hidden", "give a workbook with a row for each example, or name a hidden sheet with --sheet")
	case len(best) > 1:
		fault := w.fault(fmt.Sprintf("%d sheets hold tables: %s", len(best), english.QuoteSome(best, 12)), "choose one with --sheet")
		fault.Flags = []string{"--sheet", best[0]}
		return "", fault
	}
	return best[0], nil
}

// What a sheet holds.
const (
	empty   = iota
	remarks // or a table of one column
	aTable  // at least two rows of two cells
)

// contentOf judges a sheet by its first rows.
func (w *workbook) contentOf(sheet string) (int, error) {
	const mostRows = 100
	rows, wide := 0, 0
	err := w.eachRow(sheet, func(_ int, cells []string) error {
		if rows++; isWide(cells) {
			wide++
		}
		if rows == mostRows || wide == 2 {
			return io.EOF
		}
		return nil
	})
	if wide == 2 {
		return aTable, err
	}
	return min(rows, remarks), err
}
