package sweep

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/parameter"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/report"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// madeUp gives a setting's accuracy after so many updates.
type madeUp func(s mlp.Setting, updates float64) float64

// learning climbs towards 0.96, and needs 200 × (1 + critical / batch) updates to get to 0.8, at the best rate. That is 0.01 from batch 64 up, and 0.002 under it.
func learning(critical float64) madeUp {
	return func(s mlp.Setting, updates float64) float64 {
		best := 0.01
		if s.Batch < 64 {
			best = 0.002
		}
		miss := math.Log(s.Rate / best)
		progress := 5 * updates / (200 * (1 + critical/float64(s.Batch)) * (1 + miss*miss))
		return 0.96 * progress / (1 + progress)
	}
}

var letter = sync.OnceValue(func() *dataset.Set { return must(dataset.Load("letter", api.ReadOptions{})) })

// climbed runs the policy on made-up curves, in place of training.
func climbed(t *testing.T, accuracy madeUp, budget api.Budget, targets ...float64) (*study.Study, string) {
	g := parameter.Defaults()
	g.Ladder, g.AutoRates, g.Batches, g.Algorithms, g.Trials = true, true, nil, []string{api.Adam}, 3
	p := must(plan.New([]plan.Data{{Set: letter()}}, g, 1))
	if err := cmp.Or(p.Aim(targets, budget), p.DrawTrials(context.Background())); err != nil {
		t.Fatal(err)
	}
	var record store.Sweep
	policy, trained := newLadders(p, &record), map[*plan.Point][]*store.Run{}
	for goals := []Goal{{}}; len(goals) > 0; {
		goals = policy.Next(func(point *plan.Point) []*store.Run { return trained[point] }).Goals
		for _, goal := range goals {
			trained[goal.Point] = madeUpRuns(goal, accuracy)
		}
	}
	s := study.Analyse(store.Protocol{}, p.Tasks[0].Record(), slices.Concat(slices.Collect(maps.Values(trained))...), study.OptionsOf(record))
	var text strings.Builder
	if err := report.Text(&text, []*study.Study{s}, nil); err != nil {
		t.Fatal(err)
	}
	return s, strings.Join(strings.Fields(text.String()), " ")
}

// madeUpRuns has each trial learn a tenth faster than the one before.
func madeUpRuns(goal Goal, accuracy madeUp) (runs []*store.Run) {
	for trial := range goal.TrialCount() {
		job := goal.Job(trial)
		run := &store.Run{Setting: goal.Setting, Trial: trial, Parts: job.Trial.Parts, Planned: goal.PointOfTrial(trial, goal.Until)}
		holdout, test := job.ScoredRows(run.Parts)
		var before mlp.Counts
		for point := range run.Planned + 1 {
			counts := job.ClosedForm(point)
			score, step := accuracy(goal.Setting, float64(counts.Updates)*(0.9+0.1*float64(trial))), counts
			step.Add(before, -1)
			run.State.Record(int32(score*float64(holdout)), int32(score*float64(test)), step)
			if before = counts; run.State.Holdout[point] > run.State.Holdout[run.State.BestEpoch] {
				run.State.BestEpoch = point
			}
		}
		runs = append(runs, run)
	}
	return runs
}

func batchesOf(a *study.Answer) (batches []int) {
	for _, size := range a.Batches {
		batches = append(batches, size.Batch)
	}
	return batches
}

func TestTheLadderEndsWellPastTheCriticalSize(t *testing.T) {
	for _, c := range []struct {
		critical float64
		batches  []int
		advised  int
	}{{50, []int{1, 4, 16, 64, 256}, 16}, {200, []int{1, 4, 16, 64, 256, 1024}, 64}} {
		s, _ := climbed(t, learning(c.critical), api.Budget{}, 0.8)
		a := s.Answers[0]
		if !slices.Equal(batchesOf(a), c.batches) || a.Advice.Batch != c.advised || a.SlowDown != nil || len(a.Unmeasured) > 0 {
			t.Errorf("critical size %g: the sizes are %v, and the advice is %+v", c.critical, batchesOf(a), a.Advice)
		}
		if math.Abs(*a.CriticalBatch/c.critical-1) > 0.15 || math.Abs(*a.LeastUpdates/200-1) > 0.15 || *a.CriticalLow > *a.CriticalBatch || *a.CriticalHigh < *a.CriticalBatch {
			t.Errorf("critical size %g: the fit has %g (%g to %g), and %g updates", c.critical, *a.CriticalBatch, *a.CriticalLow, *a.CriticalHigh, *a.LeastUpdates)
		}
		for _, size := range a.Scaling.Sizes {
			if want := map[bool]float64{true: 0.002, false: 0.01}[size.Batch < 64]; size.Rate != want {
				t.Errorf("batch %d has the rate %g, want %g", size.Batch, size.Rate, want)
			}
			if !(size.Low < size.Updates && size.Updates < size.High) || len(size.Rates) < 3 {
				t.Errorf("batch %d has %+v", size.Batch, size)
			}
			for _, rate := range size.Rates {
				if !rate.Reached && rate.Updates > 1.5*size.Updates {
					t.Errorf("batch %d: rate %g took %g updates, where the leader needed %g", size.Batch, rate.Rate, rate.Updates, size.Updates)
				}
			}
		}
	}
}

func TestCheapSizesAreTriedPastTheEnd(t *testing.T) {
	s, _ := climbed(t, func(s mlp.Setting, updates float64) float64 { return learning(50)(s, 50*updates) }, api.Budget{}, 0.8)
	if a := s.Answers[0]; !slices.Contains(batchesOf(a), s.Dataset.Parts.Train) || a.SlowDown == nil {
		t.Errorf("the sizes are %v", batchesOf(a))
	}
}

func TestABudgetIsKeptAndWhatItLeavesOutIsNamed(t *testing.T) {
	whole, _ := climbed(t, learning(200), api.Budget{}, 0.8)
	someLeftOut := false
	for _, budget := range []float64{2e8, 2e9, 1e10} {
		s, text := climbed(t, learning(200), api.Budget{Operations: budget}, 0.8)
		var spent int64
		for _, run := range s.Runs {
			spent += run.Counts.Operations
		}
		a := s.Answers[0]
		if float64(spent) > budget || spent != a.Ladder.Spent {
			t.Errorf("of a budget of %g, the runs took %d and the record has %d", budget, spent, a.Ladder.Spent)
		}
		if len(a.Batches) < len(whole.Answers[0].Batches) && (len(a.Unmeasured) == 0 || !strings.Contains(text, "left unmeasured: batch")) {
			t.Errorf("a budget of %g measures %v, and says: %s", budget, batchesOf(a), text)
		}
		someLeftOut = someLeftOut || len(a.Unmeasured) > 0 && a.Advice != nil
	}
	if !someLeftOut {
		t.Error("no budget ran out and still gave advice")
	}
}

func TestEachTargetHasItsAnswer(t *testing.T) {
	// The last part of the climb is the noisier: past 0.6, small batches slow down.
	accuracy := func(s mlp.Setting, updates float64) float64 {
		return max(min(0.6, learning(20)(s, updates)), learning(200)(s, updates))
	}
	s, _ := climbed(t, accuracy, api.Budget{}, 0.8, 0.55, 0.99)
	if len(s.Answers) != 3 {
		t.Fatalf("there are %d answers", len(s.Answers))
	}
	easy, hard, beyond := s.Answers[0], s.Answers[1], s.Answers[2]
	if *easy.Target != 0.55 || *easy.CriticalBatch > 30 || *hard.CriticalBatch < 150 || easy.Advice.Batch >= hard.Advice.Batch {
		t.Errorf("the critical sizes are %g and %g", *easy.CriticalBatch, *hard.CriticalBatch)
	}
	if beyond.Advice != nil || beyond.Cheapest != nil || len(beyond.Batches) != 1 || beyond.Batches[0].Reached || len(beyond.Unmeasured) > 0 {
		t.Errorf("a target beyond the plateau has %+v", beyond.Answer)
	}
}

func TestAQuickRateThatCollapsesIsNotAdvised(t *testing.T) {
	// The two quickest rates lose what they had learnt, late. They would still end better than the rest.
	accuracy := func(s mlp.Setting, updates float64) float64 {
		switch score := learning(200)(s, updates); {
		case s.Rate < 0.005:
			return min(score, 0.805)
		case updates*float64(s.Batch) < 500_000:
			return score
		default:
			return 0.82
		}
	}
	s, text := climbed(t, accuracy, api.Budget{}, 0.8)
	if a := s.Answers[0]; a.Advice.Rate != 0.002 || len(a.Endings) != 5 || !strings.Contains(text, "0.01: fell back; 0.005: fell back") {
		t.Errorf("the advice is %+v: %s", a.Advice, text)
	}
}

func TestThePilotEndsOnAPlateau(t *testing.T) {
	s, _ := climbed(t, func(s mlp.Setting, updates float64) float64 { return min(0.8, learning(50)(s, updates)) }, api.Budget{})
	a := s.Answers[0]
	if want := 0.8 - (0.8-a.Ladder.Chance)/20; math.Abs(*a.Target-want) > 0.001 || a.Ladder.PilotCut {
		t.Errorf("the target is %g, want %g", *a.Target, want)
	}
	for _, run := range s.Runs {
		if run.WithinEpochs && run.Batch == 64 && run.Counts.Updates > 1500 { // the plateau begins after 356
			t.Errorf("the pilot's rate %g took %d updates", run.Rate, run.Counts.Updates)
		}
	}

	s, text := climbed(t, func(mlp.Setting, float64) float64 { return 0.042 }, api.Budget{})
	if a := s.Answers[0]; a.Target != nil || a.Advice != nil || !strings.Contains(text, "cannot be told apart from chance") {
		t.Errorf("on noise: %s", text)
	}
}

func TestRatesFarUnderTheUsualOnesAreFound(t *testing.T) {
	s, _ := climbed(t, func(s mlp.Setting, updates float64) float64 {
		if s.Rate *= 500; s.Rate > 0.1 {
			return 0.04
		}
		return learning(50)(s, updates)
	}, api.Budget{})
	if a := s.Answers[0]; a.Advice == nil || a.Advice.Rate > 2e-5 {
		t.Errorf("the advice is %+v", a.Advice)
	}
}
