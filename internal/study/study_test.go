package study

import (
	"encoding/json"
	"flag"
	"maps"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study/studytest"
)

const full = studytest.Full

var (
	run      = studytest.Run
	diverged = studytest.Diverged
	nan      = math.NaN()
)

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1") // the command line, parsed later, overrides it
	os.Exit(m.Run())
}

func analyse(runs ...*store.Run) *Study {
	return Analyse(store.Protocol{Seed: 1}, studytest.Set, runs, Options{})
}

func check(t rapid.TB, what string, got, want any) {
	t.Helper()
	options := []cmp.Option{cmpopts.EquateApprox(0, 1e-6), cmpopts.EquateNaNs(), cmpopts.IgnoreUnexported(SafeRate{})}
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestWhatEachEndingAddsToAMean(t *testing.T) {
	long := run(1, 0.1, 0, 100, 200, 400, 600)
	stopped := run(1, 0.1, 1, 100, 400)
	stopped.Planned, stopped.State.Stopped = 3, true
	cutShort := run(1, 0.1, 1, 100, 400)
	cutShort.Planned = 3
	alsoCutShort := run(1, 0.1, 0, 100, 200, 400)
	alsoCutShort.Planned = 3
	repeated := run(1, 0.1, 0, 900, 900, 900, 900)
	repeated.State.Inexact = true
	for name, c := range map[string]struct {
		runs []*store.Run
		want []float64
	}{
		"a stopped run keeps its last score":      {[]*store.Run{long, stopped}, []float64{0.1, 0.3, 0.4, 0.5}},
		"a diverged run scores nothing":           {[]*store.Run{long, diverged(run(1, 0.1, 1, 100, 400, 500))}, []float64{0.1, 0.3, 0.2, 0.3}},
		"an interrupted run gives way":            {[]*store.Run{long, cutShort}, []float64{0.1, 0.2, 0.4, 0.6}},
		"interrupted runs count when all are":     {[]*store.Run{alsoCutShort, cutShort}, []float64{0.1, 0.3, 0.4}},
		"a run not begun never counts":            {[]*store.Run{cutShort, run(1, 0.1, 2)}, []float64{0.1, 0.4}},
		"an inexact repeat of a trial is ignored": {[]*store.Run{repeated, long}, []float64{0.1, 0.2, 0.4, 0.6}},
	} {
		check(t, name, NewScorer(c.runs, studytest.Set.Parts).families(c.runs)[0].Groups[0].Mean(Holdout), c.want)
	}
}

func TestSummaryByHand(t *testing.T) {
	runs := []*store.Run{
		run(1, 0.1, 0, 0, 500, 700, 700, 600),
		run(1, 0.1, 1, 0, 500, 800, 800, 800),
		run(1, 0.1, 2, 0, 500, 888, 900, 700),
	}
	runs[2].Packed, runs[2].Device, runs[2].Seconds = true, "card", 10
	runs[1].State.Ledger = mlp.Ledger{{Epochs: 1}, {Epochs: 1, Each: mlp.Counts{Epochs: 1, Operations: 300_000}}, {Epochs: 3, Each: mlp.Counts{Epochs: 1, Operations: 1_500_000}}}
	row := analyse(runs...).Results[0]

	// t(0.975, 2) = 4.302653; the hold-out deviation is 0.1, the test one 0.09; 1/3 + 1000/3000 = 2/3.
	half := 4.302653 * math.Sqrt(2.0/3)
	check(t, "hold-out", []float64{*row.HoldoutAccuracy, *row.HoldoutLow, *row.HoldoutHigh}, []float64{0.8, 0.8 - 0.1*half, 1})
	check(t, "test", []float64{*row.TestAccuracy, *row.TestLow}, []float64{0.72, 0.72 - 0.09*half})
	check(t, "peak and safe", []any{*row.PeakAccuracy, *row.PeakEpoch, *row.SafeAccuracy, *row.EpochsToSafe}, []any{0.8, 3, 0.795, int64(2)})
	check(t, "operations", *row.OperationsToSafe, int64(1_200_000+1_800_000+1_200_000)/3)
	check(t, "seconds of the unpacked runs", *row.SecondsToSafe, (0.5+1.8/4.8)/2)
	check(t, "place", []any{row.Device, row.Packed, row.Seconds}, []any{"card + cpu", true, 4.0})
}

func TestRecommendation(t *testing.T) {
	var runs []*store.Run
	for trial, luck := range []int32{-20, 0, 20} {
		runs = append(runs,
			run(1, 0.1, trial, 0, 500, 796+luck, 796+luck),
			run(1, 0.01, trial, 0, 500, 600, 800+2*luck),
			run(full, 0.1, trial, 0, 500, 600, 776+luck)) // inside the spread of trials, but always 2 points behind
	}
	s := analyse(runs...)
	r := s.Recommended
	check(t, "recommended", []any{r.Result.Batch, r.Result.Rate, r.Epochs, r.Result.Guess}, []any{1, 0.1, 3, 0.6})
	check(t, "tied", []*bool{s.Results[0].Tied, s.Results[1].Tied, s.Results[2].Tied}, []*bool{nil, new(true), new(false)})

	s = Analyse(store.Protocol{}, studytest.Set, runs, Options{Target: 0.9})
	check(t, "with a target out of reach", []any{s.Recommended.Result.Rate, s.Recommended.Result.ToSafe == nil}, []any{0.01, true})

	if s := analyse(diverged(run(1, 0.1, 0, 0, 700, 0)), diverged(run(full, 0.1, 0, 0, 0))); s.Recommended != nil {
		t.Errorf("recommended %s, though every run diverged", s.Recommended.Result.Label)
	}
}

func TestRankingFindsDisagreements(t *testing.T) {
	costly := run(full, 0.1, 0, 0, 800, 800, 800)
	costly.Algorithm, costly.Packed = "costly", true
	costly.State.Ledger[1].Each.Operations *= 10
	hopeless := run(full, 0, 0, 0, 500)
	hopeless.Algorithm = "hopeless"
	r := analyse(hopeless, costly, run(1, 0.1, 0, 0, 500, 800), run(1, 0.01, 0, 0, 500, 600, 800)).Ranking

	ranks := map[string][6]int{}
	for _, e := range r.Entries {
		ranks[e.Label] = e.Ranks
	}
	check(t, "ranks", ranks, map[string][6]int{"backprop, rate 0.1": {2, 2, 2, 1, 2, 1}, "costly": {1, 1, 1, 2, 1, 0}, "hopeless": {}})
	var measures []string
	for _, d := range r.Disagreements {
		measures = append(measures, d.Measure)
		check(t, d.Measure, []any{d.Ahead.Algorithm, d.Times}, []any{"costly", 5.0})
	}
	check(t, "measures that disagree", measures, []string{"epochs", "presentations", "crossings", "multiply_adds"})
}

func TestRankingGivesMomentumARowAndFindsTies(t *testing.T) {
	heavy, heavier := run(1, 0.1, 0, 0, 800), run(1, 0.1, 0, 0, 500, 800)
	heavy.Momentum, heavier.Momentum, heavy.Seconds = 0.5, 0.9, 2
	r := analyse(run(1, 0.1, 0, 0, 800), heavy, heavier).Ranking
	check(t, "entries", []any{len(r.Entries), r.Entries[0].Name, r.Entries[1].Name, r.Entries[1].Momentum}, []any{2, "backprop", "backprop with momentum", 0.5})
	check(t, "ties", r.Ties, []Tie{{r.Entries, Measures[:Seconds]}})
}

func TestAWideIntervalIsNoTie(t *testing.T) {
	s := analyse(
		run(1, 1, 0, 0, 920, 920), run(1, 1, 1, 0, 936, 936),
		run(1, 0.1, 0, 0, 1, 921), run(1, 0.1, 1, 0, 1, 934),
		run(1, 0.01, 0, 0, 1, 100), run(1, 0.01, 1, 0, 1, 434),
		diverged(run(1, 0.001, 0, 0, 1, 921, 0)), run(1, 0.001, 1, 0, 1, 934))
	check(t, "close, far and diverged", []*bool{s.Results[1].Tied, s.Results[2].Tied, s.Results[3].Tied}, []*bool{new(true), nil, nil})
	check(t, "undecided", s.Recommended.Undecided, 1)
}

func TestEdgesAndChance(t *testing.T) {
	type marks struct {
		BestRate, AtChance bool
		Edge               Edge
	}
	var got []marks
	for _, r := range analyse(
		run(1, 1, 0, 0, 800), run(1, 0.1, 0, 0, 700),
		run(10, 1, 0, 0, 700), run(10, 0.1, 0, 0, 800), run(10, 0.01, 0, 0, 700),
		run(20, 1, 0, 0, 608), run(20, 0.1, 0, 0, 609),
		run(30, 1, 0, 0, 600), run(30, 0.1, 0, 0, 500),
		run(40, 1, 0, 0, 700)).Results {
		got = append(got, marks{r.BestRate, r.AtChance, r.Edge})
	}
	check(t, "marks", got, []marks{
		{true, false, Largest}, {},
		{}, {BestRate: true}, {},
		{AtChance: true}, {true, false, Smallest},
		{true, true, ""}, {AtChance: true},
		{BestRate: true},
	})
}

func TestMeanLosses(t *testing.T) {
	withLosses := func(r *store.Run, losses ...int64) *store.Run {
		for _, loss := range losses {
			s := &r.State
			s.HoldoutLoss, s.TrainLoss = append(s.HoldoutLoss, loss*1000*mlp.LossScale), append(s.TrainLoss, loss*1000*mlp.LossScale)
		}
		return r
	}
	long := withLosses(run(1, 0.1, 0, 0, 1, 2, 3), 9, 6, 3, 9)
	for name, c := range map[string]struct {
		other *store.Run
		want  []float64
	}{
		"a shorter run keeps its last loss": {withLosses(run(1, 0.1, 1, 0, 1), 9, 3), []float64{4.5, 3, 6}},
		"a diverged run ends the mean":      {diverged(withLosses(run(1, 0.1, 1, 0, 1, 2), 9, 3, 1024)), []float64{4.5, nan, nan}},
		"a run with no losses gives none":   {run(1, 0.1, 1, 0, 1), []float64{nan, nan, nan}},
	} {
		for i, p := range analyse(long, c.other).Results[0].Curve {
			check(t, name, []float64{p.HoldoutLoss, 3 * p.TrainLoss}, []float64{c.want[i], c.want[i]}) // there are three times the training rows
		}
	}
}

func TestLabelsNameOnlyWhatVaries(t *testing.T) {
	deep, flat := run(32, 0.1, 0, 0, 1), run(full, 0.1, 0, 0, 1)
	deep.Hidden, flat.Hidden = []int{64, 32}, nil
	var labels []string
	for _, r := range analyse(deep, run(1, 0.1, 0, 0, 1), flat).Results {
		labels = append(labels, r.Label)
	}
	check(t, "labels", labels, []string{"hidden 0, full batch", "hidden 14, on-line", "hidden 64x32, batch 32"})
	check(t, "the only setting", analyse(deep).Results[0].Label, "batch 32 at rate 0.1")
}

func TestEmptyPartsAreNull(t *testing.T) {
	d := studytest.Set
	d.Parts = mlp.Parts{Train: 4}
	s := Analyse(store.Protocol{}, d, []*store.Run{run(1, 0.1, 0, 2, 3)}, Options{})
	r, m := s.Runs[0], s.Results[0]
	check(t, "run", []*float64{r.HoldoutAccuracy, r.TestAccuracy, r.TrainAccuracy}, []*float64{nil, nil, new(0.75)})
	check(t, "summary", []*float64{m.HoldoutAccuracy, m.TestAccuracy, m.TrainAccuracy, m.PeakAccuracy}, []*float64{nil, nil, new(0.75), new(0.75)})
}

func TestBalancedScoresAreFixedPoint(t *testing.T) {
	r := run(1, 0.1, 0, 0, 3<<28)
	r.Metric, r.FullHoldout, r.FullTest = api.Balanced, 1<<30, 1<<30
	s := analyse(r)
	check(t, "accuracy, peak and guess", []float64{*s.Runs[0].HoldoutAccuracy, s.Best, s.Results[0].Guess}, []float64{0.75, 0.75, 0.5})
}

func TestCoarseBelow200Rows(t *testing.T) {
	for rows, want := range map[int]bool{199: true, 200: false} {
		s := Study{Dataset: store.Dataset{Parts: mlp.Parts{Train: 600, Holdout: rows}}}
		check(t, "coarse", s.Coarse(), want)
	}
}

func columnNames(row any) []string {
	var names []string
	for _, c := range RowColumns(row, metric.Accuracy) {
		names = append(names, c.Name)
	}
	slices.Sort(names)
	return names
}

func TestColumnsAreTheJSONNames(t *testing.T) {
	encoded, _ := json.Marshal(api.Summary{Setting: api.Setting{Schedule: api.Cosine, ScheduleEpochs: 1, Warmup: 1, Nesterov: true, TieBreak: api.ByLoss, WithinEpochs: true}, Short: 1}) // these are left out when 0
	var fields map[string]any
	if err := json.Unmarshal(encoded, &fields); err != nil {
		t.Fatal(err)
	}
	check(t, "summary", columnNames(api.Summary{}), slices.Sorted(maps.Keys(fields)))
	check(t, "no run column twice", slices.Compact(columnNames(api.Run{})), columnNames(api.Run{}))
}

func TestAwkwardRunsInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, runs := studytest.Awkward(t)
		o := Options{Target: rapid.SampledFrom([]float64{0, 0.5, 1}).Draw(t, "target"), Searched: rapid.Bool().Draw(t, "searched")}
		s := Analyse(store.Protocol{}, d, runs, o)
		check(t, "shuffled", Analyse(store.Protocol{}, d, rapid.Permutation(runs).Draw(t, "order"), o), s)
		if _, err := json.Marshal([]any{s.Runs, s.Summary()}); err != nil {
			t.Fatal(err)
		}
		for _, r := range s.Results {
			if r.ToSafe != nil && s.Recommended != nil && r.ToSafe.Operations < s.Recommended.Result.ToSafe.Operations {
				t.Errorf("%s is cheaper than the recommended setting", r.Label)
			}
		}
	})
}
