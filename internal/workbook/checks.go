package workbook

import (
	"archive/zip"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"

	"github.com/gradsweep/gradsweep/host/api"
)

// checkArchive refuses what is not an xlsx file, or is too large.
func (w *workbook) checkArchive(archive *zip.Reader) error {
	has := func(name string) bool {
		return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return strings.EqualFold(f.Name, name) })
	}
	switch {
	case has("content.xml"), has("xl/workbook.bin"), has("Index/Document.iwa"):
		return w.fault("the file is an .ods, .xlsb or .numbers spreadsheet", "save it as xlsx or CSV")
	case !has("[Content_Types].xml"):
		return w.fault("the file is a zip archive, and not an xlsx workbook", "unpack it")
	}
	size := uint64(0)
	for _, f := range archive.File {
		if size += min(f.UncompressedSize64, maxUnzipped+1); size > maxUnzipped {
			return w.tooLarge()
		}
	}
	const copies = 4 // the library's buffer grows as it is filled, and the text comes on top
	return w.checkMemory(copies * int(size))
}

func (w *workbook) checkParts(archive *zip.Reader) error {
	for _, f := range archive.File {
		if err := w.checkPart(f); err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return nil
}

// checkPart reads a file of the archive to its end. The library ignores a wrong checksum, and
// takes faulty XML for the end of a sheet, so rows would be lost without a word.
func (w *workbook) checkPart(f *zip.File) error {
	part, err := f.Open()
	if err != nil {
		return err
	}
	defer part.Close()
	if !strings.Contains(f.Name, "worksheets") || !strings.HasSuffix(f.Name, ".xml") {
		_, err := io.Copy(io.Discard, part)
		return err
	}
	decoder := xml.NewDecoder(part)
	decoder.CharsetReader = charset.NewReaderLabel
	return w.findUncalculated(decoder)
}

// findUncalculated reads a sheet's XML, and notes its first formulas that have no stored result. The library gives them as empty cells.
func (w *workbook) findUncalculated(decoder *xml.Decoder) error {
	const mostNoted = 1000
	var cell xml.StartElement
	noted, inValue, lacksResult := 0, false, false
	for w.ctx.Err() == nil {
		token, err := decoder.Token()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			switch inValue = token.Name.Local == "v"; token.Name.Local {
			case "c":
				cell, lacksResult = token, false
			case "f":
				lacksResult = attribute(cell, "t") != "str" // text may be empty
			}
		case xml.CharData:
			lacksResult = lacksResult && !inValue
		case xml.EndElement:
			if inValue = false; token.Name.Local == "c" && lacksResult && noted < mostNoted {
				w.uncalculated, noted = append(w.uncalculated, attribute(cell, "r")), noted+1
			}
		}
	}
	return w.ctx.Err()
}

func attribute(element xml.StartElement, name string) string {
	if i := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
		return element.Attr[i].Value
	}
	return ""
}

// checkFormulas refuses formulas that were never calculated, as openpyxl leaves them, unless they may be a title or totals.
func (w *workbook) checkFormulas(s sheetText) error {
	for _, cell := range w.uncalculated {
		column, row, err := excelize.CellNameToCoordinates(cell)
		if err != nil || row <= s.firstWideRow || row >= max(s.lastRow, s.firstWideRow+2) {
			continue
		}
		// It may have been noted on another sheet.
		formula, _ := w.GetCellFormula(s.name, cell)
		value, _ := w.GetCellValue(s.name, cell)
		if kind, _ := w.GetCellType(s.name, cell); formula != "" && value == "" && kind != excelize.CellTypeFormula {
			return &api.InputError{File: w.name, Line: row, Column: column, Cause: "the formula in " + cell + " has no stored result",
				Remedy: "open the workbook in a spreadsheet program and save it, so that its formulas are calculated"}
		}
	}
	return nil
}
