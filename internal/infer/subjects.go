package infer

import (
	"fmt"
	"regexp"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/schema"
)

// subjectName matches the name of a column that says whom a row describes. Its last group is a word such as "id".
var subjectName = regexp.MustCompile(`(?i)^(?:patient|subject|subj|participant|speaker|person|individual|respondent|animal|donor|writer|` +
	`student|customer|client|user|employee)[-_. ]*(id|#|no\.?|nr|nbr|num|number|code|name|key)?$`)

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
		case match != nil && match[1] != "" || wordsOf(p.Name) == "id":
			s.group, p.leftOut = p, "it makes the groups"
			return nil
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

// mayNameSubjects reports whether an input's many values recur, and are words, or whole numbers in the first column.
func (s *survey) mayNameSubjects(p *profile, c schema.Column) bool {
	return p.flag == "" && !p.earlierRules && !s.options.AllInputs && s.table.Class < 0 && len(p.values) >= manyValues && !p.nearlyUnique() &&
		(c.Type == api.TypeNominal || p.index == 0 && p.allIntegers())
}

// SubjectFault refuses a column that may name subjects. flagValue is the column as a flag takes it.
func SubjectFault(file string, index int, name, flagValue string) *api.InputError {
	return &api.InputError{File: file, Column: index + 1, Flags: []string{"--group", flagValue},
		Cause:  english.Column(index, name) + " seems to name subjects with several rows each, so a split would score subjects that training has seen",
		Remedy: fmt.Sprintf("add --group %s if the model is for new subjects, or --nominal %[1]s if it is for these", flagValue)}
}
