package infer

import (
	"fmt"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/schema"
)

// findSubjects makes the groups from a column that plainly names subjects with several rows each, unless --group names one.
// Where a column may name subjects or may be a category, it returns a problem.
func (s *survey) findSubjects() (problems []*problem) {
	const leastSubjects = 5
	if s.group != nil || s.options.EarlierRules || s.options.AllInputs || s.table.Class >= 0 {
		return nil
	}
	var doubtful *profile
	for _, p := range append(filter(s.columns, func(p *profile) bool { return p.leftOut == pandasIndex && p != s.class }), s.candidates()...) {
		if p.flag != "" || len(p.values) < leastSubjects || p.nearlyUnique() || !p.holdsWords() && !p.allIntegers() {
			continue
		}
		switch match := subjectName.FindStringSubmatch(p.Name); {
		case match != nil && match[1]+match[2] != "" || wordsOf(p.Name) == "id":
			s.group, p.leftOut = p, "it makes the groups"
			return nil
		case strings.EqualFold(p.Name, "subject") && p.numbers == 0 && len(p.values) <= manyValues && p.wordsMatch(hasNoDigit, 0): // as at school
		case doubtful == nil && (match != nil || idName.MatchString(p.Name) && !indexName.MatchString(p.Name) && len(p.values) > fewValues):
			doubtful = p
		}
	}
	if doubtful == nil {
		return nil
	}
	fault := SubjectFault(s.table.Name, doubtful.index, doubtful.Name, s.flagValue(doubtful))
	return []*problem{{fault, "--group", fault.Flags[1:]}}
}

func hasNoDigit(cell string) bool { return !strings.ContainsAny(cell, "0123456789") }

// mayNameSubjects reports whether an input has many values, which are words or whole numbers, and several rows of each.
func (s *survey) mayNameSubjects(p *profile, c schema.Column) bool {
	const leastRowsOfEach = 3
	return s.mayGuessAt(p) && !namesTime(p.Name) && !placeName.MatchString(wordsOf(p.Name)) && len(p.values) >= fewValues && !p.tooManyValues && p.counted >= leastRowsOfEach*len(p.values) &&
		(c.Type == api.TypeNominal || c.Type == api.TypeNumeric && p.allIntegers())
}

// mayGuessAt reports whether neither a flag nor the format says that a column is to be taken as it is.
func (s *survey) mayGuessAt(p *profile) bool {
	return p.flag == "" && !p.earlierRules && !p.allInputs && s.table.Class < 0
}

// SubjectFault refuses a column that may name subjects. flagValue is the column as a flag takes it.
func SubjectFault(file string, index int, name, flagValue string) *api.InputError {
	return &api.InputError{File: file, Column: index + 1, Flags: []string{"--group", flagValue},
		Cause:  english.Column(index, name) + " seems to name subjects with several rows each, so a split would score subjects that training has seen",
		Remedy: fmt.Sprintf("add --group %s if the model is for new subjects, or --nominal %[1]s if it is for these", flagValue)}
}
