package infer

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/table"
)

var (
	idName      = regexp.MustCompile(`(?i:(^|[^\pL])(id|uuid|identifier)$|^id[^\pL]|^(index|row|row.?names?|unnamed: 0)$)|\p{Ll}(Id|ID)$`)
	indexName   = regexp.MustCompile(`(?i)^(index|row|unnamed: 0)$`)
	firstIDName = regexp.MustCompile(`(?i)(^|[^\pL])(no|nr|number|code|key|#)\.?$`)
	// A name that ends in "number" may be a measurement's, such as the Reynolds number, unless it numbers one of these things.
	endsInNumber  = regexp.MustCompile(`(?i)\pL[^\pL]+number\.?$`)
	numberedThing = regexp.MustCompile(`(?i)(account|case|code|customer|id|invoice|item|order|patient|phone|policy|record|row|sample|serial|ticket)[^\pL]+number\.?$`)
)

const pandasIndex = "pandas' index"

// reasonToIgnore says why a column is not an input, or is empty if it is one.
func (s *survey) reasonToIgnore(p *profile) string {
	switch {
	case p.flag == "--ignore", p.flag == "--group":
		return p.flag
	case p.flag != "":
		return ""
	case p.Unused && s.table.Format == "parquet":
		return pandasIndex
	case p.Unused:
		return "not in @inputs"
	case p.earlierRules && p.holdsManyDates():
		return "dates"
	case p.Kind == table.Date && !p.mostlyDates():
		return "dates in a form that is not known"
	case p.holdsManyDates(), s.options.AllInputs:
		return ""
	case p.Name == "" && p.counted == 0:
		return "empty"
	case s.table.Class >= 0: // the format gives every column its role
		return ""
	case s.table.Named && (p.Name == "" && p.index == 0 || indexName.MatchString(p.Name)) && p.steps.mostlyByOne() && !p.nearlyUnique() && !p.earlierRules:
		return "row names" // of tables that were joined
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
	case p.holdsWords() && p.holdsAmountsWithUnits() && (!first || !p.earlierRules && p.isUnlikeCodes()):
		return "" // it may be an important input, so inputColumn reads it or asks the user
	case p.holdsWords():
		return "an ID or free text"
	}
	return s.reasonToIgnoreIntegers(p, first)
}

// reasonToIgnoreIntegers judges a column of whole numbers that nearly all differ, and whose name is not an ID's.
func (s *survey) reasonToIgnoreIntegers(p *profile, first bool) string {
	named := first && firstIDName.MatchString(p.Name)
	long := first && !s.table.Named && p.countedNumbers()[0] >= 10_000
	switch {
	case p.earlierRules && (named || long || first && p.isRowNumber()):
		return "an ID"
	case p.earlierRules, namesTime(p.Name) && (p.steps.countsRows() || p.isRowNumber() && s.mayBeSettings(p)), p.holdsTimeStamps() && !named:
		return ""
	case named && (p.isRowNumber() || !endsInNumber.MatchString(p.Name) || numberedThing.MatchString(p.Name)):
		return "an ID"
	case first && p.isRowNumber():
		p.doubtfulID = s.mayBeSettings(p)
		return "an ID"
	case p.numbers >= manyValues && (p.steps.countsRows() || p.isRowNumber()):
		p.doubtfulID = s.mayBeSettings(p)
		return "row numbers"
	case (named || long) && (p.steps.mostlyRise() || p.numbers < manyValues):
		p.doubtfulID = true
		return "an ID"
	}
	p.doubtfulID = s.options.Regress == "" && p.steps.goOneWay() // it stays an input
	return ""
}

// mayBeSettings is true for consecutive numbers that may be an experiment's, such as the temperatures from 20 to 219.
// In a file that is sorted by its class, it is natural that the class follows a count of the rows.
func (s *survey) mayBeSettings(p *profile) bool {
	least := p.countedNumbers()[0]
	return least != 0 && least != 1 && (s.options.Regress != "" || !p.steps.countsRows())
}

// steps counts how a column of whole numbers changes from one row to the next.
type steps struct {
	last                 int64
	started, abandoned   bool // it is abandoned once the column is plainly no counter, to save time
	all, up, down, byOne int
}

func (s *steps) add(cell string) {
	n, err := strconv.ParseInt(strings.TrimSuffix(cell, ".0"), 10, 64)
	if err == nil && s.started {
		if n > s.last {
			s.up++
		} else if n < s.last {
			s.down++
		}
		if n == s.last+1 || n == s.last-1 {
			s.byOne++
		}
	}
	if s.started {
		s.all++
	}
	s.last, s.started, s.abandoned = n, true, s.all > 100 && 5*max(s.up, s.down) < 3*s.all
}

func (s *steps) mostlyRise() bool { return !s.abandoned && 10*s.up >= 7*s.all }

func (s *steps) mostlyByOne() bool { return s.all >= fewRows && s.mostlyRise() && 2*s.byOne > s.all }

// countsRows allows for rows that were removed, and for a table in reverse order.
func (s *steps) countsRows() bool { return s.goOneWay() && 3*s.byOne >= s.all }

func (s *steps) goOneWay() bool { return !s.abandoned && max(s.up, s.down) == s.all }

// isRowNumber reports whether the column holds consecutive integers, each once. In a long column, its start may suffice.
func (p *profile) isRowNumber() bool {
	if t := p.allRows; t != nil && t.high-t.low+1 == float64(p.numbers) {
		return true
	}
	numbers := p.countedNumbers()
	return len(numbers) > 0 && len(p.values) == p.counted && numbers[len(numbers)-1]-numbers[0]+1 == float64(p.counted)
}
