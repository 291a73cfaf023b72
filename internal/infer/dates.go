package infer

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/table"
)

// mostTimes bounds the columns that are tried as the rows' order in time.
const mostTimes = 3

var fullYear = regexp.MustCompile(`\d{4}`)

// holdsManyDates reports whether the column is declared as dates, or nine cells in ten are dates or times, of too many kinds to be labels.
func (p *profile) holdsManyDates() bool {
	return p.Kind == table.Date || p.hasFreeValues() && p.tooVariedForCategories() && p.mostlyDates()
}

func (p *profile) mostlyDates() bool {
	if p.dateLike == nil { // it is slow, and often asked
		looksLikeDate := table.LooksLikeDate
		if p.earlierRules {
			looksLikeDate = table.LookedLikeDate
		}
		p.dateLike = new(p.words > 9*p.numbers && p.wordsMatch(looksLikeDate, p.counted/10) || p.holdsDatesAsNumbers())
	}
	return *p.dateLike
}

// holdsDatesAsNumbers is true for 20240131 and, under a date's name, for a spreadsheet's 45322, which could as well be a salary.
func (p *profile) holdsDatesAsNumbers() bool {
	if !p.mayHoldDatesAsNumbers() {
		return false
	}
	mostly := func(parse func(string) (table.Moment, bool), exceptions int) bool {
		return p.valuesMatch(func(v *value) bool { _, ok := parse(v.text); return ok || v.kind == dashCell }, exceptions)
	}
	return mostly(table.CompactDate, p.counted/10) || mostly(recentSerialDate, 0) && namesDate(p.Name)
}

func (p *profile) mayHoldDatesAsNumbers() bool {
	return !p.earlierRules && !p.allInputs && p.Kind == table.Undeclared && p.flag == "" && p.words <= p.numbers && !idName.MatchString(p.Name)
}

// mayBeDayNumbers is true for many whole numbers that are all a spreadsheet's days since 2000, unless the name says what they are.
func (s *survey) mayBeDayNumbers(p *profile) bool {
	const year2000 = 10957 // days since 1970
	if !p.mayHoldDatesAsNumbers() || len(p.values) <= manyValues || p == s.group || s.table.Named && p.Name == "" {
		return false
	}
	return p.valuesMatch(func(v *value) bool {
		m, ok := recentSerialDate(v.text)
		return ok && m.Day >= year2000 && m.Seconds == 0 || v.kind == dashCell
	}, 0) && !namesDate(p.Name) && !namesOtherThanDate(p.Name)
}

func (s *survey) askAboutDayNumbers(p *profile) *problem {
	flag := "--numeric"
	if p.leftOut != "" { // if they are not dates, they number the rows
		flag = "--ignore"
	}
	return settledBy(flag, p, s.fault(p,
		p.label()+" may hold dates as a spreadsheet's day numbers, in which 45292 is 1 January 2024",
		fmt.Sprintf(`if so, add "date" to its name or save it as dates; otherwise keep its numbers with --numeric %d, or leave it out with --ignore %[1]d`, p.index+1)))
}

// recentSerialDate stops at 2040, so that few durations pass for dates.
func recentSerialDate(cell string) (table.Moment, bool) {
	m, ok := table.SerialDate(cell)
	return m, ok && m.Day < 70*365
}

// isDateInput reports whether a column becomes a date's inputs. A few dates do only if they are beyond doubt, since 1.2.10 may be a version.
func (s *survey) isDateInput(p *profile) bool {
	if p.flag != "" || p.earlierRules {
		return false
	}
	return p.holdsManyDates() || len(p.values) > 1 && p.holdsDatesAsNumbers() && namesDate(p.Name) ||
		p.hasFreeValues() && p.words > 0 && p.numbers == 0 && p.wordsMatch(func(cell string) bool {
			m, ok := table.ParseDate(cell, s.options.Dates)
			return ok && !m.Ambiguous && fullYear.MatchString(cell)
		}, 0)
}

func (s *survey) dateOrder(p *profile) string {
	return cmp.Or(s.options.Dates, table.DateOrder(slices.Collect(maps.Keys(p.values))))
}

// dateColumn chooses the parts of a column of dates.
func (s *survey) dateColumn(p *profile) (schema.Column, *problem) {
	c := schema.Column{Name: p.Name, Type: api.TypeDate, Role: api.RoleInput, DateOrder: s.dateOrder(p), Origin: math.Inf(1)}
	var strays []placedCell
	forms, usual, hasTimes := map[string]int{}, "", false
	for _, v := range slices.SortedFunc(maps.Values(p.values), func(a, b *value) int { return cmp.Or(a.line-b.line, cmp.Compare(a.text, b.text)) }) {
		switch m, ok := table.ParseDate(v.text, c.DateOrder); {
		case v.kind == dashCell:
		case !ok:
			strays = append(strays, placedCell{v.text, v.line})
		case m.Ambiguous:
			return c, &problem{s.table.AmbiguousDate(v.line, p.index, v.text), "--dates", []string{table.DayFirst}}
		default:
			c.Origin, hasTimes = min(c.Origin, float64(m.Day)), hasTimes || m.Seconds != 0
			if forms[m.Fields] += v.count; forms[m.Fields] > forms[usual] {
				usual = m.Fields
			}
		}
	}
	if strays != nil {
		return c, s.strayCells(p, strays, s.table.BadDate(strays[0].line, p.index, strays[0].text))
	}
	switch len(usual) {
	case len("ymd"):
		c.Parts = []string{schema.Elapsed, schema.Weekday, schema.Month}
	case len("ym"):
		c.Parts = []string{schema.Elapsed, schema.Month}
	default:
		c.Origin, hasTimes = 0, true
	}
	if hasTimes {
		c.Parts = append(c.Parts, schema.Hour)
	}
	return c, nil
}

func (p *profile) holdsTimeStamps() bool {
	return p.numbers > 0 && p.valuesMatch(func(v *value) bool { return v.kind != numberCell || table.StampUnit(v.number, v.number) != "" }, 0)
}

// timeIn reports whether a column may put the rows in order of time.
func (s *survey) timeIn(p *profile) (Order, bool) {
	switch {
	case p == s.class || p.earlierRules || len(p.values) <= manyValues:
	case p.holdsManyDates():
		return Order{p.index, true, s.dateOrder(p)}, true
	case !p.holdsWords() && (namesTime(p.Name) || p.holdsTimeStamps() && !idName.MatchString(p.Name)):
		return Order{Column: p.index}, true
	}
	return Order{}, false
}
