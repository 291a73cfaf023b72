package dataset

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
)

// fold drops what typing the same name twice may change: case, width, spaces, dots and joining marks.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("._-'", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

// lookalikes warns of rare categories that look like slips for common ones. They
// are not merged, because "hid" and "hId" can be two vowels.
func (s *survey) lookalikes(schema Schema) []string {
	const mostNotes = 3
	var notes []string
	for i, c := range schema.Columns {
		p := s.columns[i]
		commonest := map[string]string{}
		for _, name := range c.Categories {
			if other, ok := commonest[fold(name)]; !ok || p.values[name].count > p.values[other].count {
				commonest[fold(name)] = name
			}
		}
		for _, name := range c.Categories {
			v, common := p.values[name], commonest[fold(name)]
			if v.kind == wordCell && 3*v.count <= p.values[common].count && len(notes) < mostNotes {
				notes = append(notes, fmt.Sprintf("in %s, %s (%s) is kept apart from %s", p.label(), table.Quote(name), plural(v.count, "row"), table.Quote(common)))
			}
		}
	}
	return notes
}
