package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
)

// The orders of a date such as 01/02/2024, as --dates names them.
const (
	DayFirst   = "day-first"
	MonthFirst = "month-first"
)

// MonthNames are the first three letters of the months' names.
var MonthNames = []string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}

// SecondsPerDay converts a Moment's seconds to days.
const SecondsPerDay = 24 * 60 * 60

// Moment is a date, a time of day, or both. It is on the cell's own clock, since the local hour and weekday are what matter.
type Moment struct {
	Day     int     // from 1 January 1970
	Seconds float64 // from midnight
	// Fields is the order in which the cell gives the year, the month and the day, such as "dmy". It is empty for a time alone.
	Fields string
	// Ambiguous says that the day and the month could be swapped, and that no order was given.
	Ambiguous bool
}

// Days is the time since the start of 1970.
func (m Moment) Days() float64 { return float64(m.Day) + m.Seconds/SecondsPerDay }

// Calendar gives the day of the week, with Monday as 0, and the month, with January as 0.
func (m Moment) Calendar() (weekday, month int) {
	t := time.Unix(int64(m.Day)*SecondsPerDay, 0).UTC()
	return (int(t.Weekday()) + 6) % 7, int(t.Month()) - 1
}

const monthName = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*`

var dateAndTime = regexp.MustCompile(`(?i)^(?:(?:\pL{3,9},? )??(` +
	`\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|(?:19|20)\d\d[-/]\d\d|` +
	`(?:\d\d?[-. ]+)?` + monthName + `[-., ]+(?:\d\d?,? )?\d{2,4})(?:[T, ]+|$))?` +
	`(?:(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)?([ \d:.+\-a-z]{0,12}))?$`)

var (
	// unitsOfDate turns 2024年1月31日 into 2024-1-31.
	unitsOfDate  = strings.NewReplacer("年", "-", "月", "-", "日", "", "년 ", "-", "월 ", "-", "일", "")
	compactStamp = regexp.MustCompile(`^\d{8}[T ]\d{6}Z?$`)
)

// LooksLikeDate reports whether a cell has the form of a date or a time, which may yet not exist. A number has not.
func LooksLikeDate(cell string) bool {
	return cell != "" && dateAndTime.MatchString(unitsOfDate.Replace(cell)) || compactStamp.MatchString(cell)
}

// LookedLikeDate is LooksLikeDate by the earlier rules.
func LookedLikeDate(cell string) bool { return cell != "" && dateAndTime.MatchString(cell) }

func momentOf(t time.Time) Moment {
	hour, minute, second := t.Clock()
	seconds := int64(3600*hour + 60*minute + second)
	return Moment{Day: int((t.Unix() - seconds) / SecondsPerDay), Seconds: float64(seconds) + float64(t.Nanosecond())/1e9, Fields: "ymd"}
}

// CompactDate reads 20240131 or 20240131T160509, of a year from 1900 to 2099.
func CompactDate(cell string) (m Moment, ok bool) {
	layout := "20060102"
	if len(cell) > len(layout) && compactStamp.MatchString(cell) {
		layout, cell = layout+cell[8:9]+"150405", strings.TrimSuffix(cell, "Z")
	} else if cell = strings.TrimSuffix(cell, ".0"); len(cell) != len(layout) {
		return m, false
	}
	t, err := time.Parse(layout, cell)
	return momentOf(t), err == nil && t.Year() >= 1900 && t.Year() < 2100
}

// SerialOf1970 is a spreadsheet's number for 1 January 1970.
const SerialOf1970 = 25569

// SerialDate reads a spreadsheet's number of a day from 1927 to 2099, to the second.
func SerialDate(cell string) (m Moment, ok bool) {
	const last = 73050
	if skipDigits(cell, 0) != 5 || !Point.IsPlain(cell) && !Comma.IsPlain(cell) {
		return m, false
	}
	days := parsePlain(cell)
	return momentOf(time.Unix(int64(math.Round((days-SerialOf1970)*SecondsPerDay)), 0).UTC()), days >= 10_000 && days < last+1
}

// StampUnit returns "seconds" or "milliseconds" if a range of numbers could count them from 1970 to days from 2001 to 2049, and otherwise "".
func StampUnit(low, high float64) string {
	switch {
	case low > 1e9 && high < 2.5e9:
		return "seconds"
	case low > 1e12 && high < 2.5e12:
		return "milliseconds"
	}
	return ""
}

// ParseDate reads a date or a time, in a column that is known to hold them. order is DayFirst, MonthFirst or empty.
func ParseDate(cell, order string) (m Moment, ok bool) {
	if digits := skipDigits(cell, 0); digits == 5 {
		return SerialDate(cell)
	} else if digits == 8 {
		return CompactDate(cell)
	}
	if len(cell) >= len(time.DateOnly) && cell[4] == '-' { // the usual forms, at a tenth of the pattern's cost
		layout := time.DateTime[:min(len(cell), len(time.DateTime))]
		if t, err := time.Parse(layout, strings.Replace(strings.TrimSuffix(cell, "Z"), "T", " ", 1)); err == nil {
			return momentOf(t), true
		}
	}
	match := dateAndTime.FindStringSubmatch(unitsOfDate.Replace(cell))
	if match == nil || match[0] == "" {
		return m, false
	}
	if match[2] != "" {
		hour := parsePlain(match[2])
		if half := strings.ToLower(match[5]); half == "pm" && hour < 12 {
			hour += 12
		} else if half == "am" && hour == 12 {
			hour = 0
		}
		m.Seconds = float64(3600*hour) + float64(60*parsePlain(match[3])) + parsePlain(match[4]) // converted, so that they are never fused
	}
	// A word that is joined to the time, as in 19:20EST, is beyond what the ONNX graph can read.
	if zone := match[6]; zone != "" && zone != "Z" && unicode.IsLetter(rune(zone[0])) && !strings.HasSuffix(cell, " "+zone) {
		return m, false
	}
	return m, match[1] == "" || m.setDay(strings.ToLower(match[1]), order)
}

// The clocks that a time may name.
const (
	UTC        = "UTC"
	LocalClock = "local time"
)

// ClockOf returns the clock that a date's cell names at its end, as Z and +09:00 do, or "".
func ClockOf(cell string) string {
	afterMinutes := cell[min(len(cell), strings.IndexByte(cell, ':')+3):]
	switch sign := strings.LastIndexAny(afterMinutes, "+-"); {
	case strings.HasSuffix(cell, "Z"), strings.HasSuffix(cell, "UTC"):
		return UTC
	case sign < 0 || !strings.Contains(cell, ":"):
		return ""
	case strings.Trim(afterMinutes[sign+1:], "0:") == "":
		return UTC
	}
	return LocalClock
}

// setDay reads the part of a cell that names the day, and reports whether there is such a day.
func (m *Moment) setDay(text, order string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("-/., ", r) })
	numbers, named := make([]int, len(words)), -1
	for i, word := range words {
		if word[0] <= '9' {
			numbers[i], _ = strconv.Atoi(word)
		} else {
			numbers[i], named = 1+slices.Index(MonthNames, word[:3]), i
		}
	}
	switch {
	case len(words) > 3:
		return false
	case len(words[0]) == 4 && named < 0:
		m.Fields = "ymd"[:len(words)]
	case len(words) == 2:
		m.Fields = "my"
	case named == 0, named < 0 && (order == MonthFirst || order == "" && numbers[1] > 12):
		m.Fields = "mdy"
	default: // with full stops, the day comes first everywhere
		m.Fields, m.Ambiguous = "dmy", named < 0 && order == "" && numbers[0] <= 12 && numbers[0] != numbers[1] && !strings.Contains(text, ".")
	}
	year, month, day := numbers[strings.Index(m.Fields, "y")], numbers[strings.Index(m.Fields, "m")], 1
	if i := strings.Index(m.Fields, "d"); i >= 0 {
		day = numbers[i]
	}
	if year < 100 { // 69 is 1969, and 68 is 2068, as in POSIX
		year = 1969 + (year+31)%100
	}
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	m.Day = int(t.Unix() / SecondsPerDay)
	return t.Day() == day && int(t.Month()) == month
}

// DateOrder returns the order in which more of some cells are dates, or "" if they do not tell.
func DateOrder(cells []string) string {
	lead := 0
	for _, cell := range cells {
		if skipDigits(cell, 0) > 2 { // the year comes first
			continue
		}
		if _, ok := ParseDate(cell, DayFirst); ok {
			lead++
		}
		if _, ok := ParseDate(cell, MonthFirst); ok {
			lead--
		}
	}
	switch {
	case lead > 0:
		return DayFirst
	case lead < 0:
		return MonthFirst
	}
	return ""
}

// BadDate describes a cell of a column of dates that is not one.
func (t *Table) BadDate(line, index int, cell string) *api.InputError {
	return &api.InputError{File: t.Name, Line: line, Column: index + 1,
		Cause:  english.Quote(cell) + " is not a date like the others of " + english.Column(index, t.Columns[index].Name),
		Remedy: "correct it, give --dates if the day and the month are the other way round, or pass it to --missing if it marks a missing value"}
}

// AmbiguousDate describes a date whose day and month could be swapped.
func (t *Table) AmbiguousDate(line, index int, cell string) *api.InputError {
	return &api.InputError{File: t.Name, Line: line, Column: index + 1,
		Cause:  "either the day or the month may come first in " + english.Quote(cell),
		Remedy: "give --dates " + DayFirst + " or --dates " + MonthFirst}
}
