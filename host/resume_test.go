package host

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

func interruptSweep(t *testing.T, grid Grid, options SweepOptions, epoch int) {
	t.Helper()
	options.Machine = interruptedAt(epoch)
	if s := trySweep(t, grid, options); !errors.Is(s.err, errInterrupt) || !s.Partial {
		t.Fatalf("got %v, want a partial result and the interrupt", s.err)
	}
}

func TestInterruptedSweepCarriesOnToTheSameBits(t *testing.T) {
	dir := t.TempDir()
	interruptSweep(t, smallGrid(onePack), SweepOptions{Out: dir}, 8)

	partial, stored := mustReport(t, dir), 0
	for _, run := range partial.Runs {
		stored += int(run.Counts.Epochs)
	}
	if !partial.Partial || len(partial.Runs) != 8 || stored != 8*7+1 {
		t.Errorf("the report has %d runs and %d epochs, partial %t; want all that was trained", len(partial.Runs), stored, partial.Partial)
	}
	trained := epochsTrained(func(m Machine) {
		s := mustSweep(t, smallGrid(onePack), SweepOptions{Out: dir, Machine: m})
		wantText(t, s.notices, "carrying on 8 more")
		wantSameRuns(t, unbroken(t, smallGrid(onePack)), s.Result)
	})
	if trained != 8*20-stored {
		t.Errorf("trained %d epochs, want %d", trained, 8*20-stored)
	}
	wantSameRuns(t, unbroken(t, smallGrid(onePack)), mustReport(t, dir))
}

func TestCascadeCarriesOn(t *testing.T) {
	dir := t.TempDir()
	cascade := func(g *Grid) { g.Algorithms = []string{api.Cascade} }
	for _, epochs := range []int{7, 60, 150} {
		grid := smallGrid(cascade, forEpochs(epochs))
		wantSameRuns(t, unbroken(t, grid), mustSweep(t, grid, SweepOptions{Out: dir}).Result)
	}
}

func TestOnlyWhatIsNewIsTrained(t *testing.T) {
	for name, c := range map[string]struct {
		change         func(*Grid)
		epochs, reused int
	}{
		"nothing":      {func(*Grid) {}, 0, 8},
		"a rate":       {func(g *Grid) { g.Rates = append(g.Rates, 0.5) }, 4 * 20, 8},
		"a trial":      {func(g *Grid) { g.Trials++ }, 4 * 20, 8},
		"more epochs":  {forEpochs(25), 8 * 5, 0},
		"fewer epochs": {forEpochs(5), 8 * 5, 0},
		"a part":       {func(g *Grid) { g.Batches = []int{1000} }, 0, 4},
	} {
		t.Run(name, func(t *testing.T) {
			dir, grid := t.TempDir(), smallGrid(c.change)
			mustSweep(t, smallGrid(), SweepOptions{Out: dir})
			var s swept
			trained := epochsTrained(func(m Machine) { s = mustSweep(t, grid, SweepOptions{Out: dir, Machine: m}) })
			if trained != c.epochs || s.Reused != c.reused {
				t.Errorf("trained %d epochs and reused %d runs, want %d and %d", trained, s.Reused, c.epochs, c.reused)
			}
			wantSameRuns(t, unbroken(t, grid), s.Result)
			if again := mustSweep(t, smallGrid(), SweepOptions{Out: dir}); again.Reused != 8 {
				t.Errorf("the first grid then reused %d runs, want 8", again.Reused)
			}
			if mustReport(t, dir).Partial {
				t.Error("the report is partial")
			}
		})
	}
}

func TestReportKnowsOfEpochsThatAreOwed(t *testing.T) {
	dir := t.TempDir()
	mustSweep(t, smallGrid(), SweepOptions{Out: dir})
	interruptSweep(t, smallGrid(forEpochs(40)), SweepOptions{Out: dir}, 21)
	for _, run := range mustReport(t, dir).Runs {
		if run.Status != store.Interrupted {
			t.Errorf("a run at epoch %d of 40 is %s", run.Counts.Epochs, run.Status)
		}
	}
}

func TestCheckpointAsLongAsAskedIsAResult(t *testing.T) {
	dir, one := t.TempDir(), func(g *Grid) { g.Rates, g.Batches, g.Trials = g.Rates[:1], g.Batches[:1], 1 }
	interruptSweep(t, smallGrid(one), SweepOptions{Out: dir}, 8)
	if s := mustSweep(t, smallGrid(one, forEpochs(8)), SweepOptions{Out: dir}); s.Reused != 1 {
		t.Errorf("reused %d runs, want 1", s.Reused)
	}
	wantSameRuns(t, unbroken(t, smallGrid(one, forEpochs(8))), mustReport(t, dir))
}

func TestFreshReusesNothingAndKeepsOtherGrids(t *testing.T) {
	dir, wider := t.TempDir(), smallGrid(func(g *Grid) { g.Trials++ })
	mustSweep(t, wider, SweepOptions{Out: dir})
	var s swept
	trained := epochsTrained(func(m Machine) { s = mustSweep(t, smallGrid(), SweepOptions{Out: dir, Fresh: true, Machine: m}) })
	if trained != 8*20 || s.Reused != 0 {
		t.Errorf("trained %d epochs and reused %d runs", trained, s.Reused)
	}
	stored := mustReport(t, dir)
	wantSameRuns(t, unbroken(t, wider), stored)
	if where := runsByDevice(stored); where["Fake"] != 8 || where[cpuDevice] != 4 {
		t.Errorf("the folder holds runs from %v, want 8 new and 4 old", where)
	}
}

func TestInterruptedFreshSweepCarriesOnFromItsOwnWork(t *testing.T) {
	dir := t.TempDir()
	mustSweep(t, smallGrid(onePack), SweepOptions{Out: dir})
	interruptSweep(t, smallGrid(onePack), SweepOptions{Out: dir, Fresh: true}, 8)
	trained := epochsTrained(func(m Machine) {
		wantSameRuns(t, unbroken(t, smallGrid(onePack)), mustSweep(t, smallGrid(onePack), SweepOptions{Out: dir, Machine: m}).Result)
	})
	if want := 8*20 - (8*7 + 1); trained != want {
		t.Errorf("trained %d epochs, want %d", trained, want)
	}
}

func TestInexactRunsResumeOnTheirOwnDeviceOnly(t *testing.T) {
	dir := t.TempDir()
	inexact := func() *fakeGPU {
		return &fakeGPU{name: "Rough", afterEpoch: func(job *mlp.Job) error {
			job.Inexact = true
			return nil
		}}
	}
	mustSweep(t, smallGrid(), SweepOptions{Out: dir, Machine: machineWith(gpuDevice, inexact())})
	if stored := mustReport(t, dir); stored.Partial || len(stored.Runs) != 8 || stored.Runs[0].Exact {
		t.Errorf("the report has %d runs, partial %t; want 8 finished inexact ones", len(stored.Runs), stored.Partial)
	}
	gpu := inexact()
	if mustSweep(t, smallGrid(forEpochs(21)), SweepOptions{Out: dir, Machine: machineWith(gpuDevice, gpu)}); gpu.epochs != 8 {
		t.Errorf("its own device trained %d epochs, want 8", gpu.epochs)
	}
	wantSameRuns(t, unbroken(t, smallGrid()), mustSweep(t, smallGrid(), SweepOptions{Out: dir}).Result)
}

func TestOtherFoldersAreRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	mustSweep(t, smallGrid(), SweepOptions{Out: dir})
	before := readLog(t, dir)
	for want, change := range map[string]func(*Grid){
		"seed 1, not 2":                    func(g *Grid) { g.Seed = 2 },
		"split [60,20,20], not [50,25,25]": func(g *Grid) { g.Split = [3]float64{50, 25, 25} },
		`scale "standard", not "range"`:    func(g *Grid) { g.Scale = "range" },
	} {
		wantRefusal(t, trySweep(t, smallGrid(change), SweepOptions{Out: dir, Fresh: true}).err, want, "--out")
	}
	_, err := Sweep(t.Context(), named(t, "wine"), smallGrid(), SweepOptions{Out: dir})
	wantRefusal(t, err, `other data ("iris", not "wine")`)

	impostor := filepath.Join(t.TempDir(), "iris.csv")
	noError(t, os.WriteFile(impostor, append([]byte("x,class\n"), bytes.Repeat([]byte("1,a\n2,b\n"), 9)...), 0o666))
	_, err = Sweep(t.Context(), named(t, "wine", impostor), smallGrid(), SweepOptions{Out: dir})
	wantRefusal(t, err, `other data named "iris"`, "classes 3, not 2")

	noError(t, os.WriteFile(filepath.Join(dir, "store", "version"), []byte("2\n"), 0o666))
	wantRefusal(t, trySweep(t, smallGrid(), SweepOptions{Out: dir}).err, "format version 2", "newer gradsweep")
	if !bytes.Equal(before, readLog(t, dir)) {
		t.Error("the store changed")
	}
}

func TestDataSetMayJoinAFolder(t *testing.T) {
	dir := t.TempDir()
	mustSweep(t, smallGrid(), SweepOptions{Out: dir})
	result, err := Sweep(t.Context(), named(t, "wine", "iris"), smallGrid(), SweepOptions{Out: dir})
	noError(t, err)
	if result.Reused != 8 || len(result.Runs) != 16 {
		t.Errorf("reused %d runs of %d, want 8 of 16", result.Reused, len(result.Runs))
	}
}

func TestStoreCutAnywhereResumes(t *testing.T) {
	dir, want := t.TempDir(), unbroken(t, smallGrid(onePack))
	// Closing tidies the checkpoints away, so take the log as a kill would leave it too.
	var logs [][]byte
	gpu := &fakeGPU{name: "Fake", afterEpoch: func(job *mlp.Job) error {
		for job.Epoch() == 10 && len(logs) == 0 {
			if partial := mustReport(t, dir); partial.Runs[0].Counts.Epochs == 9 {
				logs = append(logs, readLog(t, dir))
			}
		}
		return nil
	}}
	mustSweep(t, smallGrid(onePack), SweepOptions{Out: dir, SaveEvery: time.Millisecond, Machine: machineWith(gpuDevice, gpu)})
	random := rand.New(rand.NewPCG(1, 2))
	for _, log := range append(logs, readLog(t, dir)) {
		cuts := []int{0, 1, 31, 32, len(log) - 1}
		for range 15 {
			cuts = append(cuts, random.IntN(len(log)))
		}
		for _, cut := range cuts {
			writeLog(t, dir, log[:cut])
			s := mustSweep(t, smallGrid(onePack), SweepOptions{Out: dir})
			wantSameRuns(t, want, s.Result)
			if strings.Contains(s.notices, "warning") {
				t.Errorf("a cut at byte %d is taken for damage:\n%s", cut, s.notices)
			}
		}
		wantSameRuns(t, want, mustReport(t, dir))
	}
}

// damageLastRun changes a byte of the weights of the last run in a store.
func damageLastRun(t *testing.T, dir string) {
	t.Helper()
	log := readLog(t, dir)
	log[bytes.LastIndex(log, []byte(`"result"`))+1500] ^= 1
	writeLog(t, dir, log)
}

func TestDamageIsNamedAndOnlyItsRunRedone(t *testing.T) {
	dir := t.TempDir()
	mustSweep(t, smallGrid(), SweepOptions{Out: dir})
	damageLastRun(t, dir)
	if damaged, err := Report(dir, ReportOptions{}); err != nil || !damaged.Partial {
		t.Errorf("a report with a run lost is not partial (%v)", err)
	}
	s := mustSweep(t, smallGrid(), SweepOptions{Out: dir})
	wantText(t, s.notices, `skipped the result of "iris", hidden 32`, "reused 7 finished runs")
	wantSameRuns(t, unbroken(t, smallGrid()), s.Result)

	var notices []string
	_, err := Report(dir, ReportOptions{Notice: func(line string) { notices = append(notices, line) }})
	if err != nil || len(notices) > 0 {
		t.Errorf("the damage is still there: %v %q", err, notices)
	}
}
