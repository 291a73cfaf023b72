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
func (s *survey) notices(columns []schema.Column) (notices []string) {
	const manyCategories, mostListed = 100, 3
	var mixed, wide, wideNumbers []string
	for i, c := range columns {
		p := s.columns[i]
		if c.IsInput() && c.Type == api.TypeNominal && p.flag == "" && p.Kind == table.Undeclared && (p.numbers >= p.words || p.distinct(numberCell) > fewValues) {
			mixed = append(mixed, english.Quote(p.notNumbers[0].text)+" in "+p.label())
		}
		if c.Width() >= manyCategories {
			wide = append(wide, fmt.Sprintf("%s makes %d inputs", p.label(), c.Width()))
			wideNumbers = append(wideNumbers, p.number())
		}
	}
	if mixed != nil {
		notices = append(notices, "numbers are read as categories where words stand among them, such as "+english.Some(mixed, ", ", mostListed))
	}
	if wide != nil {
		notices = append(notices, fmt.Sprintf("%s, one for each category, which may lower the accuracy (try --ignore %s)",
			english.Some(wide, ", ", mostListed), strings.Join(wideNumbers, ",")))
	}
	return notices
}
