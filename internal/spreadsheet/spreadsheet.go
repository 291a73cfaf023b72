// Package spreadsheet makes a user's text safe to write in a CSV file.
package spreadsheet

import (
	"regexp"
	"strings"
)

// harmless matches labels that only start like a formula: "+", "=", "-1", "+1.5e3", "-ve".
var harmless = regexp.MustCompile(`^(?:[=@]|[+-]+|[+-][\d.,]+(?:[eE][+-]?\d+|%)?|[+-]\pL+)$`)

// Text puts an apostrophe before a cell that a spreadsheet would run as a formula.
func Text(cell string) string {
	if start := strings.TrimSpace(cell); start != "" && strings.ContainsAny(start[:1], "=+-@") && !harmless.MatchString(start) {
		return "'" + cell
	}
	return cell
}
