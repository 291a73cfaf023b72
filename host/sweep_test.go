package host

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/cltest"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/parameter"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/store"
)

func TestBadSweepsAreRefusedBeforeTheFolderIsMade(t *testing.T) {
	type request struct {
		Grid
		SweepOptions
	}
	for want, change := range map[string]func(*request){
		"--rates cannot be 0":         func(r *request) { r.Rates = []float64{0} },
		"--rates cannot be NaN":       func(r *request) { r.Rates = []float64{math.NaN()} },
		"--rates cannot be 1e-60":     func(r *request) { r.Rates = []float64{1e-60} },
		"--rates has no value":        func(r *request) { r.Rates = nil },
		"--batch cannot be 0":         func(r *request) { r.Batches = []int{0} },
		"--momentum cannot be 0.9999": func(r *request) { r.Momenta = []float64{0.999999999} },
		"--split sums to 90":          func(r *request) { r.Split[0] = 50 },
		"--split cannot be 0,50,50":   func(r *request) { r.Split = [3]float64{0, 50, 50} },
		"--trials cannot be 0":        func(r *request) { r.Trials = 0 },
		"cannot fit in memory":        func(r *request) { r.Hidden = [][]int{{math.MaxInt, math.MaxInt}} },
		"GB of memory":                func(r *request) { r.Trials, r.Hidden = 100_000, [][]int{{3000, 3000}} },
		"64 bits":                     func(r *request) { r.Hidden, r.Epochs = [][]int{{9000, 9000}}, parameter.MostEpochs },
		"--target cannot be 90":       func(r *request) { r.Target = 90 },
		"--shard cannot be 2/2":       func(r *request) { r.Shard = Shard{Index: 2, Count: 2} },
		"--threads cannot be -1":      func(r *request) { r.Threads = -1 },
		`--device cannot be "tpu"`:    func(r *request) { r.Device = "tpu" },
		"there is no device 1":        func(r *request) { r.Device = "1" },
		"--nesterov needs momentum":   func(r *request) { r.Nesterov = true },
		`--schedule cannot be "step"`: func(r *request) { r.Schedules = []string{"step"} },
		"--warmup cannot be -1":       func(r *request) { r.Warmup = -1 },
		"leaves none of the 20":       func(r *request) { r.Schedules, r.Warmup = []string{Linear}, 20 },
		"--extend cannot go with":     func(r *request) { r.Schedules, r.Extend = []string{Constant, Cosine}, 2 },
		"runs only on the CPU":        func(r *request) { r.Algorithms = []string{api.Backprop, api.Growing} },
	} {
		r := request{smallGrid(), SweepOptions{Out: filepath.Join(t.TempDir(), "out"), Machine: machineWith(gpuDevice, &fakeGPU{name: "Fake"})}}
		change(&r)
		wantRefusal(t, trySweep(t, r.Grid, r.SweepOptions).err, want)
		if _, err := os.Stat(r.Out); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: the folder was made (%v)", want, err)
		}
	}
	for want, data := range map[string][]*Data{"no data": nil, "is empty": {nil}, "two data sets": append(named(t, "iris"), named(t, "iris")...)} {
		_, err := Sweep(t.Context(), data, smallGrid(), SweepOptions{})
		wantRefusal(t, err, want)
	}
}

func TestNoRunIsMadeTwice(t *testing.T) {
	s := mustSweep(t, smallGrid(func(g *Grid) {
		g.Algorithms = []string{api.Backprop, api.Backprop, api.Rprop, api.Cascade, api.Growing}
		g.Batches, g.Rates, g.Momenta = []int{FullBatch, 90, 1000, Online}, []float64{0.1, 0.1, 0.01}, []float64{0, math.Copysign(0, -1)}
		g.Hidden, g.Activations = [][]int{nil, {}}, []string{api.Sigmoid, api.Tanh}
		g.Trials, g.MaxPatterns = 1, 10
	}), SweepOptions{})
	wantText(t, s.notices, "\n9 runs, at most", "rprop ignores --momentum, --batch\n",
		"cascade ignores --hidden, --activation, --momentum, --batch, --rates\n", "growing ignores --momentum, --batch, --epochs\n")
	if len(s.Runs) != 4+2+1+2 {
		t.Errorf("there are %d runs, want 9", len(s.Runs))
	}
}

func TestEpochsGoByRate(t *testing.T) {
	costs, err := Cost(named(t, "iris"), StudyGrid(), CostOptions{})
	noError(t, err)
	for _, s := range costs.Settings {
		if want := map[float64]int64{0.1: 1000, 0.01: 1000, 0.001: 5000, 0.0001: 10000}[s.Rate]; s.Counts.Epochs != want {
			t.Errorf("rate %g has %d epochs, want %d", s.Rate, s.Counts.Epochs, want)
		}
	}
}

func TestCostIsWhatIsThenCounted(t *testing.T) {
	for _, algorithm := range mlp.AlgorithmNames() {
		grid := smallGrid(func(g *Grid) {
			g.Algorithms, g.Batches, g.Momenta, g.Hidden = []string{algorithm}, []int{Online, 7, FullBatch}, []float64{0, 0.5}, [][]int{{}, {5, 4}}
			g.MaxPatterns = 12
		})
		costs, err := Cost(named(t, "iris"), grid, CostOptions{})
		noError(t, err)
		result := unbroken(t, grid)
		var counted mlp.Counts
		for _, run := range result.Runs {
			counted.Add(mlp.Counts(run.Counts), 1)
			closed, bound, err := ClosedForm(run.Setting, Shape{4, 3, 90, 30, 30}, int(run.Counts.Epochs))
			if err != nil || bound != costs.Bound || !bound && closed != run.Counts {
				t.Errorf("%v counted %+v; its closed form is %+v (%v)", mlp.Setting(run.Setting), run.Counts, closed, err)
			}
		}
		if costs.Runs != len(result.Runs) || costs.Bound != (algorithm == api.Cascade) {
			t.Errorf("%s: %d runs, bound %t; then there were %d", algorithm, costs.Runs, costs.Bound, len(result.Runs))
		}
		for i, cost := range (*mlp.Counts)(&costs.Total).Fields() {
			if count := *counted.Fields()[i]; count > *cost || count < *cost && !costs.Bound {
				t.Errorf("%s: the cost in %s is %d, and %d were counted", algorithm, api.CountNames[i], *cost, count)
			}
		}
	}
}

func TestDivergedRunDisturbsNoOther(t *testing.T) {
	relu := func(g *Grid) { g.Activations, g.Losses = []string{api.ReLU}, []string{api.CrossEntropy} }
	mixed := unbroken(t, smallGrid(relu, func(g *Grid) { g.Rates = append(g.Rates, 1e30) }))
	digests := map[string]bool{}
	for _, run := range mixed.Runs {
		if digests[run.Digest] = true; (run.Status == store.Diverged) != (run.Rate == 1e30) {
			t.Errorf("at rate %g the status is %s", run.Rate, run.Status)
		}
	}
	for _, run := range unbroken(t, smallGrid(relu)).Runs {
		if !digests[run.Digest] {
			t.Errorf("%v changed", mlp.Setting(run.Setting))
		}
	}
}

func TestProgressRisesToTheWhole(t *testing.T) {
	var seen []Progress
	m := pacedMachine(autoDevice, &fakeGPU{name: "Fake", afterEpoch: failingAt(9, errors.New("lost"))})
	m.Progress = func(p Progress) { seen = append(seen, p) }
	synctest.Test(t, func(t *testing.T) { mustSweep(t, smallGrid(seemingLong), SweepOptions{Machine: m}) })
	if last := seen[len(seen)-1]; last.Fraction != 1 || last.RunsDone != 8 || last.Runs != 8 || last.Left != 0 {
		t.Errorf("the last progress is %+v", last)
	}
}

func TestDefaultFolder(t *testing.T) {
	both, folder := named(t, "iris", "wine"), DefaultFolder(named(t, "iris"), smallGrid(), Shard{})
	tune := TuneGrid()
	tune.SplitByRow = true
	if !strings.HasPrefix(folder, filepath.Join("gradsweep-results", "iris-seed1-")) || DefaultFolder(both[:1], tune, Shard{Index: 1, Count: 4}) != folder+"-shard-1-of-4" {
		t.Errorf("the folder is %s, and should serve any grid", folder)
	}
	if DefaultFolder(both, smallGrid(), Shard{}) != DefaultFolder(named(t, "wine", "iris"), smallGrid(), Shard{}) {
		t.Error("the order of the data changes the folder")
	}
	for _, change := range []func(*Grid){func(g *Grid) { g.Seed++ }, func(g *Grid) { g.NoShuffle = true }, func(g *Grid) { g.SplitByRow = false }, func(g *Grid) { g.Scale = "none" }, func(g *Grid) { g.Split = [3]float64{80, 10, 10} }} {
		if grid := smallGrid(change); DefaultFolder(both[:1], grid, Shard{}) == folder {
			t.Errorf("%+v shares the folder", plan.ProtocolOf(grid))
		}
	}
}

func TestRunsPassBetweenCPUAndOpenCL(t *testing.T) {
	cltest.Device(t)
	// Each kind of run costs a build, so only backprop is also on-line. The kernels' tests hand over the other rules' states.
	for algorithm, batches := range map[string][]int{api.Backprop: {Online, FullBatch}, api.Adam: {FullBatch}} {
		t.Run(algorithm, func(t *testing.T) {
			grid := smallGrid(func(g *Grid) { g.Algorithms, g.Batches = []string{algorithm}, batches })
			for _, devices := range [][]string{{cpuDevice, openCLDevice}, {openCLDevice, cpuDevice}} {
				first, dir := grid, t.TempDir()
				first.Epochs = 9
				mustSweep(t, first, SweepOptions{Out: dir, Machine: Machine{Device: devices[0]}})
				s := mustSweep(t, grid, SweepOptions{Out: dir, Machine: Machine{Device: devices[1]}})
				wantText(t, s.notices, "carrying on")
				wantSameRuns(t, unbroken(t, grid), s.Result)
			}
		})
	}
}
