package dataset

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
)

// chooseClass picks the class among the columns that are not left out: one
// named as a class, or else the last, unless the first is the only one with labels.
func (s *survey) chooseClass() (*profile, error) {
	candidates := s.candidates()
	if len(candidates) == 0 {
		return nil, &Error{File: s.file, Cause: "no column can be the class", Remedy: "name one with --class"}
	}
	first, last := candidates[0], candidates[len(candidates)-1]
	named := slices.DeleteFunc(slices.Clone(candidates), func(p *profile) bool { return !namesClass(p.Name) })
	switch {
	case slices.Contains(named, last):
		return last, nil
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return nil, s.eitherClass(named[0], named[1])
	case !first.wordy() || first.sampled == 0 || slices.ContainsFunc(candidates[1:], (*profile).wordy):
		return last, nil
	case last.flag == "--nominal", first.Kind == table.Undeclared && len(last.values) == 2:
		return last, nil
	case first.Kind == table.Nominal || first.Name == "":
		return first, nil
	case last.continuous():
		return last, nil // checkClass refuses it, and suggests the first
	}
	return nil, s.eitherClass(first, last)
}

func namesClass(name string) bool {
	return slices.Contains([]string{"class", "label", "target"}, strings.ToLower(name))
}

// candidates lists the columns that could be the class, beside the one taken.
func (s *survey) candidates() []*profile {
	return slices.DeleteFunc(slices.Clone(s.columns), func(p *profile) bool {
		return p == s.class || p.flag == "--numeric" || s.reasonToIgnore(p) != ""
	})
}

// forgetDashes makes a dash or the like a missing class, where the classes are numbers.
func (p *profile) forgetDashes() {
	if p.words == 0 && p.flag == "" && p.Kind != table.Nominal && p.distinct(numberCell) > 1 {
		maps.DeleteFunc(p.values, func(_ string, v *value) bool { return v.kind == dashCell })
		p.sampled = min(p.sampled, p.numbers)
	}
}

func (s *survey) eitherClass(a, b *profile) *Error {
	return &Error{File: s.file,
		Cause:  fmt.Sprintf("either %s or %s could be the class", a.label(), b.label()),
		Remedy: fmt.Sprintf("choose with --class %d or --class %d", a.index+1, b.index+1)}
}

// continuous reports whether a column's numbers look like measurements rather than labels.
func (p *profile) continuous() bool {
	levels := len(p.values)
	switch {
	case p.wordy() || p.flag == "--nominal" || levels <= 2:
		return false
	case p.overflow:
		return true
	case p.whole():
		return levels > 20 && 10*levels > p.sampled || p.sampled >= fewRows && 3*levels > 2*p.sampled
	}
	return levels > 20 || 2*levels > p.sampled
}

// otherClass is the remedy for a class that will not do. It suggests the first or the last column that has few values.
func (s *survey) otherClass() string {
	const remedy = "name the class column with --class"
	fit := slices.DeleteFunc(s.candidates(), func(p *profile) bool { return len(p.values) < 2 || p.nearlyUnique() || p.continuous() })
	if len(fit) == 0 {
		return remedy
	}
	best := fit[len(fit)-1]
	if len(fit[0].values) < len(best.values) {
		best = fit[0]
	}
	return remedy + ", perhaps " + best.label()
}

func (s *survey) checkClass() error {
	p, remedy := s.class, s.otherClass()
	switch names := p.categories(); {
	case len(names) == 0:
		return s.fault(p, "the class, "+p.label()+", is missing in every row", remedy)
	case len(names) == 1:
		return s.fault(p, fmt.Sprintf("there is only one class, %s, in %s", table.Quote(names[0]), p.label()), "add rows of another class, or "+remedy)
	case p.continuous():
		return s.fault(p,
			fmt.Sprintf("the class, %s, looks continuous (%s), and gradsweep does not do regression", p.label(), quoteList(names, 3)),
			fmt.Sprintf("%s; if these are labels, add --nominal %d", remedy, p.index+1))
	case p.overflow:
		return s.fault(p, fmt.Sprintf("the class, %s, has more than the limit of %d classes", p.label(), maxCategories), remedy)
	case p.flag == "" && p.Kind == table.Undeclared && p.words == 1 && p.numbers >= fewRows:
		fault := s.fault(p, table.Quote(p.firstWord)+" is the only word among numbered classes", fmt.Sprintf("correct it, or add --nominal %d if it is a class", p.index+1))
		fault.Line = p.firstWordLine
		return fault
	}
	return nil
}
