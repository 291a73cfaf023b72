package fit

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/modelfile"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/predictor"
)

var measure = flag.Int("measure", 0, "measure the estimate's error over so many tables of each size")

// madeUpTable draws rows of 4 to 12 columns. The seed decides the rule that gives their classes, which is one of
// four kinds, and how much noise blurs it. Another number of rows gives other rows by the same rule.
func madeUpTable(seed, rows int) *dataset.Set {
	rule, random := rand.New(rand.NewPCG(uint64(seed), 0)), rand.New(rand.NewPCG(uint64(seed), uint64(rows)))
	columns, noise := 4+rule.IntN(9), 0.3+rule.Float64()
	var directions [3]*mat.VecDense
	for i := range directions {
		directions[i] = mat.NewVecDense(columns, nil)
		for j := range columns {
			directions[i].SetVec(j, rule.NormFloat64())
		}
		directions[i].ScaleVec(1/directions[i].Norm(2), directions[i])
	}
	x, labels := mat.NewDense(rows, columns, nil), make([]string, rows)
	x.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, x)
	for row := range rows {
		along := func(i int) float64 { return mat.Dot(x.RowView(row), directions[i]) + noise*random.NormFloat64() }
		switch a := along(0); seed % 4 {
		case 0: // linear
			labels[row] = fmt.Sprint(a > 0)
		case 1: // one class is the rarer
			labels[row] = fmt.Sprint(a > 0.8)
		case 2: // curved
			labels[row] = fmt.Sprint(a+2*x.At(row, 0)*x.At(row, 1) > 0)
		case 3: // three classes
			b, c := along(1), along(2)
			labels[row] = fmt.Sprint(a > max(b, c), b > max(a, c))
		}
	}
	return must(dataset.FromMatrix("made up", x, labels))
}

// estimateAndTruth fits a made-up table, and also scores the model on fresh rows.
func estimateAndTruth(t *testing.T, seed, rows int, o Options) (estimate, truth *api.Evaluation) {
	const freshRows = 2000
	outcome, fresh := must(Run(t.Context(), plan.Data{Set: madeUpTable(seed, rows)}, o)), madeUpTable(seed, freshRows)
	all := make([]int32, freshRows)
	for i := range all {
		all[i] = int32(i)
	}
	e := predictor.NewEvaluator("fresh", fresh.ClassNames)
	e.AddRows(fresh.Data, all, predictor.New(outcome.Model))
	return outcome.Estimate.Model, e.Evaluation()
}

func TestMeasureTheEstimate(t *testing.T) {
	if *measure == 0 {
		t.Skip("run with -measure 100 -v")
	}
	const firstSeed = 1000 // the method was chosen on lower ones
	budgets := map[int]float64{60: 2.5e9, 200: 5e9, 1000: 1e10}
	for _, rows := range []int{60, 200, 1000} {
		for _, folds := range []int{5, 20} {
			t.Run(fmt.Sprintf("%d rows, %d folds", rows, folds), func(t *testing.T) {
				o := on(oneCore, nil)
				o.Folds, o.Budget = folds, api.Budget{Operations: budgets[rows]}
				var accuracy, points, logLoss []float64
				for seed := range *measure {
					estimate, truth := estimateAndTruth(t, firstSeed+seed, rows, o)
					accuracy = append(accuracy, 100*truth.Accuracy)
					points, logLoss = append(points, 100*(estimate.Accuracy-truth.Accuracy)), append(logLoss, *estimate.LogLoss-*truth.LogLoss)
				}
				mean, spread := stat.MeanStdDev(points, nil)
				t.Logf("fresh rows %.1f%%; the estimate's error %+.1f ± %.1f points, with a spread of %.1f; in log loss %+.3f",
					stat.Mean(accuracy, nil), mean, spread/math.Sqrt(float64(*measure)), spread, stat.Mean(logLoss, nil))
				if mean < -4 || mean > 2 {
					t.Error("the mean error is not between -4 and +2 points")
				}
			})
		}
	}
}

func TestAFoldChoosesNeitherItsEpochNorItsMix(t *testing.T) {
	const rows = 100
	network := func(weight float32) *modelfile.Model {
		return &modelfile.Model{Members: []modelfile.Member{{Layers: modelfile.Layers{Weights: []float32{weight}}, Share: 1}}, Scalings: make([]mlp.Scaling, 1)}
	}
	set := madeUpTable(0, 2*rows)
	f := &fitting{set: set, constant: predictor.NewConstant(set), folds: make([][]int32, 2), constantLosses: []float64{70, 70}}
	for row := range int32(2 * rows) {
		f.folds[row/rows] = append(f.folds[row/rows], row)
	}
	// Setting 0 suits only fold 0, and setting 1 only fold 1. Their last weights are their numbers, and their best -1.
	for setting, probabilities := range [][2]float32{{0.9, 0.1}, {0.1, 0.9}} {
		values := slices.Concat(slices.Repeat(heldOutValues{probabilities[0]}, rows), slices.Repeat(heldOutValues{probabilities[1]}, rows))
		f.results = append(f.results, &result{
			best:   &foldNetworks{models: slices.Repeat([]*modelfile.Model{network(-1)}, 2), heldOut: values},
			last:   &foldNetworks{models: slices.Repeat([]*modelfile.Model{network(float32(setting))}, 2), heldOut: values},
			curves: [][]int64{{10 * mlp.LossScale}, {10 * mlp.LossScale}},
		})
	}
	for fold := range 2 {
		if members := f.modelWithout(fold).Members; len(members) != 1 || members[0].Weights[0] != float32(1-fold) {
			t.Errorf("fold %d is scored by %+v", fold, members)
		}
	}
	f.constantLosses[1] = 10 // so only fold 0 shows that anything was learnt
	if !reflect.DeepEqual(f.modelWithout(0), f.constant.Saved()) || reflect.DeepEqual(f.modelWithout(1), f.constant.Saved()) {
		t.Error("a fold's own rows decide whether a constant guess scores it")
	}
}

func TestFewRowsCannotChooseAMix(t *testing.T) {
	regression := must(dataset.FromMatrixTargets("made up", mat.NewDense(2, 1, []float64{1, 2}), []float64{1, 2}))
	for _, c := range []struct {
		set           *dataset.Set
		better, worse float32
	}{{madeUpTable(0, 60), 0.7, 0.6}, {regression, 1, 1.2}} {
		for rows, want := range map[int][]float64{50: {0.5, 0.5}, 500: {1, 0}} {
			candidates := []heldOutValues{slices.Repeat(heldOutValues{c.better}, rows), slices.Repeat(heldOutValues{c.worse}, rows)}
			if got := (&fitting{set: c.set}).cautiousMix(candidates); !slices.Equal(got, want) {
				t.Errorf("%d rows with %g against %g give the shares %v", rows, c.better, c.worse, got)
			}
		}
	}
}
