package study

import (
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
)

// Measures names the measures of training speed, in the order of an Entry's costs.
var Measures = [...]string{"epochs", "presentations", "crossings", "operations", "multiply_adds", "seconds"}

// Indices into Measures.
const (
	operations = 3
	Seconds    = 5
)

// Ranking compares algorithms by what each needed to reach the safe score.
type Ranking struct {
	Entries       []*Entry // by operations; those that never got there come last
	Disagreements []Disagreement
	Ties          []Tie
}

// Entry is an algorithm, with or without momentum, at its setting with the fewest operations or, if none got there, its best peak.
type Entry struct {
	*Result
	// Name is the algorithm's, with its form of momentum if it has any.
	Name string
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

// Tie is entries that have the same costs by some measures.
type Tie struct {
	Entries  []*Entry
	Measures []string
}

func entryName(s api.Setting) string {
	switch {
	case s.Nesterov:
		return s.Algorithm + " with Nesterov momentum"
	case s.Momentum > 0:
		return s.Algorithm + " with momentum"
	}
	return s.Algorithm
}

func (s *Study) rank() *Ranking {
	r := &Ranking{}
	seen := map[string]bool{}
	for _, result := range slices.SortedStableFunc(slices.Values(s.Results), s.CheaperFirst) {
		if name := entryName(result.Setting); !seen[name] && (result.BestRate || !s.Options.Searched) {
			seen[name] = true
			r.Entries = append(r.Entries, newEntry(result))
		}
	}
	if len(r.Entries) < 2 {
		return nil
	}
	for m := range Measures {
		r.rankBy(m)
		r.findTies(m)
	}
	return r
}

func newEntry(r *Result) *Entry {
	e := &Entry{Result: r, Name: entryName(r.Setting)}
	for m := range e.Costs {
		e.Costs[m] = math.NaN()
	}
	if work := r.ToSafe; work != nil {
		copy(e.Costs[:], []float64{
			float64(work.Epochs), float64(work.Presentations), float64(work.Crossings), float64(work.Operations), float64(work.MultiplyAdds),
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

func (r *Ranking) findTies(m int) {
	for place := 1; place <= len(r.Entries); place++ {
		equal := slices.DeleteFunc(slices.Clone(r.Entries), func(e *Entry) bool { return e.Ranks[m] != place })
		if len(equal) < 2 {
			continue
		}
		i := slices.IndexFunc(r.Ties, func(t Tie) bool { return slices.Equal(t.Entries, equal) })
		if i < 0 {
			i, r.Ties = len(r.Ties), append(r.Ties, Tie{Entries: equal})
		}
		r.Ties[i].Measures = append(r.Ties[i].Measures, Measures[m])
	}
}
