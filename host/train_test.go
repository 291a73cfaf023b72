package host

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// briefTraining is train's defaults, cut down to milliseconds.
func briefTraining() Grid {
	g := TrainGrid()
	g.Hidden, g.Batches, g.Rates, g.Epochs = [][]int{{9}}, []int{16}, []float64{0.03}, 25
	return g
}

func trainingData(t *testing.T, source string) *Data {
	t.Helper()
	data, err := Load(source, ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func trainedOn(t *testing.T, source string, grid Grid, options TrainOptions) *Training {
	t.Helper()
	training, err := Train(t.Context(), trainingData(t, source), grid, options)
	if err != nil {
		t.Fatal(err)
	}
	return training
}

func TestTheModelIsThatOfTheBestEpoch(t *testing.T) {
	g := briefTraining()
	long := trainedOn(t, "glass", g, TrainOptions{})
	if g.Epochs = long.Runs[0].BestEpoch; int64(g.Epochs) == long.Runs[0].Counts.Epochs {
		t.Fatal("the best epoch is the last, which shows nothing")
	}
	if got, want := mlp.Digest(long.Model.file.Members[0].Weights), trainedOn(t, "glass", g, TrainOptions{}).Runs[0].Digest; got != want {
		t.Errorf("the model's digest is %s, and epoch %d's is %s", got, g.Epochs, want)
	}
}

func TestEvaluationAgreesWithTheTrainersScores(t *testing.T) {
	for part, split := range map[string][3]float64{"test": {60, 20, 20}, "hold-out": {70, 30, 0}, "training": {100, 0, 0}} {
		for _, metric := range []string{"accuracy", "balanced"} {
			g := briefTraining()
			g.Split, g.Metric = split, metric
			training := trainedOn(t, "glass", g, TrainOptions{})
			run, e := training.Runs[0], training.Evaluation
			want := map[string]*float64{"test": run.TestAccuracy, "hold-out": run.HoldoutAccuracy, "training": run.TrainAccuracy}[part]
			got := map[string]float64{"accuracy": e.Accuracy, "balanced": e.BalancedAccuracy}[metric]
			if e.Part != part || math.Abs(got-*want) > 1e-6 {
				t.Errorf("%s on %s rows is %v, want %v on %s rows", metric, e.Part, got, *want, part)
			}
		}
	}
}

func TestTrainRepeatsTheRecommendedRun(t *testing.T) {
	for _, algorithm := range []string{"backprop", "adam", "quickprop", "rprop", "growing"} {
		g := StudyGrid()
		g.Algorithms[0], g.Hidden, g.Rates, g.Batches = algorithm, [][]int{{5}, {4, 3}}, []float64{0.01, 0.003}, []int{7, FullBatch}
		g.Epochs, g.Trials, g.Seed, g.Split, g.Scale, g.MaxPatterns, g.InitRange = 6, 2, 9, [3]float64{50, 30, 20}, "range", 12, 0.3
		result, err := Sweep(t.Context(), []*Data{trainingData(t, "wine")}, g, SweepOptions{Extend: 4})
		if err != nil {
			t.Fatal(err)
		}
		best := result.Summary[slices.IndexFunc(result.Summary, func(s Summary) bool { return s.Recommended })]
		want := result.Runs[slices.IndexFunc(result.Runs, func(r Run) bool {
			return r.Trial == 0 && reflect.DeepEqual(r.Setting, best.Setting)
		})]
		r := result.Recommendations()[0]
		if got := trainedOn(t, r.Source, r.Grid, TrainOptions{}).Runs[0]; got.Digest != want.Digest || got.Counts != want.Counts {
			t.Errorf("%s: got %s after %+v, want %s after %+v", algorithm, got.Digest, got.Counts, want.Digest, want.Counts)
		}
	}
}

func TestTrainRefusesWhatGivesNoOneModel(t *testing.T) {
	for want, change := range map[string]func(*Grid, *TrainOptions){
		"--rates has 2 values":     func(g *Grid, _ *TrainOptions) { g.Rates = []float64{0.1, 0.2} },
		"--algorithm has 2 values": func(g *Grid, _ *TrainOptions) { g.Algorithms = []string{"adam", "rprop"} },
		"--hidden has no value":    func(g *Grid, _ *TrainOptions) { g.Hidden = nil },
		"not layered":              func(g *Grid, _ *TrainOptions) { g.Algorithms[0] = "cascade" },
		"diverged in its first":    func(g *Grid, _ *TrainOptions) { g.Algorithms[0], g.Rates[0] = "backprop", 1e38 },
		"no such file":             func(_ *Grid, o *TrainOptions) { o.Init = filepath.Join(t.TempDir(), "absent") },
		"its network is 5-8-6-3":   func(_ *Grid, o *TrainOptions) { o.Init = "../testdata/sklearn/init.safetensors" },
	} {
		g, options := briefTraining(), TrainOptions{}
		change(&g, &options)
		if _, err := Train(t.Context(), trainingData(t, "iris"), g, options); !errors.Is(err, ErrBadInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input with %q", err, want)
		}
	}
	if _, err := Train(t.Context(), nil, briefTraining(), TrainOptions{}); !errors.Is(err, ErrBadInput) {
		t.Errorf("no data gave %v", err)
	}
}

func TestTrainStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if training, err := Train(ctx, trainingData(t, "iris"), briefTraining(), TrainOptions{}); training != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v and %v", training, err)
	}
}

func TestNoShuffleWarnsOfAClassThatTrainingLacks(t *testing.T) {
	data := trainingData(t, "iris")
	var notices string
	g := briefTraining()
	g.NoShuffle = true
	options := TrainOptions{Machine: Machine{Notice: func(text string) { notices += text }}}
	if _, err := Train(t.Context(), data, g, options); err != nil || !strings.Contains(notices, `no training row has the class "virginica"`) {
		t.Errorf("got %v, and the notices %q", err, notices)
	}
}
