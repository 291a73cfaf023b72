package dataset

import (
	"fmt"
	"regexp"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
)

var (
	amountWithUnit = regexp.MustCompile(`^[-+]?[\d.,]+\s*[\pL°/²³]{1,8}$`)
	startsAsValue  = regexp.MustCompile(`^[^\pL\d]*\d`)
)

func (p *profile) amountsWithUnits() bool { return p.allMatch(amountWithUnit) }

func (p *profile) allMatch(pattern *regexp.Regexp) bool {
	for spelling, v := range p.values {
		if v.kind == wordCell && !pattern.MatchString(spelling) {
			return false
		}
	}
	return true
}

// input types a column that feeds the network.
func (s *survey) input(p *profile) (Column, error) {
	asked := p.flag == "--nominal" || p.Kind == table.Nominal
	if p.flag == "--numeric" || p.sampled == 0 || !asked && (p.Kind == table.Numeric || p.words == 0) {
		return Column{Name: p.Name, Type: numeric, Role: roleInput}, nil
	}
	number := p.index + 1
	switch {
	case !asked && p.hasStrayWords():
		fault := notANumber(s.file, p.firstWordLine, p.index, p.Name, p.firstWord)
		fault.Remedy += fmt.Sprintf("; --nominal %d takes the column as categories, and --ignore %[1]d leaves it out", number)
		return Column{}, fault
	case p.overflow:
		return Column{}, s.fault(p, fmt.Sprintf("%s has more than the limit of %d categories", p.label(), maxCategories), fmt.Sprintf("leave it out with --ignore %d", number))
	case !asked && (len(p.values) > 20 || p.sampled >= fewRows && p.nearlyUnique()) && p.allMatch(startsAsValue):
		return Column{}, s.fault(p,
			fmt.Sprintf("%s has %d values such as %s, which look like dates or amounts with units", p.label(), len(p.values), table.Quote(p.firstWord)),
			fmt.Sprintf("make them plain numbers, leave them out with --ignore %d, or take them as categories with --nominal %[1]d", number))
	}
	return Column{p.Name, nominal, roleInput, p.categories()}, nil
}

// hasStrayWords tells a column of numbers with slips in it from categories such as 2, 4 and "more".
func (p *profile) hasStrayWords() bool {
	levels := p.distinct(numberCell)
	if p.words > p.numbers {
		return levels > 10 && levels > p.distinct(wordCell)
	}
	return levels > 10 || p.words < 5*p.distinct(wordCell) || 10*p.words < p.words+p.numbers
}

func notANumber(file string, line, index int, name, cell string) *Error {
	fault := &Error{File: file, Line: line, Column: index + 1,
		Cause:  table.Quote(cell) + " is not a number, in a column of numbers",
		Remedy: "correct it, or pass it to --missing if it marks a missing value"}
	if name != "" {
		fault.Cause += " (" + table.Quote(name) + ")"
	}
	return fault
}
