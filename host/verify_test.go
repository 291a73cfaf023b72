package host

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/store"
)

func wantVerdict(t *testing.T, v *Verification, err error, equal bool, parts ...string) {
	t.Helper()
	if noError(t, err); v.Equal != equal {
		t.Errorf("equal is %t: %s", v.Equal, v.Verdict)
	}
	wantText(t, v.Verdict, parts...)
}

func TestVerdictNamesBothSidesAndWhetherAGPUWasOne(t *testing.T) {
	for _, notGPU := range []bool{false, true} {
		v, err := Verify(t.Context(), named(t, "iris")[0], VerifyGrid(), machineWith("", &fakeGPU{name: "Fake", notGPU: notGPU}))
		wantVerdict(t, v, err, true, "equal: cpu and Fake", "6 runs")
		if strings.Contains(v.Verdict, "no GPU was checked") != notGPU || len(v.Gradients) != 1 {
			t.Errorf("%d gradients were checked, and the verdict is %s", len(v.Gradients), v.Verdict)
		}
	}
}

// lastBit changes a weight as little as can be.
func lastBit(weight *float32) { *weight = math.Float32frombits(math.Float32bits(*weight) ^ 1) }

func TestVerifyFindsOneCorruption(t *testing.T) {
	for want, corrupt := range map[string]func(*mlp.Job){
		"in layer 1, the bias of unit 2":       func(job *mlp.Job) { lastBit(&job.Weights[len(job.Weights)-1]) },
		"the count of crossings after epoch 3": func(job *mlp.Job) { job.Ledger = withExtraCrossing(job.Ledger) },
	} {
		gpu := &fakeGPU{name: "Fake", afterEpoch: func(job *mlp.Job) error {
			if job.Epoch() == 3 && job.Batch == 32 && job.Rate == 0.1 {
				corrupt(job)
			}
			return nil
		}}
		v, err := Verify(t.Context(), named(t, "iris")[0], VerifyGrid(), machineWith("", gpu))
		wantVerdict(t, v, err, false, `cpu and Fake disagree on "iris", hidden 32, batch 32, rate 0.1, trial 0: first at epoch 3: `+want)
		if strings.Contains(v.Verdict, "more)") {
			t.Errorf("other runs are blamed: %s", v.Verdict)
		}
	}
}

// withExtraCrossing miscounts the last epoch.
func withExtraCrossing(ledger mlp.Ledger) mlp.Ledger {
	last := &ledger[len(ledger)-1]
	counts := last.Each
	last.Epochs--
	counts.Crossings++
	ledger.Append(counts)
	return ledger
}

func TestVerifyNeverPassesUnchecked(t *testing.T) {
	verify := func(m Machine, algorithms ...string) (*Verification, error) {
		grid := VerifyGrid()
		grid.Algorithms = algorithms
		return Verify(t.Context(), named(t, "iris")[0], grid, m)
	}
	gpu := &fakeGPU{name: "Fake"}
	_, err := verify(machineWith(cpuDevice), api.Backprop)
	wantRefusal(t, err, "with itself")
	_, err = verify((&fakeDrivers{listError: cl.ErrNoLibrary}).on(Machine{}), api.Backprop)
	wantFailure(t, err, "--device plain")
	_, err = verify(machineWith("", &fakeGPU{name: "Fake", buildError: errors.New("no compiler")}), api.Backprop)
	wantFailure(t, err, "no compiler")
	_, err = verify(machineWith("", gpu), api.Cascade, api.Growing)
	wantFailure(t, err, "nothing could be checked")

	v, err := verify(machineWith("", gpu), api.Rprop, api.Cascade)
	if wantVerdict(t, v, err, true, "2 runs"); len(v.Unchecked) != 1 {
		t.Errorf("the unchecked runs are %q, want the cascade", v.Unchecked)
	}
}

func verifyFolder(t *testing.T, dir string, all bool, data ...*Data) (*Verification, error) {
	return VerifyStored(t.Context(), dir, VerifyStoredOptions{Machine: machineWith("", &fakeGPU{name: "Fake"}), All: all, Data: data})
}

func TestVerifyStoredUsesTheOtherTrainer(t *testing.T) {
	dir := t.TempDir()
	mustSweep(t, smallGrid(), SweepOptions{Out: dir})
	v, err := verifyFolder(t, dir, false)
	wantVerdict(t, v, err, true, "cpu and Fake", "2 runs", "--all trains the other 6")

	// Some of these are stopped by patience, and some by the interrupt.
	interruptSweep(t, smallGrid(seemingLong, onePack), SweepOptions{Out: dir}, 40)
	v, err = verifyFolder(t, dir, true)
	wantVerdict(t, v, err, true, "cpu and Fake", "Fake and cpu", "16 runs")
}

func TestVerifyStoredFindsDoctoring(t *testing.T) {
	for want, doctor := range map[string]func(*store.Run){
		"the stored digest": func(run *store.Run) { lastBit(&run.State.Weights[0]) },
		"the stored counts": func(run *store.Run) { run.State.Ledger = withExtraCrossing(run.State.Ledger) },
		"seen at epoch 7":   func(run *store.Run) { run.State.Test[7]++ },
		"the best epoch":    func(run *store.Run) { run.State.BestEpoch = 0 },
		"is no run":         func(run *store.Run) { run.Batch = 0 },
		"in layer 0": func(run *store.Run) {
			lastBit(&run.State.Weights[0])
			run.Digest = mlp.Digest(run.State.Weights)
		},
	} {
		dir := t.TempDir()
		last := mustSweep(t, smallGrid(), SweepOptions{Out: dir}).Runs[7]
		stored, err := store.Create(dir, plan.ProtocolOf(smallGrid()))
		noError(t, err)
		run, err := stored.Load("iris", &store.Run{Setting: mlp.Setting(last.Setting), Trial: last.Trial}, 20, 20, false)
		noError(t, err)
		doctor(run)
		noError(t, errors.Join(stored.Put("iris", run), stored.Close()))

		v, err := verifyFolder(t, dir, true)
		wantVerdict(t, v, err, false, want, "rate 0.01, trial 1")
	}
}

func TestVerifyStoredFindsDamage(t *testing.T) {
	dir := t.TempDir()
	mustSweep(t, smallGrid(), SweepOptions{Out: dir})
	damageLastRun(t, dir)
	v, err := verifyFolder(t, dir, false)
	wantVerdict(t, v, err, false, `skipped the result of "iris"`)
}

func TestVerifyStoredNeedsTheSameData(t *testing.T) {
	dir, file, moved := t.TempDir(), filepath.Join(t.TempDir(), "mine.csv"), filepath.Join(t.TempDir(), "moved.csv")
	text := append([]byte("kind,x\n"), bytes.Repeat([]byte("0,1\n1,2\n1,3\n"), 9)...)
	noError(t, os.WriteFile(file, text, 0o666))
	load := func(path string) *Data {
		data, err := Load(path, ReadOptions{Class: "kind"})
		noError(t, err)
		return data
	}
	_, err := Sweep(t.Context(), []*Data{load(file)}, smallGrid(), SweepOptions{Out: dir})
	noError(t, err)
	v, err := verifyFolder(t, dir, false)
	wantVerdict(t, v, err, true)

	noError(t, os.Rename(file, moved))
	_, err = verifyFolder(t, dir, false)
	wantRefusal(t, err, "mine.csv", "if it has moved")

	noError(t, os.WriteFile(file, bytes.Replace(text, []byte("1,2"), []byte("1,4"), 1), 0o666))
	_, err = verifyFolder(t, dir, false)
	wantRefusal(t, err, "mine.csv has changed")
	v, err = verifyFolder(t, dir, false, load(file), load(moved))
	wantVerdict(t, v, err, true)
}

func TestVerifyQualifiesItsVerdictOnAnInexactDevice(t *testing.T) {
	v, err := Verify(t.Context(), named(t, "iris")[0], VerifyGrid(), machineWith("", &fakeGPU{name: "Fake", inexact: "it flushes subnormals"}))
	if wantVerdict(t, v, err, true, "agreed in 6 runs; Fake does not give the CPU's bits", "it flushes subnormals", "other runs may differ"); strings.Contains(v.Verdict, "same bits") {
		t.Errorf("the verdict is %s", v.Verdict)
	}
}

func TestVerifyChecksRememberedPlans(t *testing.T) {
	wrong := &fakeGPU{afterEpoch: func(job *mlp.Job) error {
		lastBit(&job.Weights[0])
		return nil
	}}
	gpu := &fakeGPU{name: "Fake", remembered: []mlp.Trainer{&fakeGPU{}, wrong}}
	v, err := Verify(t.Context(), named(t, "iris")[0], VerifyGrid(), machineWith("", gpu))
	wantVerdict(t, v, err, false, "cpu and Fake, remembered variant 2 disagree", "(and 5 more)")
}
