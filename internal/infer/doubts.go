package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/table"
)

// This file finds reasons to doubt a class or a target on which training would succeed, and answer the wrong question.

var (
	answer    = regexp.MustCompile(`(?i)^([01](\.0)?|yes|no|y|n|true|false|ja|nein|nee|oui|non|s[iíì]|sim|não|да|нет|はい|いいえ|是|否)$`)
	shortCode = regexp.MustCompile(`^[A-Z]{2,5}$`)
)

// rivalClass finds a column that is as likely to be meant as the class that chooseClass took.
func (s *survey) rivalClass() *problem {
	p, others := s.class, s.candidates()
	if p.earlierRules || len(others) == 0 || p.continuous() || !s.table.Named || p.flag != "" {
		return nil
	}
	last := others[len(others)-1]
	isLast := p.index > last.index
	// "class" may also be a ticket's or a school's.
	if isLast && namesOutcome(p.Name) || namesClass(p.Name) && !strings.EqualFold(p.Name, "class") {
		return nil
	}
	rivals := filter(others, func(o *profile) bool {
		return len(o.values) >= 2 && len(o.values) <= fewValues && !o.continuous() && namesOutcome(o.Name)
	})
	switch answers := filter(others, (*profile).holdsAnswers); {
	case len(rivals) > 0:
	case !isLast && p.index > others[0].index && last.holdsAnswers() && len(answers) == 1:
		rivals = answers
	case isLast && len(p.categories()) > 2 && len(answers) == 1 && !gradeName.MatchString(wordsOf(p.Name)):
		rivals = answers
	default:
		return nil
	}
	_, doubt := s.eitherClass(rivals[len(rivals)-1], p)
	return doubt
}

// holdsAnswers reports whether a column says yes or no to something other than what a person is.
func (p *profile) holdsAnswers() bool {
	for spelling := range p.values {
		if !answer.MatchString(spelling) {
			return false
		}
	}
	return len(p.values) >= 2 && wordsOf(p.Name) != "" && !attributeName.MatchString(wordsOf(p.Name))
}

// classIsConfirmed reports whether a flag or the format says that the class holds labels.
func (s *survey) classIsConfirmed() bool {
	return s.class.earlierRules || s.class.flag != "" || s.class.Kind == table.Nominal || s.options.Class != "" || s.table.Class >= 0
}

// classIsCount reports whether the class's numbers are amounts, though they are few enough to be labels.
func (s *survey) classIsCount() bool {
	p, name := s.class, wordsOf(s.class.Name)
	if s.classIsConfirmed() || p.holdsWords() || p.words > 0 || len(p.values) <= 2 || name != "target" && namesOutcome(name) {
		return false
	}
	numbers := slices.Compact(p.countedNumbers())
	// Numbered classes start at 0 or 1, and are about equally common. Counts thin out.
	numbered := p.allIntegers() && numbers[0] >= 0 && numbers[0] <= 1 && numbers[len(numbers)-1]-numbers[0] == float64(len(numbers)-1)
	for _, v := range p.values {
		numbered = numbered && 3*v.count*len(p.values) >= p.counted
	}
	return amountName.MatchString(name) || !numbered && (len(numbers) > manyValues || len(numbers) > fewValues && name != "" && name != "target")
}

// checkLabels finds whether the class, which has these names, loses rows or splits a label in two.
func (s *survey) checkLabels(names []string) *problem {
	p := s.class
	if p.earlierRules {
		return nil
	}
	areCodes := !slices.ContainsFunc(names, func(name string) bool { return !shortCode.MatchString(name) })
	if p.cellsNA > 0 && p.holdsWords() && !p.holdsAnswers() && (areCodes || 10*p.cellsNA >= s.rows) {
		fault := s.fault(p, fmt.Sprintf(`"NA" in %s of the class, %s, may be a label like %s, or may mark a missing one`, english.Count(p.cellsNA, "row"), p.label(), english.Quote(names[0])),
			"keep it with --not-missing NA, or leave those rows out with --missing NA")
		return &problem{fault, "--not-missing", []string{"NA"}}
	}
	if !s.classIsConfirmed() && p.counted >= fewRows && p.nearlyUnique() {
		return settledBy("--nominal", p, s.fault(p, "most values of the class, "+p.label()+", have only one row",
			"name the class column with --class, or add --nominal "+p.number()+" if these are its labels"))
	}
	if p.flag != "" || p.Kind == table.Nominal {
		return nil
	}
	seen := map[string]*value{}
	for _, name := range names {
		key, a := p.decimal.SimilarKey(name), p.values[name]
		// Labels such as hid and hId are meant to differ, unless one is much the rarer.
		if b := seen[key]; b != nil && (!strings.EqualFold(a.text, b.text) || len(key) <= 2 || 3*min(a.count, b.count) <= max(a.count, b.count)) {
			fault := s.fault(p, fmt.Sprintf("%s (%s) and %s (%s) in the class, %s, may be one label",
				english.Quote(a.text), english.Count(a.count, "row"), english.Quote(b.text), english.Count(b.count, "row"), p.label()),
				"spell them alike, or add --nominal "+p.number()+" if they are two")
			fault.Line = max(a.line, b.line)
			return settledBy("--nominal", p, fault)
		}
		seen[key] = a
	}
	return nil
}
