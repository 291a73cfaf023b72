package workbook

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// The library gives a row's cells as they are displayed, and does not tell their styles. So the styles are replaced: a
// number is displayed in full, and a date as dateMark and its serial number.
const (
	dateMark   = "\ue000" // for private use, so no text starts with it
	dateFormat = `"` + dateMark + `"0.0000000000`
)

func (w *workbook) replaceNumberFormats() error {
	properties, err := w.GetWorkbookProps()
	if err != nil {
		return err
	}
	if w.Styles.CellXfs == nil {
		if types, _ := w.Pkg.Load("[Content_Types].xml"); bytes.Contains(types.([]byte), []byte("spreadsheetml.styles")) {
			return errors.New("its styles, which tell dates from numbers, are lost")
		}
		return nil
	}
	w.date1904 = properties.Date1904 != nil && *properties.Date1904
	showsDate := map[int]bool{}
	if w.Styles.NumFmts != nil {
		for _, custom := range w.Styles.NumFmts.NumFmt {
			showsDate[custom.NumFmtID] = isDateFormat(custom.FormatCode)
		}
	}
	existing := len(w.Styles.CellXfs.Xf)
	marked, err := w.NewStyle(&excelize.Style{CustomNumFmt: new(dateFormat)})
	if err != nil {
		return err
	}
	styles := w.Styles.CellXfs.Xf
	markedID, noFormat := styles[marked].NumFmtID, new(-1)
	for i, style := range styles[:existing] {
		if styles[i].NumFmtID = noFormat; style.NumFmtID == nil {
			continue
		}
		if isDate, custom := showsDate[*style.NumFmtID]; isDate || !custom && isBuiltInDate(*style.NumFmtID) {
			styles[i].NumFmtID = markedID
		}
	}
	return nil
}

// isBuiltInDate knows the formats of ECMA-376, part 1, 18.8.30. Number 46 is a length of time.
func isBuiltInDate(id int) bool {
	return 14 <= id && id <= 22 || 27 <= id && id <= 36 || id == 45 || id == 47 || 50 <= id && id <= 58 || 71 <= id && id <= 81 && id != 79
}

// isDateFormat is false for a length of time, such as [h]:mm, which stays a number of days.
func isDateFormat(code string) bool {
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code)
	has := func(kind string) bool {
		return slices.ContainsFunc(sections[0].Items, func(token nfp.Token) bool { return token.TType == kind })
	}
	return len(sections) > 0 && has(nfp.TokenTypeDateTimes) && !has(nfp.TokenTypeElapsedDateTimes)
}

var lineBreaks = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")

// value turns a cell, as the library displays it, into one line of text.
func (w *workbook) value(cell string) string {
	if unsigned := strings.TrimPrefix(cell, "-"); strings.HasPrefix(unsigned, dateMark) {
		if days, err := strconv.ParseFloat(strings.Replace(cell, dateMark, "", 1), 64); err == nil {
			return w.spellDate(days)
		}
	}
	if strings.ContainsAny(cell, "\r\n") {
		cell = lineBreaks.Replace(cell)
	}
	return strings.TrimSpace(cell)
}

// spellDate writes a serial number as a date, a time of day, or both, to the millisecond.
func (w *workbook) spellDate(days float64) string {
	const millisecondsPerDay = 24 * 60 * 60 * 1000
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if w.date1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if 1 <= days && days < 60 { // Excel counts a 29 February 1900
		days++
	}
	milliseconds := int64(math.Round(days * millisecondsPerDay))
	t := time.UnixMilli(epoch.UnixMilli() + milliseconds).UTC()
	switch {
	case 0 <= days && days < 1:
		return t.Format("15:04:05.999")
	case milliseconds%millisecondsPerDay == 0:
		return t.Format(time.DateOnly)
	}
	return t.Format(time.DateTime + ".999")
}
