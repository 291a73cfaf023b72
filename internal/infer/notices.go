package infer

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/table"
)

// notices says what the schema assumes, and what in the columns may spoil a result.
func (s *survey) notices(columns []schema.Column) []string {
	var mixed, withNACode, wide, merged []*profile
	var similar []string
	for i, c := range columns {
		p := s.columns[i]
		if c.Role == api.RoleIgnored {
			continue
		}
		if c.Role == api.RoleInput && c.Type == api.TypeNominal && p.flag == "" && p.Kind == table.Undeclared && (p.numbers >= p.words || p.distinct(numberCell) > fewValues) {
			mixed = append(mixed, p)
		}
		if p.hasNA && len(c.Categories) > 0 && areShortCodes(c.Categories) {
			withNACode = append(withNACode, p)
		}
		if c.Width() >= manyCategories {
			wide = append(wide, p)
		}
		if c.Type == api.TypeNumeric && p.mergesInFloat32() {
			merged = append(merged, p)
		}
		if notice := p.similarSpellingsNotice(c.Categories, s.options.Missing); notice != "" && c.Role == api.RoleClass {
			similar = slices.Insert(similar, 0, notice)
		} else if notice != "" {
			similar = append(similar, notice)
		}
	}
	notices := s.classNotices(columns[s.class.index].Categories)
	// about adds one notice for all the columns that share a trait.
	about := func(columns []*profile, describe func(*profile) string, format string) {
		if len(columns) > 0 {
			notices = append(notices, fmt.Sprintf(format, listColumns(columns, describe)))
		}
	}
	about(mixed, func(p *profile) string { return english.Quote(p.notNumbers[0].text) + " in " + p.label() },
		"numbers are read as categories where words stand among them, such as %s")
	about(withNACode, (*profile).label, `"NA" counts as missing in %s, among codes like it (--not-missing NA keeps it)`)
	about(wide, func(p *profile) string {
		return fmt.Sprintf("%s makes %d inputs", p.label(), columns[p.index].Width())
	},
		"%s, one for each category, which may lower the accuracy (try --ignore "+columnNumbers(wide)+")")
	about(merged, (*profile).label, "different numbers in %s become equal in float32, which keeps 7 digits (subtract a constant from them)")
	if more := len(similar) - mostInNotice; more > 0 {
		similar = append(similar[:mostInNotice], "similar spellings are kept apart in "+english.Count(more, "more column"))
	}
	return append(notices, similar...)
}

const (
	manyCategories = 100
	mostInNotice   = 3 // columns that one notice names
)

func listColumns(columns []*profile, describe func(*profile) string) string {
	var texts []string
	for _, p := range columns {
		texts = append(texts, describe(p))
	}
	return english.Some(texts, ", ", mostInNotice)
}

func columnNumbers(columns []*profile) string {
	var numbers []string
	for _, p := range columns {
		numbers = append(numbers, p.number())
	}
	return strings.Join(numbers, ",")
}

// classNotices warns of a class column that can be trained on, but may not be the one that was meant.
func (s *survey) classNotices(classes []string) (notices []string) {
	p := s.class
	if p.flag == "" && p.Kind != table.Nominal {
		if p.allIntegers() && len(classes) > manyValues {
			notices = append(notices, fmt.Sprintf("the class has %d different whole numbers, so it looks like a measurement, and each is learnt as an unrelated label (--nominal %d confirms that, and --regress %[2]d predicts it as a number)", len(classes), p.index+1))
		} else if p.counted >= fewRows && p.nearlyUnique() {
			notices = append(notices, "most classes have only one row (--class names another column)")
		}
	}
	if !s.classGuessed || len(classes) <= 2 {
		return notices
	}
	others := s.candidates()
	binary := filter(others, func(p *profile) bool {
		return len(p.values) <= fewValues && len(p.categories()) == 2 && (p.holdsWords() || p.allIntegers())
	})
	// Where most columns have two values, they are the inputs.
	if len(binary) > 0 && len(binary) <= max(mostInNotice, len(others)/2) {
		notices = append(notices, fmt.Sprintf("the class is a guess, and a column with two values may be the one meant: %s (choose with --class)", listColumns(binary, (*profile).label)))
	}
	return notices
}

var shortCode = regexp.MustCompile(`^[A-Z]{2,5}$`)

// areShortCodes is true for codes such as EU and APAC, beside which NA may mean North America or Namibia.
func areShortCodes(categories []string) bool {
	return !slices.ContainsFunc(categories, func(c string) bool { return !shortCode.MatchString(c) || c == "TRUE" || c == "YES" })
}

// mergesInFloat32 reports whether a tenth of the column's different numbers are lost by rounding.
func (p *profile) mergesInFloat32() bool {
	const noise = 1e-13 // 0.30000000000000004 was meant to be 0.3
	numbers, lost := slices.Compact(p.countedNumbers()), 0
	for i := 1; i < len(numbers); i++ {
		if a, b := numbers[i-1], numbers[i]; float32(a) == float32(b) && float32(a) != 0 && b-a > noise*math.Abs(b) {
			lost++
		}
	}
	return lost > 0 && 10*lost >= len(numbers)
}

// similarSpellingsNotice names the first categories that are spelt almost alike, or is empty.
func (p *profile) similarSpellingsNotice(categories, missingMarks []string) string {
	seen := map[string]string{}
	for _, mark := range missingMarks {
		seen[p.decimal.SimilarKey(mark)] = mark
	}
	var notice string
	pairs := 0
	for _, name := range categories {
		key := p.decimal.SimilarKey(name)
		other, taken := seen[key]
		if !taken {
			seen[key] = name
		} else if pairs++; pairs == 1 {
			if v := p.values[other]; v != nil && v.count < p.values[name].count {
				name, other = other, name // the rarer one is the likelier typing error
			}
			notice = fmt.Sprintf("in %s, %s (%s) is kept apart from %s", p.label(), english.Quote(name), english.Count(p.values[name].count, "row"), english.Quote(other))
		}
	}
	if pairs > 1 {
		notice += fmt.Sprintf(", one of %d such pairs", pairs)
	}
	return notice
}
