package infer

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/table"
)

var (
	amountWithUnit = regexp.MustCompile(`^[^\pL\d]*[\d.,]+\s*[\pL°/²³]{1,8}$`)
	// rarerAmount matches 80 m2, 5 in., 12.50- EUR and USD 12.5.
	rarerAmount    = regexp.MustCompile(`^-?[\d.,]+-?\p{Zs}[\pL°/]{1,8}[23.]?$|^[A-Z]{3}\p{Zs}?-?[\d.,]*\d[.,]\d\d?$`)
	openEndedCount = regexp.MustCompile(`^(\d+\+|[<>]=?\d+)$`)
)

// manyValues is the number of different values past which amounts or dates are not taken as categories.
const manyValues = 20

// inputColumn gives a type to a column that feeds the network, or says why it cannot.
func (s *survey) inputColumn(p *profile) (schema.Column, *problem) {
	isNominal := p.flag == "--nominal" || p.Kind == table.Nominal
	switch {
	case s.isDateInput(p):
		return s.dateColumn(p)
	case !isNominal && (p.flag == "--numeric" || p.tooVariedForCategories()) && p.soleUnit() != "":
		return schema.Column{Name: p.Name, Type: api.TypeNumeric, Role: api.RoleInput, Unit: p.soleUnit()}, nil
	case p.flag == "--numeric", p.counted == 0, !isNominal && (p.Kind == table.Numeric || p.words == 0 || p.hasStrayWords()):
		return schema.Column{Name: p.Name, Type: api.TypeNumeric, Role: api.RoleInput, Origin: p.origin()}, s.checkNumbers(p)
	case p.tooManyValues:
		return schema.Column{}, settledByIgnoring(p, s.fault(p, fmt.Sprintf("%s has more than the limit of %d categories", p.label(), table.MaxCategories), fmt.Sprintf("leave it out with --ignore %d", p.index+1)))
	case !isNominal && p.tooVariedForCategories() && p.holdsAmountsWithUnits():
		return schema.Column{}, settledByIgnoring(p, s.fault(p,
			fmt.Sprintf("%s has %d values such as %s, which look like amounts with units", p.label(), len(p.values), english.Quote(p.notNumbers[0].text)),
			fmt.Sprintf("make them plain numbers, leave them out with --ignore %d, or take them as categories with --nominal %[1]d", p.index+1)))
	}
	return schema.Column{Name: p.Name, Type: api.TypeNominal, Role: api.RoleInput, Categories: p.categories()}, nil
}

// hasStrayWords reports whether a column holds numbers with a few typing errors, and not codes or categories such as 0, 1 and "3+".
func (p *profile) hasStrayWords() bool {
	numbers, words := p.distinct(numberCell), p.distinct(wordCell)
	switch {
	case numbers > manyValues && p.numbers > p.words && p.hasFractions() && !p.earlierRules: // codes have no decimals
		return true
	case p.hasManyWords(), numbers <= manyValues && p.wordsMatch(openEndedCount.MatchString, 0):
		return false
	case numbers > fewValues:
		return true
	}
	return p.words <= p.numbers && p.words < 2*words // a category recurs, and a typing error does not
}

func (p *profile) tooVariedForCategories() bool {
	return len(p.values) > manyValues || p.counted >= fewRows && p.nearlyUnique()
}

// holdsAmountsWithUnits is true for "5 kg" and "80 g", and false for codes such as 12A to 12F, which have more endings.
func (p *profile) holdsAmountsWithUnits() bool {
	const mostUnits = 3
	if !p.wordsMatch(func(cell string) bool {
		return amountWithUnit.MatchString(cell) || !p.earlierRules && rarerAmount.MatchString(cell)
	}, 0) {
		return false
	}
	units := map[string]bool{}
	for spelling, v := range p.values {
		if v.kind == wordCell {
			units[strings.ToLower(unitOf(spelling))] = true
		}
	}
	return len(units) <= mostUnits
}

// soleUnit returns "kg" if every cell is a number with that after it, and otherwise "".
func (p *profile) soleUnit() string {
	if p.earlierRules || p.numbers > 0 || p.words == 0 || !p.hasFreeValues() || p.allInputs || !amountWithUnit.MatchString(p.notNumbers[0].text) {
		return ""
	}
	unit := unitOf(p.notNumbers[0].text)
	if !p.wordsMatch(func(cell string) bool {
		return unitOf(cell) == unit && p.decimal.IsNumber(table.WithoutUnit(cell, unit))
	}, 0) {
		return ""
	}
	return unit
}

func unitOf(cell string) string {
	return strings.TrimSpace(cell[strings.LastIndexFunc(cell, unicode.IsDigit)+1:])
}

// isUnlikeCodes tells amounts such as "5 kg", 1.5m and 512GB from IDs such as 1007A.
func (p *profile) isUnlikeCodes() bool {
	return !p.wordsMatch(func(cell string) bool { return !strings.ContainsAny(cell, " .,") && len(unitOf(cell)) < 2 }, 0)
}

// checkNumbers finds whether every cell of a numeric column can be encoded.
func (s *survey) checkNumbers(p *profile) *problem {
	switch {
	case len(p.notNumbers) > 0:
		return s.strayCells(p, p.notNumbers, s.table.BadNumber(p.notNumbers[0].line, p.index, p.notNumbers[0].text))
	case p.ambiguous.line == 0:
		return nil
	}
	likelier := "point"
	if p.decimal == table.Undecided {
		likelier = "comma"
	}
	return &problem{s.table.AmbiguousNumber(p.ambiguous.line, p.index, p.ambiguous.text), "--decimal", []string{likelier}}
}

// strayCells offers to take a column's first few unreadable cells as missing, or else to leave the column out.
func (s *survey) strayCells(p *profile, cells []placedCell, fault *api.InputError) *problem {
	if p.flag == "" {
		fault.Remedy += fmt.Sprintf("; --nominal %d takes the column as categories, and --ignore %[1]d leaves it out", p.index+1)
	}
	if len(cells) >= mostNotNumbers {
		return settledByIgnoring(p, fault)
	}
	var marks []string
	for _, cell := range cells {
		if strings.Contains(cell.text, ",") || s.class.values[cell.text] != nil { // the flag would split it, or drop a class
			return settledByIgnoring(p, fault)
		}
		marks = append(marks, cell.text)
	}
	return &problem{fault, "--missing", marks}
}
