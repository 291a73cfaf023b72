package study

import (
	"cmp"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// Options are the choices that change a study but not its runs.
type Options struct {
	// Target is the hold-out accuracy at which costs are compared; 0 means the safe accuracy.
	Target float64
	// Searched says that --rates auto made the runs. It stops each once it has reached the target or cannot win, so their peaks do not compare.
	Searched bool
	// PilotTargets stand in for a Target of 0. They are by the data's hash.
	PilotTargets map[string]float64
}

// OptionsOf returns the options that a sweep asked for, or found.
func OptionsOf(s store.Sweep) Options { return Options{s.Target, s.AutoRates, s.PilotTargets} }

// Study is all that is concluded from one data set. It holds no runs and no full-length curves.
type Study struct {
	Dataset store.Dataset
	Options Options
	Runs    []RunRow
	Summary []SummaryRow

	Results []*Result // one for each setting, in the order of Summary
	// Best is the highest peak of any setting, and Safe the accuracy at which costs are compared.
	Best, Safe float64
	// Recommended is nil if every run diverged or none has trained.
	Recommended *Recommendation
	Contrasts   []*Contrast   // one for each family that has on-line and full batch
	BatchTables []*BatchTable // one for each family that has several batch sizes
	Ranking     *Ranking      // nil unless there are several algorithms
}

// Result is a setting's row of the summary, with the other figures that tables and charts need.
type Result struct {
	SummaryRow
	Label  string // names the fields in which the setting differs from the data set's others
	Family string // the label without batch and rate; empty if there is one family
	// Peak is the highest point of the mean hold-out curve, and Test the mean test accuracy.
	Peak Reach
	Test Interval
	// SafeEpoch is where that curve first gets to the safe accuracy, and ToSafe
	// the mean work until then. They are 0 and nil if it never does.
	SafeEpoch int
	ToSafe    *mlp.Counts
	// Guess is the test accuracy of always naming the commonest class.
	Guess float64
	// AtChance says that the peak is hardly better than a constant guess.
	AtChance bool
	// BestRate marks the safe rate of its family and batch size. Edge says if no rate beyond it was tried.
	BestRate bool
	Edge     Edge
	// Unsettled says that a search ended this best rate, or one beside it, too soon to tell which is better at this target.
	Unsettled bool
	Curve     []Point
}

// Analyse studies the runs of one data set, which may come in any order.
func Analyse(p store.Protocol, d store.Dataset, runs []*store.Run, o Options) *Study {
	return analyseFamilies(p, d, runs, Families(runs, d.Parts), o)
}

func analyseFamilies(p store.Protocol, d store.Dataset, runs []*store.Run, families []*Family, o Options) *Study {
	o.Target = cmp.Or(o.Target, o.PilotTargets[d.Hash])
	o.Searched = o.Searched && o.Target > 0 // a pilot may have been interrupted
	s := &Study{Dataset: d, Options: o, Runs: runRows(d, runs), Summary: []SummaryRow{}}
	var groups []*Group
	for _, f := range families {
		groups = append(groups, f.Groups...)
	}
	s.Best = highestPeak(curvesOf(groups))
	s.Safe = o.level(s.Best)

	for _, f := range families {
		for _, g := range f.Groups {
			g.result = summarise(d, g, s.Safe)
			g.result.Family = f.Label
			s.Results = append(s.Results, g.result)
		}
		level := o.level(highestPeak(curvesOf(f.Groups)))
		markBestRates(f, level)
		if c := contrast(f, o, p.Seed); c != nil {
			s.Contrasts = append(s.Contrasts, c)
		}
		if t := batchTable(f, level); t != nil {
			if o.Searched {
				t.Scaling = scaling(f, level, p.Seed)
			}
			s.BatchTables = append(s.BatchTables, t)
		}
	}
	s.Recommended = recommend(groups, o.Searched)
	s.Ranking = rank(s.Results, o.Searched)
	for _, r := range s.Results {
		s.Summary = append(s.Summary, r.SummaryRow)
	}
	return s
}

// level is the accuracy at which costs are compared, among curves whose highest peak is best.
func (o Options) level(best float64) float64 {
	if o.Target > 0 {
		return o.Target
	}
	return safeBelow(best)
}

// Partial reports whether training is unfinished: a run was interrupted, or there are none.
func (s *Study) Partial() bool {
	return len(s.Runs) == 0 || slices.ContainsFunc(s.Runs, func(r RunRow) bool { return r.Status == store.Interrupted })
}

// Coarse reports whether one hold-out row changes the accuracy by more than the half point that defines the safe accuracy.
func (s *Study) Coarse() bool {
	return safeMargin*float64(s.Dataset.Parts.HoldoutSpan().Len()) < 1-tolerance
}

// MixedMetrics reports whether some settings are scored by plain accuracy and others by balanced.
func (s *Study) MixedMetrics() bool {
	return slices.ContainsFunc(s.Results, func(r *Result) bool { return balanced(r.Setting) != balanced(s.Results[0].Setting) })
}
