package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/table"
)

// chooseClass finds the class where no flag or format names it. If two columns
// are equally likely, it returns the first with a problem. It returns nil if none can be the class.
func (s *survey) chooseClass() (*profile, *problem) {
	candidates := s.candidates()
	named := filter(candidates, func(p *profile) bool { return namesClass(p.Name) })
	if len(named) == 0 { // a column with such a name is the class even if it looks like IDs or dates
		named = filter(s.columns, func(p *profile) bool { return namesClass(p.Name) && p.flag == "" && !p.Unused && !p.namesEachRow() })
	}
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(candidates) == 0:
		return nil, nil
	}
	first, last := candidates[0], candidates[len(candidates)-1]
	switch {
	case slices.Contains(named, last), first == last:
		return last, nil
	case len(named) > 1:
		return s.eitherClass(named[0], named[1])
	case !first.holdsWords() || first.counted == 0 || slices.ContainsFunc(candidates[1:], (*profile).holdsWords):
		return last, nil
	// From here on, only the first column holds words.
	case last.flag == "--nominal", first.hasFreeValues() && len(last.values) == 2:
		return last, nil
	case first.Kind == table.Nominal || first.Name == "":
		return first, nil
	case last.continuous():
		return last, nil // checkClass refuses it, and suggests the first
	}
	return s.eitherClass(first, last)
}

func namesClass(name string) bool {
	return slices.Contains([]string{"class", "label", "target"}, strings.ToLower(name))
}

// namesEachRow reports whether a column named "label" names each row and not its class, because no value repeats.
func (p *profile) namesEachRow() bool {
	return strings.EqualFold(p.Name, "label") && len(p.values) == p.counted
}

// candidates lists the columns that could be the class, apart from the one already chosen.
func (s *survey) candidates() []*profile {
	return filter(s.columns, func(p *profile) bool {
		return p != s.class && p.flag != "--numeric" && p.leftOut == "" && !(p.flag == "" && p.holdsManyDates())
	})
}

// filter returns the profiles that pass a test, in a new slice.
func filter(profiles []*profile, test func(*profile) bool) []*profile {
	return slices.DeleteFunc(slices.Clone(profiles), func(p *profile) bool { return !test(p) })
}

// dropDashes makes a dash or a similar mark a missing class, where the classes are numbers.
func (p *profile) dropDashes() {
	if p.words > 0 || p.flag != "" || p.Kind == table.Nominal || p.distinct(numberCell) < 2 {
		return
	}
	for spelling, v := range p.values {
		if v.kind == dashCell && !p.missing.IsCategory(spelling) {
			p.counted -= v.count
			delete(p.values, spelling)
		}
	}
}

func (s *survey) eitherClass(a, b *profile) (*profile, *problem) {
	return a, settledBy("--class", a, &api.InputError{File: s.table.Name,
		Cause:  fmt.Sprintf("either %s or %s could be the class", a.label(), b.label()),
		Remedy: fmt.Sprintf("choose with --class %d or --class %d", a.index+1, b.index+1)})
}

// continuous reports whether a column's numbers look like measurements rather than labels.
func (p *profile) continuous() bool {
	levels := len(p.values)
	switch {
	case p.holdsWords() || p.flag == "--nominal" || levels <= 2:
		return false
	case p.tooManyValues:
		return true
	case p.allIntegers():
		return levels > manyValues && 10*levels > p.counted || p.counted >= fewRows && 3*levels > 2*p.counted
	}
	return levels > manyValues || 2*levels > p.counted
}

// betterClass returns another column that could hold labels, or nil: one named like an outcome, or else the first or the last, whichever has fewer values.
func (s *survey) betterClass() *profile {
	suitable := filter(s.candidates(), func(p *profile) bool {
		return len(p.values) >= 2 && !p.tooManyValues && !p.nearlyUnique() && !p.continuous() && (p.holdsWords() || len(p.values) <= manyValues)
	})
	if len(suitable) == 0 {
		return nil
	}
	if i := slices.IndexFunc(suitable, func(p *profile) bool { return namesOutcome(p.Name) }); i >= 0 {
		return suitable[i]
	}
	if last := suitable[len(suitable)-1]; len(last.values) <= len(suitable[0].values) {
		return last
	}
	return suitable[0]
}

// checkClass finds whether the class column, which has these names, can be trained on.
func (s *survey) checkClass(names []string) *problem {
	p := s.class
	// wrongColumn suggests another column, if there is a likely one.
	wrongColumn := func(cause, before, after string) *problem {
		remedy := before + "name the class column with --class"
		if better := s.betterClass(); better != nil {
			return settledBy("--class", better, s.fault(p, cause, remedy+", perhaps "+better.label()+after))
		}
		return &problem{fault: s.fault(p, cause, remedy+after)}
	}
	switch {
	case len(names) == 0:
		return wrongColumn("the class, "+p.label()+", is missing in every row", "", "")
	case len(names) == 1:
		return wrongColumn(fmt.Sprintf("there is only one class, %s, in %s", english.Quote(names[0]), p.label()), "add rows of another class, or ", "")
	case p.continuous(), s.classIsCount():
		target := cmp.Or(s.options.Class, s.flagValue(p))
		found := wrongColumn(fmt.Sprintf("the class, %s, looks continuous (%s)", p.label(), english.QuoteSome(names, 3)),
			"predict it as a number with --regress "+target+", or ", fmt.Sprintf("; if these are labels, add --nominal %d", p.index+1))
		if better := s.betterClass(); better == nil || !s.classGuessed || p.Name != "" && !namesOutcome(better.Name) {
			found.flag, found.values = "--regress", []string{target}
		}
		return found
	case p.tooManyValues:
		return wrongColumn(fmt.Sprintf("the class, %s, has more than the limit of %d classes", p.label(), table.MaxCategories), "", "")
	case p.flag == "" && p.Kind == table.Undeclared && p.words == 1 && p.numbers >= fewRows:
		word := p.notNumbers[0]
		fault := s.fault(p, english.Quote(word.text)+" is the only word among numbered classes", fmt.Sprintf("correct it, or add --nominal %d if it is a class", p.index+1))
		fault.Line = word.line
		return settledBy("--nominal", p, fault)
	}
	return s.checkLabels(names)
}

// checkTarget finds whether the column of --regress holds numbers.
func (s *survey) checkTarget() *problem {
	switch p := s.class; {
	case p.numbers+p.words == 0:
		return &problem{fault: s.fault(p, "the target, "+p.label()+", is missing in every row", "give --regress a column of numbers")}
	case p.words > p.numbers:
		return &problem{fault: s.fault(p, fmt.Sprintf("the target, %s, has words such as %s", p.label(), english.Quote(p.notNumbers[0].text)),
			fmt.Sprintf("give --regress a column of numbers, or learn these as labels with --class %d in its place", p.index+1))}
	default:
		return cmp.Or(s.checkNumbers(p), s.checkSentinels())
	}
}
