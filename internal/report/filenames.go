package report

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// longestPart keeps a stem of two parts well within a file name's 255 bytes.
const longestPart = 90

// stems holds the file name prefixes that are in use, normalised as by a file system that ignores case.
type stems map[string]bool

// claim returns a stem for a family's files that has no path separator and that no other family uses.
func (taken stems) claim(dataset, family string) string {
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
		if plain.Len() >= longestPart {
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

var writtenName = regexp.MustCompile(`(?i)^(report\.html|(runs|summary|overview|minibatch|scaling|algorithms|.*-raw|.*-average)\.csv)$`)

// MayWrite reports whether a report could replace a file of that name.
func MayWrite(name string) bool { return writtenName.MatchString(name) }
