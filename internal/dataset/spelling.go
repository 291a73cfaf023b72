package dataset

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
)

// This file alone decides when two spellings of a label, a category or a mark of a missing cell are the same.

// writtenAsNumber excludes codes that happen to parse as numbers, such as 042 and 1E5.
var writtenAsNumber = regexp.MustCompile(`^[-+]?(0|[1-9][\d.,'’ ]*)?([.,]\d*)?([eE][-+]\d+)?$`)

// sameKey is equal for spellings that always mean the same: 1 and 1.0, True and TRUE, a no-break space and a space.
func sameKey(decimal table.Decimal, cell string) string {
	cell = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, cell)
	if digits, ok := integer(decimal, cell); ok && writtenAsNumber.MatchString(cell) {
		return digits
	}
	if strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false") {
		return strings.ToLower(cell)
	}
	return cell
}

// similarKey is equal for spellings that differ only in case, spaces, quotes, a final full stop or leading zeros.
// Training keeps these apart, because "hid" and "hId" can be two vowels. A value that training never saw is matched by it.
func similarKey(decimal table.Decimal, cell string) string {
	cell = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Quotation_Mark, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(cell))
	cell = strings.TrimSuffix(cell, ".")
	if digits, ok := integer(decimal, cell); ok {
		return digits
	}
	return cell
}

// integer gives the usual spelling of a cell that is a whole number small enough for float64 to hold exactly.
func integer(decimal table.Decimal, cell string) (digits string, ok bool) {
	n, reading := decimal.Parse(cell)
	if reading != table.Number || n != math.Trunc(n) || math.Abs(n) >= 1<<53 {
		return "", false
	}
	return strconv.FormatInt(int64(n), 10), true
}

// spellings finds a cell among known names: the categories of a column, or marks of a missing cell.
type spellings struct {
	names                []string
	decimal              table.Decimal
	exact, same, similar map[string]int           // -1 where several names have the key
	found                map[string]spellingMatch // by findOther, which is slow
}

type spellingMatch struct {
	index   int
	obvious bool
}

func newSpellings(names []string, decimal table.Decimal) *spellings {
	s := &spellings{names, decimal, map[string]int{}, map[string]int{}, map[string]int{}, map[string]spellingMatch{}}
	add := func(index map[string]int, key string, i int) {
		if _, taken := index[key]; taken {
			i = -1
		}
		index[key] = i
	}
	for i, name := range names {
		s.exact[name] = i
		add(s.same, sameKey(decimal, name), i)
		add(s.similar, similarKey(decimal, name), i)
	}
	return s
}

// findOther returns the index of the only name of which a cell is another spelling, or -1.
// The match is obvious, and needs no notice, if both are the same number.
func (s *spellings) findOther(cell string) (index int, obvious bool) {
	if match, known := s.found[cell]; known {
		return match.index, match.obvious
	}
	match := spellingMatch{index: -1}
	if i, ok := s.same[sameKey(s.decimal, cell)]; ok && i >= 0 {
		match = spellingMatch{i, s.decimal.IsNumber(cell)}
	} else if i, ok := s.similar[similarKey(s.decimal, cell)]; ok {
		match.index = i
	}
	if len(s.found) < maxCategories {
		s.found[strings.Clone(cell)] = match
	}
	return match.index, match.obvious
}
