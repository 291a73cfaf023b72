package study

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// Options are the choices that change a study but not its runs.
type Options struct {
	// Target is the hold-out score at which costs are compared; 0 means the safe score.
	Target float64
	// Searched says that --rates auto made the runs. It stops each once it has reached the target or cannot win, so their peaks do not compare.
	Searched bool
	// PilotTargets stand in for a Target of 0. They are by the data's hash.
	PilotTargets map[string]float64
	// Ladders give a data set its answers, in place of the other conclusions. Targets, if there are any, stand in for theirs.
	Ladders []store.Ladder
	Targets []float64
}

// OptionsOf returns the options that a sweep asked for, or found.
func OptionsOf(s store.Sweep) Options {
	return Options{Target: s.Target, Searched: s.AutoRates, PilotTargets: s.PilotTargets, Ladders: s.Ladders}
}

// OptionsOfFolder returns the options of the latest sweep. If that had ladders, they are the latest of each family, from any sweep or shard.
func OptionsOfFolder(from *store.Store) Options {
	latest := from.LatestSweep()
	o := OptionsOf(latest)
	if !latest.HasLadders {
		return o
	}
	byFamily := map[[2]string]store.Ladder{}
	for _, sweep := range slices.SortedStableFunc(slices.Values(from.Sweeps()), func(a, b store.Sweep) int { return a.Began.Compare(b.Began) }) {
		for _, l := range sweep.Ladders {
			key := [2]string{l.Dataset, asTrained(l.Family).Key()}
			byFamily[key] = withEarlierClimbs(l, byFamily[key])
		}
	}
	o.Ladders = slices.Collect(maps.Values(byFamily))
	return o
}

// withEarlierClimbs adds, after a ladder's own climbs, those that an earlier one made to the same targets.
func withEarlierClimbs(l, earlier store.Ladder) store.Ladder {
	if l.Trials != earlier.Trials || l.ByLoss != earlier.ByLoss || l.Family.WithinEpochs != earlier.Family.WithinEpochs {
		return l
	}
	for _, climb := range earlier.Climbs {
		if slices.ContainsFunc(l.Climbs, func(own store.Climb) bool { return own.Target == climb.Target }) {
			l.Climbs = append(slices.Clip(l.Climbs), climb)
		}
	}
	return l
}

// WithTargets checks some targets, and puts them in the place of the sweep's.
func (o Options) WithTargets(targets []float64) (_ Options, err error) {
	o.Targets = targets
	for _, target := range targets {
		for _, l := range o.Ladders {
			err = cmp.Or(err, MeasureOf(l).CheckTarget(target), MeasureOf(l).CheckHarder(target, l.Chance, l.Dataset))
		}
	}
	switch {
	case len(o.Ladders) > 0 || len(targets) == 0:
		return o, err
	case len(targets) > 1:
		return o, badinput.New("--target has %d values, and the preset of this folder's sweep takes one: report on each in turn", len(targets))
	}
	o.Target = targets[0]
	return o, metric.Accuracy.CheckTarget(o.Target)
}

// Study is all that is concluded from one data set. It holds no runs and no full-length curves.
type Study struct {
	Dataset store.Dataset
	Options Options
	// Metric names and prints the scores. Balanced accuracy goes by the name of Accuracy, since a data set may have both.
	Metric  metric.Metric
	Runs    []api.Run
	Results []*Result // one for each setting
	// Estimated says that some negative values of R² are only estimates.
	Estimated bool
	// Best is the best peak of any setting, and Safe the score at which costs are compared.
	Best, Safe float64
	// Answers are those of the data set's ladders. A study with any has no Recommended, Contrasts, BatchTables or Ranking.
	Answers []*Answer
	// Leading is the answer that a report opens with. It is nil without answers.
	Leading *Answer
	// Recommended is nil if every run diverged or none has trained.
	Recommended *Recommendation
	Contrasts   []*Contrast   // one for each family that has on-line and full batch
	BatchTables []*BatchTable // one for each family that has several batch sizes
	Ranking     *Ranking      // nil unless there are several algorithms
}

// Result is a setting's row of the summary, with the other figures that tables and charts need.
type Result struct {
	api.Summary
	Label  string // names the fields in which the setting differs from the data set's others
	Family string // the label without batch and rate; empty if there is one family
	// Peak is the best point of the mean hold-out curve, and Test the mean test score.
	Peak metric.Point
	Test Interval
	// SafeEpoch is where that curve first gets to the safe score, and ToSafe
	// the mean work until then. They are 0 and nil if it never does.
	SafeEpoch int
	ToSafe    *mlp.Counts
	// Guess is the test score of a constant guess.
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

// Source is a folder's stored results.
type Source interface {
	Protocol() store.Protocol
	Datasets() []store.Dataset
	Runs(ctx context.Context, dataset string) ([]*store.Run, error)
}

// AnalyseFolder studies each data set, in order of name. It holds one data set's
// runs at a time, and passes them to visit, which may read their whole curves.
func AnalyseFolder(ctx context.Context, from Source, o Options, visit func(store.Dataset, []*Family) error) (studies []*Study, err error) {
	for _, d := range slices.SortedFunc(slices.Values(from.Datasets()), func(a, b store.Dataset) int { return cmp.Compare(a.Name, b.Name) }) {
		runs, err := from.Runs(ctx, d.Name)
		if err != nil {
			return nil, fmt.Errorf("reading the runs of %q: %w", d.Name, err)
		}
		s, scorer, families := newStudy(d, runs, o)
		if err := visit(d, families); err != nil {
			return nil, err
		}
		s.conclude(scorer, families, from.Protocol().Seed)
		studies = append(studies, s)
	}
	return studies, nil
}

// Analyse studies the runs of one data set, which may come in any order.
func Analyse(p store.Protocol, d store.Dataset, runs []*store.Run, o Options) *Study {
	s, scorer, families := newStudy(d, runs, o)
	s.conclude(scorer, families, p.Seed)
	return s
}

func newStudy(d store.Dataset, runs []*store.Run, o Options) (*Study, Scorer, []*Family) {
	o.Target = cmp.Or(o.Target, o.PilotTargets[d.Hash])
	o.Searched = o.Searched && o.Target > 0 // a pilot may have been interrupted
	scorer := NewScorer(runs, d.Parts)
	s := &Study{Dataset: d, Options: o, Metric: metric.Accuracy, Estimated: scorer.estimated}
	if d.Regression {
		s.Metric = metric.R2
	}
	return s, scorer, scorer.families(runs)
}

// conclude fills in the rest of the study.
func (s *Study) conclude(scorer Scorer, families []*Family, seed uint64) {
	var all []*Group
	for _, f := range families {
		all = append(all, f.Groups...)
	}
	if s.addAnswers(scorer, all, seed); len(s.Answers) > 0 {
		s.Leading = s.Ranked()[0]
		s.addRowsOfLadders(families)
		return
	}
	all = slices.DeleteFunc(all, func(g *Group) bool { return g.WithinEpochs }) // an earlier sweep's ladders left them
	_, best := bestPeak(curvesOf(all))
	s.Best, s.Safe = best.Value, s.Options.level(all)

	var judged []*Group
	for _, f := range families {
		if s.addResults(f); !f.Groups[0].WithinEpochs {
			judged = append(judged, f.Groups...)
			s.compareSizes(f, seed)
		}
	}
	s.Recommended = s.recommend(judged)
	s.Ranking = s.rank()
}

// addRowsOfLadders adds every run and setting, at the leading answer's target, and marks its advice.
func (s *Study) addRowsOfLadders(families []*Family) {
	if s.Best, s.Safe = math.NaN(), math.NaN(); s.Leading.Target != nil && s.Leading.Measure != metric.Loss {
		s.Safe = *s.Leading.Target
	}
	for _, f := range families {
		s.addResults(f)
		for _, g := range f.Groups {
			g.result.Recommended = s.Leading.Advice != nil && g.Key() == s.Leading.Advised.Key()
		}
	}
}

// addResults adds a family's rows. After a search it leaves the family's groups as the search saw them,
// so that the search and the study agree on the best rates.
func (s *Study) addResults(f *Family) {
	for i, g := range f.Groups {
		for _, run := range g.all {
			s.Runs = append(s.Runs, runRow(s.Dataset, run))
		}
		if s.Options.Searched {
			f.Groups[i] = g.asSearched()
		}
		r := s.summarise(g, f.Groups[i].holdout.Reach(s.Safe))
		r.Family, f.Groups[i].result = f.Label, r
		s.Results = append(s.Results, r)
	}
}

// level is the score at which the costs of some settings are compared.
func (o Options) level(groups []*Group) float64 {
	if o.Target > 0 {
		return o.Target
	}
	return safeAmong(curvesOf(groups))
}

// MetricOf is the metric of all the studies of a folder. Its data sets are all regressions, or none is.
func MetricOf(studies []*Study) metric.Metric {
	if len(studies) == 0 {
		return metric.Accuracy
	}
	return studies[0].Metric
}

// Summary has each result's row.
func (s *Study) Summary() (rows []api.Summary) {
	for _, r := range s.Results {
		rows = append(rows, r.Summary)
	}
	return rows
}

// Partial reports whether training is unfinished: a run was interrupted, or there are none.
func (s *Study) Partial() bool {
	return len(s.Runs) == 0 || slices.ContainsFunc(s.Runs, func(r api.Run) bool { return r.Status == store.Interrupted })
}

// Coarse reports whether one hold-out row changes the score by more than the half point that defines the safe score.
func (s *Study) Coarse() bool {
	return safeMargin*float64(s.Dataset.Parts.HoldoutSpan().Len()) < 1-metric.Tolerance
}
