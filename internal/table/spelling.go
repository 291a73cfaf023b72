package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// This file alone decides when two spellings of a label, a category or a mark of a missing cell are the same.

// writtenAsNumber excludes codes that happen to parse as numbers, such as 042 and 1E5.
var writtenAsNumber = regexp.MustCompile(`^[-+]?(0|[1-9][\d.,'’ ]*)?([.,]\d*)?([eE][-+]\d+)?$`)

// SameKey is equal for spellings that always mean the same: 1 and 1.0, True and TRUE, a no-break space and a space.
func (d Decimal) SameKey(cell string) string {
	cell = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, cell)
	if digits, ok := d.integer(cell); ok && writtenAsNumber.MatchString(cell) {
		return digits
	}
	if strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false") {
		return strings.ToLower(cell)
	}
	return cell
}

// SimilarKey is equal for spellings that differ only in case, spaces, quotes, a final full stop or leading zeros.
// Training keeps these apart, because "hid" and "hId" can be two vowels. A value that training never saw is matched by it.
func (d Decimal) SimilarKey(cell string) string {
	cell = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Quotation_Mark, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(cell))
	cell = strings.TrimSuffix(cell, ".")
	if digits, ok := d.integer(cell); ok {
		return digits
	}
	return cell
}

// CaseKey is like SameKey, and also equal for a word in lower case, in capitals, and with capitals at the start: yes, YES and Yes.
// Wide letters and a final full stop do not count either.
// A capital within a word has a meaning, as in "hId". So may the case of one or two letters, unless they answer a question.
func (d Decimal) CaseKey(cell string) string {
	key := d.SameKey(width.Fold.String(cell))
	if !IsNumericGap(key) && !d.IsNumber(key) {
		key = strings.TrimSuffix(key, ".")
	}
	lower, letters, innerCapital, afterLetter := strings.ToLower(key), 0, false, false
	for _, r := range key {
		innerCapital = innerCapital || afterLetter && unicode.IsUpper(r)
		if afterLetter = unicode.IsLetter(r); afterLetter {
			letters++
		}
	}
	if innerCapital && key != strings.ToUpper(key) || letters <= 2 && !slices.Contains([]string{"no", "ok", "ja", "si", "sí"}, lower) {
		return key
	}
	return lower
}

// integer gives the usual spelling of a cell that is a whole number small enough for float64 to hold exactly.
func (d Decimal) integer(cell string) (digits string, ok bool) {
	n, reading := d.Parse(cell)
	if reading != Number || n != math.Trunc(n) || math.Abs(n) >= 1<<53 {
		return "", false
	}
	return strconv.FormatInt(int64(n), 10), true
}

// Spellings finds a cell among known names: the categories of a column, or marks of a missing cell.
type Spellings struct {
	decimal              Decimal
	exact, same, similar map[string]int           // -1 where several names have the key
	found                map[string]spellingMatch // by FindOther, which is slow
}

type spellingMatch struct {
	index   int
	obvious bool
}

// NewSpellings indexes the names. nameOf has the other spellings that training took for them.
func NewSpellings(names []string, nameOf map[string]string, decimal Decimal) *Spellings {
	s := &Spellings{decimal, map[string]int{}, map[string]int{}, map[string]int{}, map[string]spellingMatch{}}
	add := func(index map[string]int, key string, i int) {
		if _, taken := index[key]; taken {
			i = -1
		}
		index[key] = i
	}
	for i, name := range names {
		s.exact[name] = i
		add(s.same, decimal.SameKey(name), i)
		add(s.similar, decimal.SimilarKey(name), i)
	}
	for spelling, name := range nameOf {
		if i, ok := s.exact[name]; ok {
			s.found[spelling] = spellingMatch{i, decimal.IsNumber(spelling)}
		}
	}
	return s
}

// Find returns the index of the name that equals a cell.
func (s *Spellings) Find(cell string) (index int, found bool) {
	index, found = s.exact[cell]
	return index, found
}

// FindOther returns the index of the only name of which a cell is another spelling, or -1.
// The match is obvious, and needs no notice, if both are the same number.
func (s *Spellings) FindOther(cell string) (index int, obvious bool) {
	if match, known := s.found[cell]; known {
		return match.index, match.obvious
	}
	match := spellingMatch{index: -1}
	if i, ok := s.same[s.decimal.SameKey(cell)]; ok && i >= 0 {
		match = spellingMatch{i, s.decimal.IsNumber(cell)}
	} else if i, ok := s.similar[s.decimal.SimilarKey(cell)]; ok {
		match.index = i
	}
	if len(s.found) < MaxCategories {
		s.found[strings.Clone(cell)] = match
	}
	return match.index, match.obvious
}
