package study

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Namer labels settings by the fields in which they differ. A field is named only for an
// algorithm whose own settings differ in it, since others may just ignore it.
type Namer struct {
	algorithms map[string][]Column // the first setting seen of each
	varies     map[algorithmField]bool
	// byLength says that two settings differ only in the length of their schedules, which then becomes part of the family.
	byLength bool
}

type algorithmField struct{ algorithm, field string }

// NewNamer returns the Namer for these settings.
func NewNamer(settings []mlp.Setting) Namer {
	n := Namer{map[string][]Column{}, map[algorithmField]bool{}, false}
	lengths := map[string]int{}
	for _, s := range settings {
		anyLength := s
		anyLength.ScheduleEpochs = 0
		length, seen := lengths[anyLength.Key()]
		n.byLength, lengths[anyLength.Key()] = n.byLength || seen && length != s.ScheduleEpochs, s.ScheduleEpochs

		columns := Columns(s)
		if n.algorithms[s.Algorithm] == nil {
			n.algorithms[s.Algorithm] = columns
		}
		for i, first := range n.algorithms[s.Algorithm] {
			if first.compare(columns[i]) != 0 {
				n.varies[algorithmField{s.Algorithm, first.Name}] = true
			}
		}
	}
	return n
}

// Family labels a setting's family, as in "adam, hidden 64x32". It is empty if there is only one.
func (n Namer) Family(s mlp.Setting) string {
	var words []string
	if len(n.algorithms) > 1 {
		words = append(words, s.Algorithm)
	}
	for _, c := range Columns(s) {
		withinFamily := c.Name == "batch" || c.Name == "rate" || c.Name == "within_epochs" || c.Name == "schedule_epochs" && (!n.byLength || s.Schedule == "")
		if !withinFamily && n.varies[algorithmField{s.Algorithm, c.Name}] {
			words = append(words, c.Label())
		}
	}
	return strings.Join(words, ", ")
}

// compareFamilies is 0 for settings of one family.
func (n Namer) compareFamilies(a, b mlp.Setting) int {
	family := func(s mlp.Setting) []Column {
		s.Batch, s.Rate, s.ScheduleEpochs = 0, 0, 0 // unless --epochs is given, a schedule's length follows the rate
		return Columns(s)
	}
	if order := slices.CompareFunc(family(a), family(b), Column.compare); order != 0 || !n.byLength {
		return order
	}
	return cmp.Compare(a.ScheduleEpochs, b.ScheduleEpochs)
}

func (n Namer) setting(s mlp.Setting, parts mlp.Parts) string {
	var batch, rate string
	if n.varies[algorithmField{s.Algorithm, "batch"}] {
		batch = BatchName(s.Batch, parts)
	}
	if n.varies[algorithmField{s.Algorithm, "rate"}] {
		rate = rateName(s.Rate)
	}
	if label := joinLabel(n.Family(s), batch, rate); label != "" {
		return label
	}
	return joinLabel("", BatchName(s.Batch, parts), rateName(s.Rate))
}

// FullLabel is like Label, but names batch and rate even where they do not vary.
func (r *Result) FullLabel(parts mlp.Parts) string {
	return joinLabel(r.Family, BatchName(r.Batch, parts), rateName(r.Rate))
}

// BatchName is "on-line", "full batch", or a size as in "batch 32".
func BatchName(batch int, parts mlp.Parts) string {
	switch {
	case batch == 1:
		return "on-line"
	case batch >= parts.Train:
		return "full batch"
	}
	return "batch " + strconv.Itoa(batch)
}

func rateName(rate float64) string {
	if rate == 0 {
		return ""
	}
	return "rate " + strconv.FormatFloat(rate, 'g', -1, 64)
}

func joinLabel(family, batch, rate string) string {
	return english.Join(", ", family, english.Join(" at ", batch, rate))
}
