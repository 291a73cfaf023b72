package kernels

import (
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// otherTiles bound the tiled candidates that follow the first choice. The tuner may
// have time for only a few, so those at the top differ most from each other.
var otherTiles = []tile{
	{patterns: 32, items: 256, itemPatterns: 2, itemUnits: 2, unrolled: 2}, // the fewest registers
	{patterns: 64, items: 64, itemPatterns: 8, itemUnits: 4, unrolled: 4},  // the most for each work-item
	{patterns: 64, items: 128, itemPatterns: 4, itemUnits: 4, unrolled: 4},
	{patterns: 64, items: 256, itemPatterns: 2, itemUnits: 4, unrolled: 32},
	{patterns: 32, items: 64, itemPatterns: 4, itemUnits: 4, unrolled: 8},
	{patterns: 128, items: 256, itemPatterns: 4, itemUnits: 4, unrolled: 8},
}

// otherProductStyles do the same for the layered form.
var otherProductStyles = []productStyle{
	{depth: 8, registers: 32, items: 256}, // the fewest registers
	{depth: 16, registers: 96, items: 256},
	{depth: 8, registers: 128, items: 64},
	{depth: 16, registers: 56, items: 128},
	{depth: 32, registers: 128, items: 256},
}

// listForms returns the forms that can compute a phase, the likeliest to be quick first.
// The first comes from a model of a GPU. The others have work-groups of the device's preferred multiple.
func listForms(ph phase, s shape, runs int, l limits) []form {
	var forms []form
	layeredIn := newLayeredScorer
	if ph == trainingPhase {
		forms, layeredIn = residentTrainers(s, runs, l), newLayered
	} else {
		forms = append(forms, newTiledScorer(s, usualTiles(s, mlp.Block, true, l), l))
		for _, t := range otherTiles {
			forms = append(forms, newTiledScorer(s, t.atMost(s, mlp.Block, l), l))
		}
	}
	forms = slices.DeleteFunc(forms, func(f form) bool { return f == nil })

	// The layered form fits anything. Where another form fits too it is seldom quicker, and one style of it will do.
	styles := otherProductStyles[:1]
	if len(forms) == 0 {
		forms, styles = append(forms, layeredIn(s, runs, usualProductStyle, l)), otherProductStyles
	}
	for _, style := range styles {
		style.multiple = l.multiple
		forms = append(forms, layeredIn(s, runs, style, l))
	}
	return forms
}

// residentTrainers lists the forms that train in one launch for many patterns. Those that do not fit are nil.
func residentTrainers(s shape, runs int, l limits) []form {
	forms := []form{
		newOnline(s, warp, l), usualTiled(s, runs, l), newStreamed(s, runs, l.items, l),
		newOnline(s, l.multiple, l),
	}
	for _, t := range otherTiles {
		forms = append(forms, newTiled(s, t.atMost(s, s.chain(), l), l))
	}
	for _, items := range []int{s.widest(), 64, 128} {
		forms = append(forms, newStreamed(s, runs, l.groupOf(items), l))
	}
	return forms
}

// candidates lists the distinct candidates for a phase, the first choice first.
func (t *Trainer) candidates(ph phase, s shape, runs int, l limits) (list []candidate) {
	for _, f := range t.listForms(ph, s, runs, l) {
		c := newCandidate(f, ph, s, runs, l, t.quirks)
		if !slices.ContainsFunc(list, func(other candidate) bool { return other.id == c.id }) {
			list = append(list, c)
		}
	}
	return list
}
