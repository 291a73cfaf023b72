package table

import (
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/internal/english"
)

// skipped counts one kind of text that was passed over because it is not a row of data.
type skipped struct {
	kind  skipKind
	first line
	count int
}

// skipKind names a kind of skipped text, for one and for several.
type skipKind struct{ one, several string }

var (
	skippedByFlag  = skipKind{"line by --skip", "lines by --skip"}
	emptyRow       = skipKind{"empty row", "empty rows"}
	commentLine    = skipKind{"comment line", "comment lines"}
	titleLine      = skipKind{"line above the table", "lines above the table"}
	unitsRow       = skipKind{"row of units", "rows of units"}
	repeatedHeader = skipKind{"repeat of the header", "repeats of the header"}
	footerLine     = skipKind{"last line of totals or remarks", "last lines of totals or remarks"}
	unknownFeature = skipKind{"value of a feature that training never saw", "values of features that training never saw"}
)

// String gives, for example: 2 comment lines (first at line 7: "# second batch").
func (s skipped) String() string {
	place := fmt.Sprint("line ", s.first.number)
	if s.first.text != "" {
		place += ": " + english.Quote(s.first.text)
	}
	if s.count == 1 {
		return fmt.Sprintf("1 %s (%s)", s.kind.one, place)
	}
	return fmt.Sprintf("%d %s (first at %s)", s.count, s.kind.several, place)
}

// skip records that count items were passed over, starting at a line.
func (t *Table) skip(kind skipKind, first line, count int) {
	if i := slices.IndexFunc(t.skipped, func(s skipped) bool { return s.kind == kind }); i >= 0 {
		t.skipped[i].count += count
	} else if count > 0 {
		t.skipped = append(t.skipped, skipped{kind, first, count})
	}
}

// PassedOver describes each kind of text that has been skipped so far, and counts it all.
func (t *Table) PassedOver() (kinds []string, count int) {
	for _, s := range t.skipped {
		kinds, count = append(kinds, s.String()), count+s.count
	}
	return kinds, count
}
