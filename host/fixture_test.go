package host

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gradsweep/gradsweep/internal/machine"
)

const autoDevice, cpuDevice, gpuDevice, openCLDevice = machine.Auto, machine.CPU, machine.GPU, machine.OpenCL

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func named(t testing.TB, names ...string) []*Data {
	t.Helper()
	data, err := LoadAll(names, ReadOptions{})
	noError(t, err)
	return data
}

// smallGrid has 8 runs: on-line and full batch, at two rates, for two trials.
func smallGrid(changes ...func(*Grid)) Grid {
	g := StudyGrid()
	g.Rates, g.Trials, g.Epochs = []float64{0.1, 0.01}, 2, 20
	for _, change := range changes {
		change(&g)
	}
	return g
}

func forEpochs(epochs int) func(*Grid) { return func(g *Grid) { g.Epochs = epochs } }

// seemingLong makes auto want a GPU for runs that in fact soon lose patience.
func seemingLong(g *Grid) { g.Epochs, g.Patience = 1_000_000, 30 }

// swept is what came of a sweep of iris.
type swept struct {
	*Result
	notices string
	err     error
}

func trySweep(t testing.TB, grid Grid, options SweepOptions) swept {
	t.Helper()
	var notices strings.Builder
	options.Notice = func(line string) { notices.WriteString(line + "\n") }
	ctx := t.Context()
	if fakes, ok := options.FakeDrivers.(*fakeDrivers); ok {
		ctx = fakes.interruptible(ctx)
	}
	result, err := Sweep(ctx, named(t, "iris"), grid, options)
	return swept{result, notices.String(), err}
}

func mustSweep(t testing.TB, grid Grid, options SweepOptions) swept {
	t.Helper()
	s := trySweep(t, grid, options)
	noError(t, s.err)
	return s
}

// unbroken is the sweep that all others must equal.
func unbroken(t testing.TB, grid Grid) *Result {
	t.Helper()
	return mustSweep(t, grid, SweepOptions{Machine: Machine{Device: cpuDevice}}).Result
}

// wantSameRuns compares all but where the runs were and how long they took.
func wantSameRuns(t testing.TB, want, got *Result) {
	t.Helper()
	if len(want.Runs) == 0 {
		t.Fatal("there are no runs to compare")
	}
	if diff := cmp.Diff(want.Runs, got.Runs, cmpopts.IgnoreFields(Run{}, "Device", "Seconds", "Packed")); diff != "" {
		t.Fatalf("the runs differ (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(want.Summary, got.Summary, cmpopts.IgnoreFields(Summary{}, "Device", "Seconds", "SecondsToSafe", "Packed")); diff != "" {
		t.Fatalf("the summaries differ (-want +got):\n%s", diff)
	}
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// wantRefusal checks for the kind of error that is exit status 2.
func wantRefusal(t testing.TB, err error, parts ...string) {
	t.Helper()
	if !errors.Is(err, ErrBadInput) {
		t.Fatalf("got %v, want bad input", err)
	}
	wantText(t, err.Error(), parts...)
}

// wantFailure checks for the kind of error that is exit status 1.
func wantFailure(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil || errors.Is(err, ErrBadInput) {
		t.Fatalf("got %v, want a failure that is no bad input", err)
	}
	wantText(t, err.Error(), parts...)
}

func mustReport(t testing.TB, dir string) *Result {
	t.Helper()
	result, err := Report(dir, ReportOptions{})
	noError(t, err)
	return result
}

func runsByDevice(r *Result) map[string]int {
	runs := map[string]int{}
	for _, run := range r.Runs {
		runs[run.Device]++
	}
	return runs
}

func logPath(dir string) string { return filepath.Join(dir, "store", "records") }

func readLog(t testing.TB, dir string) []byte {
	t.Helper()
	log, err := os.ReadFile(logPath(dir))
	noError(t, err)
	return log
}

func writeLog(t testing.TB, dir string, log []byte) {
	t.Helper()
	noError(t, os.WriteFile(logPath(dir), log, 0o666))
}

// onePack makes all of smallGrid's runs alike in shape, so that a device trains them in step.
func onePack(g *Grid) { g.Batches, g.Rates = []int{Online}, []float64{0.3, 0.1, 0.03, 0.01} }
