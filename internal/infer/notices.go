package infer

import (
	"fmt"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/table"
)

// notices says what the schema assumes, and what in the columns may spoil a result.
func (s *survey) notices(columns []schema.Column) []string {
	var mixed, wide []*profile
	for i, c := range columns {
		p := s.columns[i]
		if c.Role == api.RoleIgnored {
			continue
		}
		if c.Role == api.RoleInput && c.Type == api.TypeNominal && p.flag == "" && p.Kind == table.Undeclared && (p.numbers >= p.words || p.distinct(numberCell) > fewValues) {
			mixed = append(mixed, p)
		}
		if c.Width() >= manyCategories {
			wide = append(wide, p)
		}
	}
	var notices []string
	// about adds one notice for all the columns that share a trait.
	about := func(columns []*profile, describe func(*profile) string, format string) {
		if len(columns) > 0 {
			notices = append(notices, fmt.Sprintf(format, listColumns(columns, describe)))
		}
	}
	about(mixed, func(p *profile) string { return english.Quote(p.notNumbers[0].text) + " in " + p.label() },
		"numbers are read as categories where words stand among them, such as %s")
	about(wide, func(p *profile) string {
		return fmt.Sprintf("%s makes %d inputs", p.label(), columns[p.index].Width())
	},
		"%s, one for each category, which may lower the accuracy (try --ignore "+columnNumbers(wide)+")")
	return notices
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
