package dataset

import (
	"regexp"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
)

var (
	idName      = regexp.MustCompile(`(?i:(^|[^\pL])(id|uuid|identifier)$|^id[^\pL]|^(index|row|row.?names?|unnamed: 0)$)|\p{Ll}(Id|ID)$`)
	firstIDName = regexp.MustCompile(`(?i)(^|[^\pL])(no|nr|number|code|key|#)\.?$`)
)

// reasonToIgnore says why a column is no input, or is empty if it is one.
func (s *survey) reasonToIgnore(p *profile) string {
	first := p.index == 0 || p.index == 1 && s.columns[0].sampled == 0
	switch {
	case p.flag == "--ignore":
		return "--ignore"
	case p.flag != "":
		return ""
	case p.Unused:
		return "not in @inputs"
	case p.Kind == table.Date:
		return "dates"
	case p.Name == "" && p.sampled == 0:
		return "empty"
	case s.table.Class >= 0 || p.Kind == table.Nominal && !idName.MatchString(p.Name) || !p.nearlyUnique() || !p.wordy() && !p.whole():
		return ""
	case s.table.Named && p.Name == "" && (first || p.countsRows()):
		return "row names"
	case idName.MatchString(p.Name):
		return "an ID"
	case p.sampled < fewRows:
		return ""
	case p.wordy() && !first && p.amountsWithUnits():
		return "" // refused later, since it may matter
	case p.wordy():
		return "an ID or free text"
	case first && (p.countsRows() || firstIDName.MatchString(p.Name) || !s.table.Named && p.longCodes()):
		return "an ID"
	}
	return ""
}

// countsRows reports whether the column holds consecutive integers, each once.
func (p *profile) countsRows() bool {
	low, high := p.bounds()
	return len(p.values) == p.sampled && high-low+1 == float64(p.sampled)
}

func (p *profile) longCodes() bool {
	low, _ := p.bounds()
	return low >= 10_000
}
