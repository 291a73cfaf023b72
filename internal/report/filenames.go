package report

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxNameBytes keeps a stem of two parts well within a file name's 255 bytes.
const maxNameBytes = 90

// usedStems holds the file name prefixes that are in use, normalised as by a file system that ignores case.
type usedStems map[string]bool

// claim returns a stem for a family's files that has no path separator and that no other family uses.
func (taken usedStems) claim(dataset, family string) string {
	base := plainName(dataset)
	if family != "" {
		words := strings.NewReplacer(", ", "-", " ", "-").Replace(family)
		base += "-" + plainName(words)
	}
	stem := base
	for n := 2; ; n++ {
		if key := cases.Fold().String(norm.NFKC.String(stem)); !taken[key] {
			taken[key] = true
			return stem
		}
		stem = fmt.Sprintf("%s-%d", base, n)
	}
}

// plainName returns name if it is safe in a file name. If not, it returns
// what is safe of it and a hash, which is the same whatever else the folder holds.
func plainName(name string) string {
	var plain strings.Builder
	for i, r := range name {
		if plain.Len() >= maxNameBytes {
			break
		}
		if unicode.IsLetter(r) || unicode.IsDigit(r) || i > 0 && (r == '-' || r == '.' || r == ' ') {
			plain.WriteRune(r)
		} else {
			plain.WriteByte('_')
		}
	}
	if name != "" && plain.String() == name {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s_%x", plain.String(), sum[:3])
}

var (
	wholeReportName = regexp.MustCompile(`(?i)^(report\.html|(runs|summary|overview|minibatch|scaling|algorithms)\.csv)$`)
	curvesName      = regexp.MustCompile(`(?i)-(raw|average)\.csv$`)
)

// MayWrite reports whether a report on these data sets could write a file of that name.
func MayWrite(name string, datasets []string) bool {
	return wholeReportName.MatchString(name) || curvesName.MatchString(name) && slices.ContainsFunc(datasets, func(dataset string) bool {
		return strings.HasPrefix(strings.ToLower(name), strings.ToLower(plainName(dataset))+"-")
	})
}
