package host_test

import (
	"crypto/sha256"
	"encoding/hex"
	"testing"

	"github.com/gradsweep/gradsweep/host"
	"github.com/gradsweep/gradsweep/internal/cltest"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// goldenGrids pin all that lies between a data file and a digest: encoding, split, scaling, order and arithmetic.
var goldenGrids = []struct {
	name, data string
	openCL     bool
	change     func(*host.Grid)
}{
	{"study", "iris", true, func(g *host.Grid) { g.Batches = []int{host.Online, 32, host.FullBatch} }},
	{"letter", "letter", false, func(g *host.Grid) {
		g.Batches, g.Rates, g.Epochs, g.Trials = []int{host.Online, 1000}, []float64{0.01}, 1, 1
	}},
	{"gaps", "voting", false, func(g *host.Grid) { g.Hidden, g.Scale, g.Seed = [][]int{{}, {9, 5}}, "range", 7 }},
	{"modern", "glass", false, func(g *host.Grid) {
		g.Algorithms, g.Batches, g.Rates, g.Trials = []string{"backprop", "adam"}, []int{16}, []float64{0.01}, 1
		g.Activations, g.Losses = []string{"tanh", "relu"}, []string{"squared", "cross-entropy"}
		g.Momenta, g.WeightDecays, g.Gradient, g.ClassWeight, g.Metric = []float64{0.9}, []float64{0.001}, "mean", "balanced", "balanced"
	}},
	{"algorithms", "wine", false, func(g *host.Grid) {
		g.Algorithms, g.Rates, g.Epochs, g.MaxPatterns = []string{"quickprop", "rprop", "cascade", "growing"}, []float64{0.01}, 30, 10
	}},
	{"spirals", "spirals", false, func(g *host.Grid) { g.Algorithms, g.Epochs, g.Trials = []string{"cascade"}, 300, 1 }},
	{"schedules", "glass", false, func(g *host.Grid) {
		g.Algorithms, g.Batches, g.Rates, g.Trials = []string{host.Backprop, host.AdamW}, []int{16}, []float64{0.01}, 1
		g.Schedules, g.Warmup = []string{host.Constant, host.Cosine, host.Linear}, 3
		g.Momenta, g.Nesterov, g.WeightDecays = []float64{0.9}, true, []float64{0.1}
	}},
	{"clipped folds", "pima", false, func(g *host.Grid) { g.Scale, g.Folds = "clipped", 2 }},
	{"bins", "glass", false, func(g *host.Grid) { g.Scale = "bins" }},
	{"weighted bins", "glass", false, func(g *host.Grid) { g.Scale = "weighted-bins" }},
	{"in order", "vowel", false, func(g *host.Grid) { g.NoShuffle = true }},
}

type goldenRun struct {
	Digest     string `json:"digest"`
	BestEpoch  int    `json:"best_epoch"`
	Operations int64  `json:"operations"`
}

func TestGoldenDigests(t *testing.T) {
	for _, c := range goldenGrids {
		for _, device := range []string{"plain", "cpu", "opencl"} {
			if device == "opencl" && !c.openCL { // each new shape costs seconds of building
				continue
			}
			t.Run(device+"/"+c.name, func(t *testing.T) {
				if device == "opencl" {
					cltest.Device(t)
				}
				grid := host.StudyGrid()
				grid.Rates, grid.Epochs, grid.Trials = []float64{0.1}, 10, 2
				c.change(&grid)
				mlptest.Golden(t, "../testdata/golden-digests.json", c.name, goldenRuns(t, c.data, grid, device))
			})
		}
	}
}

func goldenRuns(t *testing.T, source string, grid host.Grid, device string) (runs []goldenRun) {
	data, err := host.Load(source, host.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := host.Sweep(t.Context(), []*host.Data{data}, grid, host.SweepOptions{Machine: host.Machine{Device: device}})
	if err != nil {
		t.Fatal(err)
	}
	for _, run := range result.Runs {
		runs = append(runs, goldenRun{run.Digest, run.BestEpoch, run.Counts.Operations})
	}
	return runs
}

// The file's hash pins the candidates, the rounds and the mix, on every processor that the golden digests are checked on.
func TestGoldenDigestsOfFit(t *testing.T) {
	for name, read := range map[string]host.ReadOptions{"fit": {}, "fit regression": {Regress: "1"}} {
		t.Run("cpu/"+name, func(t *testing.T) {
			data, err := host.Load("iris", read)
			if err != nil {
				t.Fatal(err)
			}
			fitting, err := host.Fit(t.Context(), data, host.FitOptions{Machine: host.Machine{Device: "cpu"}, Budget: host.Budget{Operations: 6e8}})
			if err != nil {
				t.Fatal(err)
			}
			hash := sha256.New()
			if _, err := fitting.Model.WriteTo(hash); err != nil {
				t.Fatal(err)
			}
			got := goldenRun{Digest: hex.EncodeToString(hash.Sum(nil)), Operations: fitting.Counts.Operations}
			mlptest.Golden(t, "../testdata/golden-digests.json", name, []goldenRun{got})
		})
	}
}
