package table

import "strings"

// splitPlain appends the trimmed cells of a line that has no quotes.
func splitPlain(cells []string, text, separator string) []string {
	for cell := range strings.SplitSeq(text, separator) {
		cells = append(cells, strings.TrimSpace(cell))
	}
	return cells
}
