package study

import (
	"math"
	"slices"
)

// Measures names the five measures of training speed, in the order of an Entry's costs.
var Measures = [...]string{"epochs", "presentations", "crossings", "operations", "seconds"}

// Indices into Measures.
const (
	operations = 3
	Seconds    = 4
)

// Ranking compares algorithms by what each needed to reach the safe accuracy.
type Ranking struct {
	Entries       []*Entry // by operations; those that never got there come last
	Disagreements []Disagreement
}

// Entry is an algorithm at its setting with the fewest operations or, if none got there, its most accurate.
type Entry struct {
	*Result
	// Costs is NaN, and Ranks 0, for a measure that the entry lacks. Ranks start at 1, and equal costs share one.
	Costs [len(Measures)]float64
	Ranks [len(Measures)]int
}

// Disagreement is the strongest case of a measure that ranks Ahead before
// Behind, though it needs Times the operations.
type Disagreement struct {
	Measure       string
	Ahead, Behind *Entry
	Times         float64
}

func rank(results []*Result) *Ranking {
	r := &Ranking{}
	seen := map[string]bool{}
	for _, result := range slices.SortedStableFunc(slices.Values(results), CheaperFirst) {
		if !seen[result.Algorithm] {
			seen[result.Algorithm] = true
			r.Entries = append(r.Entries, newEntry(result))
		}
	}
	if len(r.Entries) < 2 {
		return nil
	}
	for m := range Measures {
		r.rankBy(m)
	}
	return r
}

func newEntry(r *Result) *Entry {
	e := &Entry{Result: r}
	for m := range e.Costs {
		e.Costs[m] = math.NaN()
	}
	if work := r.ToSafe; work != nil {
		copy(e.Costs[:], []float64{
			float64(work.Epochs), float64(work.Presentations), float64(work.Crossings), float64(work.Operations),
		})
	}
	if r.SecondsToSafe != nil {
		e.Costs[Seconds] = *r.SecondsToSafe
	}
	return e
}

func (r *Ranking) rankBy(m int) {
	strongest := Disagreement{Times: 1}
	for _, e := range r.Entries {
		if math.IsNaN(e.Costs[m]) {
			continue
		}
		e.Ranks[m] = 1
		for _, other := range r.Entries {
			if other.Costs[m] < e.Costs[m] {
				e.Ranks[m]++
				if times := other.Costs[operations] / e.Costs[operations]; times > strongest.Times {
					strongest = Disagreement{Measures[m], other, e, times}
				}
			}
		}
	}
	if strongest.Ahead != nil {
		r.Disagreements = append(r.Disagreements, strongest)
	}
}
