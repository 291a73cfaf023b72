package infer

import (
	"regexp"

	"github.com/gradsweep/gradsweep/internal/table"
)

var (
	idName      = regexp.MustCompile(`(?i:(^|[^\pL])(id|uuid|identifier)$|^id[^\pL]|^(index|row|row.?names?|unnamed: 0)$)|\p{Ll}(Id|ID)$`)
	firstIDName = regexp.MustCompile(`(?i)(^|[^\pL])(no|nr|number|code|key|#)\.?$`)
	dateOrTime  = regexp.MustCompile(`(?i)^((\pL{3,9},? )?(` + numericDate + `|` + dateWithMonthName + `)([T, ]+` + timeOfDay + `)?|` + timeOfDay + `)$`)
)

const (
	numericDate       = `\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|(19|20)\d\d[-/]\d\d`
	dateWithMonthName = `(\d\d?[-. ]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-., ]+(\d\d?,? )?\d{2,4}`
	timeOfDay         = `\d\d?:\d\d[\d:.,]*[ \d:+\-a-z]{0,12}`
)

// reasonToIgnore says why a column is not an input, or is empty if it is one.
func (s *survey) reasonToIgnore(p *profile) string {
	switch {
	case p.flag == "--ignore", p.flag == "--group":
		return p.flag
	case p.flag != "":
		return ""
	case p.Unused:
		return "not in @inputs"
	case p.Kind == table.Date, p.holdsDates():
		return "dates"
	case p.Name == "" && p.counted == 0:
		return "empty"
	case s.table.Class >= 0: // the format gives every column its role
		return ""
	case p.Kind == table.Nominal && !idName.MatchString(p.Name), !p.nearlyUnique(), !p.holdsWords() && !p.allIntegers():
		return ""
	}
	// What remains is words or whole numbers that nearly all differ.
	first := p.index == 0 || p.index == 1 && s.columns[0].counted == 0
	switch {
	case s.table.Named && p.Name == "" && (first || p.isRowNumber()):
		return "row names"
	case idName.MatchString(p.Name):
		return "an ID"
	case p.counted < fewRows:
		return ""
	case p.holdsWords() && !first && p.holdsAmountsWithUnits():
		return "" // it may be an important input, so inputColumn asks the user
	case p.holdsWords():
		return "an ID or free text"
	case first && (p.isRowNumber() || firstIDName.MatchString(p.Name) || !s.table.Named && p.countedNumbers()[0] >= 10_000):
		return "an ID"
	}
	return ""
}

// holdsDates reports whether nine cells in ten are dates or times, of too many kinds to be categories.
func (p *profile) holdsDates() bool {
	return p.hasFreeValues() && p.words > 9*p.numbers && p.tooVariedForCategories() && p.wordsMatch(dateOrTime, p.counted/10)
}

// isRowNumber reports whether the column holds consecutive integers, each once. In a long column, its start may suffice.
func (p *profile) isRowNumber() bool {
	if t := p.allRows; t != nil && t.high-t.low+1 == float64(p.numbers) {
		return true
	}
	numbers := p.countedNumbers()
	return len(numbers) > 0 && len(p.values) == p.counted && numbers[len(numbers)-1]-numbers[0]+1 == float64(p.counted)
}
