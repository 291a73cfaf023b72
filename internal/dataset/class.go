package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
)

// chooseClass finds the class where no flag or format names it. If two columns
// are equally likely, it returns the first with a problem. It returns nil if none can be the class.
func (s *survey) chooseClass() (*profile, *problem) {
	candidates := s.candidates()
	named := keep(candidates, func(p *profile) bool { return namesClass(p.Name) })
	if len(named) == 0 { // the header outranks a likeness to IDs or dates
		named = keep(s.columns, func(p *profile) bool { return namesClass(p.Name) && p.flag == "" && !p.Unused && !p.labelsRows() })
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
	case !first.wordy() || first.sampled == 0 || slices.ContainsFunc(candidates[1:], (*profile).wordy):
		return last, nil
	// From here on, only the first column holds words.
	case last.flag == "--nominal", first.Kind == table.Undeclared && len(last.values) == 2:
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

// labelsRows reports whether a column named "label" names each row and not its class, because no value repeats.
func (p *profile) labelsRows() bool {
	return strings.EqualFold(p.Name, "label") && len(p.values) == p.sampled
}

// candidates lists the columns that could be the class, apart from the one already chosen.
func (s *survey) candidates() []*profile {
	return keep(s.columns, func(p *profile) bool { return p != s.class && p.flag != "--numeric" && p.leftOut == "" })
}

// keep returns the profiles that pass a test, in a new slice.
func keep(profiles []*profile, test func(*profile) bool) []*profile {
	return slices.DeleteFunc(slices.Clone(profiles), func(p *profile) bool { return !test(p) })
}

// dropDashes makes a dash or the like a missing class, where the classes are numbers.
func (p *profile) dropDashes() {
	if p.words > 0 || p.flag != "" || p.Kind == table.Nominal || p.distinct(numberCell) < 2 {
		return
	}
	for spelling, v := range p.values {
		if v.kind == dashCell && !p.missing.kept(spelling) {
			p.sampled -= v.count
			delete(p.values, spelling)
		}
	}
}

func (s *survey) eitherClass(a, b *profile) (*profile, *problem) {
	return a, naming("--class", a, &Error{File: s.file,
		Cause:  fmt.Sprintf("either %s or %s could be the class", a.label(), b.label()),
		Remedy: fmt.Sprintf("choose with --class %d or --class %d", a.index+1, b.index+1)})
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
		return levels > manyValues && 10*levels > p.sampled || p.sampled >= fewRows && 3*levels > 2*p.sampled
	}
	return levels > manyValues || 2*levels > p.sampled
}

// betterClass returns the first or the last of the other columns that could hold labels, whichever has fewer values; or nil.
func (s *survey) betterClass() *profile {
	fit := keep(s.candidates(), func(p *profile) bool {
		return len(p.values) >= 2 && !p.overflow && !p.nearlyUnique() && !p.continuous() && (p.wordy() || len(p.values) <= manyValues)
	})
	if len(fit) == 0 {
		return nil
	}
	if last := fit[len(fit)-1]; len(last.values) <= len(fit[0].values) {
		return last
	}
	return fit[0]
}

// checkClass finds whether the class column, which has these names, can be trained on.
func (s *survey) checkClass(names []string) *problem {
	p := s.class
	// wrongColumn suggests another column, if there is a likely one.
	wrongColumn := func(cause, before, after string) *problem {
		remedy := before + "name the class column with --class"
		if better := s.betterClass(); better != nil {
			return naming("--class", better, s.fault(p, cause, remedy+", perhaps "+better.label()+after))
		}
		return &problem{fault: s.fault(p, cause, remedy+after)}
	}
	switch {
	case len(names) == 0:
		return wrongColumn("the class, "+p.label()+", is missing in every row", "", "")
	case len(names) == 1:
		return wrongColumn(fmt.Sprintf("there is only one class, %s, in %s", table.Quote(names[0]), p.label()), "add rows of another class, or ", "")
	case p.continuous():
		return wrongColumn(fmt.Sprintf("the class, %s, looks continuous (%s)", p.label(), quoteList(names, 3)),
			fmt.Sprintf("predict it as a number with --regress %d, or ", p.index+1), fmt.Sprintf("; if these are labels, add --nominal %d", p.index+1))
	case p.overflow:
		return wrongColumn(fmt.Sprintf("the class, %s, has more than the limit of %d classes", p.label(), maxCategories), "", "")
	case p.flag == "" && p.Kind == table.Undeclared && p.words == 1 && p.numbers >= fewRows:
		word := p.notNumbers[0]
		fault := s.fault(p, table.Quote(word.text)+" is the only word among numbered classes", fmt.Sprintf("correct it, or add --nominal %d if it is a class", p.index+1))
		fault.Line = word.line
		return naming("--nominal", p, fault)
	}
	return nil
}
