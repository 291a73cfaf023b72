package english

import (
	"slices"
	"strings"
)

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// And gives "a, b and c", with semicolons if an item has a comma. It needs at least one item.
func And(items []string) string {
	between, last := ", ", " and "
	if slices.ContainsFunc(items, func(item string) bool { return strings.Contains(item, ",") }) {
		between, last = "; ", "; and "
	}
	return Join(last, strings.Join(items[:len(items)-1], between), items[len(items)-1])
}
