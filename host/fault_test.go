package host

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

func failingAt(epoch int, err error) func(*mlp.Job) error {
	return func(job *mlp.Job) error {
		if job.Epoch() == epoch {
			return err
		}
		return nil
	}
}

// deviceFaults are keyed by what their messages must say.
var deviceFaults = map[string]fakeGPU{
	"CL_DEVICE_NOT_AVAILABLE":          {name: "Fake", openError: &cl.Error{Call: "clCreateContext", Code: -2}},
	"CL_BUILD_PROGRAM_FAILURE":         {name: "Fake", buildError: &cl.Error{Call: "clBuildProgram", Code: -11}},
	"CL_MEM_OBJECT_ALLOCATION_FAILURE": {name: "Fake", afterEpoch: failingAt(1, &cl.Error{Call: "clCreateBuffer", Code: -4})},
	"CL_OUT_OF_RESOURCES":              {name: "Fake", afterEpoch: failingAt(9, &cl.Error{Call: "clFinish", Code: -5})},
}

func TestAutoCarriesOnAfterADeviceFault(t *testing.T) {
	grid := smallGrid(seemingLong)
	for cause, gpu := range deviceFaults {
		synctest.Test(t, func(t *testing.T) {
			dir := t.TempDir()
			s := mustSweep(t, grid, SweepOptions{Out: dir, Machine: pacedMachine(autoDevice, &gpu)})
			wantText(t, s.notices, "device 0 (Fake) failed", cause, "carrying on without it")
			wantSameRuns(t, unbroken(t, grid), s.Result)
			wantSameRuns(t, s.Result, mustReport(t, dir))
			if gpu.released != gpu.opened {
				t.Errorf("the device was opened %d times and released %d", gpu.opened, gpu.released)
			}
		})
	}
}

func TestAutoCarriesOnWithTheOtherGPU(t *testing.T) {
	grid := smallGrid(seemingLong)
	for cause, gpu := range deviceFaults {
		synctest.Test(t, func(t *testing.T) {
			s := mustSweep(t, grid, SweepOptions{Machine: pacedMachine(autoDevice, &gpu, &fakeGPU{name: "Sound"})})
			wantSameRuns(t, unbroken(t, grid), s.Result)
			if where := runsByDevice(s.Result); where["Sound"] < 4 {
				t.Errorf("after %s the runs were on %v, want most on the sound GPU", cause, where)
			}
		})
	}
}

func TestNamedDeviceFailsWithProgressSaved(t *testing.T) {
	for cause, gpu := range deviceFaults {
		t.Run(cause, func(t *testing.T) {
			dir := t.TempDir()
			s := trySweep(t, smallGrid(), SweepOptions{Out: dir, Machine: machineWith("0", &gpu)})
			wantFailure(t, s.err, "device 0 (Fake) failed", cause, "--device cpu")
			rest := epochsTrained(func(m Machine) {
				wantSameRuns(t, unbroken(t, smallGrid()), mustSweep(t, smallGrid(), SweepOptions{Out: dir, Machine: m}).Result)
			})
			if gpu.epochs+rest != 8*20 {
				t.Errorf("trained %d epochs and then %d, want 160 in all", gpu.epochs, rest)
			}
		})
	}
}

func TestThreeWaysToLackAGPU(t *testing.T) {
	grid := smallGrid(seemingLong)
	for lack, fakes := range map[error]*fakeDrivers{
		cl.ErrNoLibrary:  {listError: cl.ErrNoLibrary},
		cl.ErrNoPlatform: {listError: cl.ErrNoPlatform},
		ErrNoGPU:         {gpus: []*fakeGPU{{name: "Processor", notGPU: true}}},
	} {
		dir := t.TempDir()
		s := trySweep(t, grid, SweepOptions{Out: dir, Machine: fakes.on(Machine{Device: gpuDevice})})
		if wantFailure(t, s.err); !errors.Is(s.err, lack) {
			t.Errorf("got %v, want %v", s.err, lack)
		}
		fakes.corePause = time.Second
		synctest.Test(t, func(t *testing.T) {
			s = mustSweep(t, grid, SweepOptions{Out: dir, Machine: fakes.on(Machine{Threads: 2})})
		})
		if strings.Count(s.notices, lack.Error()) != 1 || runsByDevice(s.Result)[cpuDevice] != 8 {
			t.Errorf("auto should run on the CPU and say once that there is %v:\n%s", lack, s.notices)
		}
	}
}
