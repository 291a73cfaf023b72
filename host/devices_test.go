package host

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

func TestWhereRunsGo(t *testing.T) {
	withCascade := func(g *Grid) { g.Algorithms, g.Batches, g.Patience = []string{Backprop, Cascade}, []int{32}, 100 }
	for name, c := range map[string]struct {
		device string
		grid   Grid
		line   string
		listed bool
	}{
		"little work":  {"", smallGrid(forEpochs(1)), "trained 4 on-line runs and 4 batch runs on cpu (2 threads)\n", false},
		"CPU only":     {"auto", smallGrid(seemingLong, withCascade), "trained 4 batch runs on device 1 (Fake); 2 batch runs on cpu", true},
		"cpu":          {"cpu", smallGrid(seemingLong), "trained 4 on-line runs and 4 batch runs on cpu", false},
		"plain":        {"plain", smallGrid(), "trained 4 on-line runs and 4 batch runs on plain", false},
		"gpu":          {"gpu", smallGrid(), "trained 4 on-line runs and 4 batch runs on device 1 (Fake)\n", true},
		"best of any":  {"opencl", smallGrid(), "trained 4 on-line runs and 4 batch runs on device 1", true},
		"index, twice": {"0,0", smallGrid(), "trained 4 on-line runs and 4 batch runs on device 0", true},
	} {
		synctest.Test(t, func(t *testing.T) {
			m := pacedMachine(c.device, &fakeGPU{name: "Processor", notGPU: true}, &fakeGPU{name: "Fake"})
			if name == "little work" {
				m.FakeDrivers.(*fakeDrivers).corePause /= 10
			}
			wantText(t, mustSweep(t, c.grid, SweepOptions{Machine: m}).notices, c.line)
			if listed := m.FakeDrivers.(*fakeDrivers).listed > 0; listed != c.listed {
				t.Errorf("%s: OpenCL was loaded: %t, want %t", name, listed, c.listed)
			}
		})
	}
}

func TestFinishedSweepLeavesOpenCLAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		options := SweepOptions{Out: t.TempDir(), Machine: pacedMachine(autoDevice, &fakeGPU{name: "Fake"})}
		for range 2 {
			mustSweep(t, smallGrid(seemingLong), options)
		}
		if listed := options.FakeDrivers.(*fakeDrivers).listed; listed != 1 {
			t.Errorf("OpenCL was asked %d times, want once", listed)
		}
	})
}

func TestAnUnsuitableRunMovesAlone(t *testing.T) {
	grid := smallGrid(forEpochs(100), func(g *Grid) { g.Hidden, g.Batches = [][]int{{4}, {3, 3}}, []int{FullBatch} })
	synctest.Test(t, func(t *testing.T) {
		s := mustSweep(t, grid, SweepOptions{Machine: pacedMachine(autoDevice, &fakeGPU{name: "Fake", mostLayers: 1})})
		wantText(t, s.notices, "device 0 (Fake) cannot train hidden 3x3, batch 90: too deep")
		for _, run := range s.Runs {
			if (run.Device == "Fake") != (len(run.Hidden) == 1) {
				t.Errorf("%v ran on %s", run, run.Device)
			}
		}
	})

	gpu := &fakeGPU{name: "Fake", mostLayers: 1}
	s := trySweep(t, grid, SweepOptions{Machine: machineWith(gpuDevice, gpu)})
	if wantFailure(t, s.err, "cannot train hidden 3x3", "too deep", "--device auto"); s.Result != nil || gpu.epochs > 0 || gpu.released != 1 {
		t.Errorf("the named device trained %d epochs, and was released %d times", gpu.epochs, gpu.released)
	}
}

func TestAutoUsesEachExactCardOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rough, first, again := &fakeGPU{name: "Rough", card: "x", inexact: "it flushes subnormals"}, &fakeGPU{name: "First", card: "x"}, &fakeGPU{name: "Again", card: "x"}
		s := mustSweep(t, smallGrid(seemingLong), SweepOptions{Machine: pacedMachine(autoDevice, rough, first, again)})
		wantText(t, s.notices, "leaving out device 0 (Rough), which does not give the CPU's bits (it flushes subnormals); --device 0 uses it all the same\n")
		if rough.epochs > 0 || rough.released != 1 || first.epochs == 0 || !first.options.ExactOnly || again.opened > 0 {
			t.Errorf("the listings were used so: %+v, %+v, %+v", rough, first, again)
		}
	})
}

func TestSeveralGPUsShareTheRuns(t *testing.T) {
	grid := smallGrid(forEpochs(200))
	want := unbroken(t, grid)
	for _, device := range []string{autoDevice, gpuDevice, "0,1"} {
		synctest.Test(t, func(t *testing.T) {
			const pause = 20 * time.Millisecond
			s := mustSweep(t, grid, SweepOptions{Machine: pacedMachine(device, &fakeGPU{name: "A", pauseForEach: pause}, &fakeGPU{name: "B", pauseForEach: pause})})
			wantSameRuns(t, want, s.Result)
			if where := runsByDevice(s.Result); where["A"] == 0 || where["B"] == 0 {
				t.Errorf("with --device %s the runs were on %v", device, where)
			}
		})
	}
}

func TestSweepSaysThatItUsedRememberedVariants(t *testing.T) {
	gpu := &fakeGPU{name: "Fake", remembered: make([]mlp.Trainer, 2)}
	if s := mustSweep(t, smallGrid(), SweepOptions{Machine: machineWith(gpuDevice, gpu)}); !strings.HasSuffix(s.notices, "; used 2 remembered variants\n") {
		t.Errorf("the notices are\n%s", s.notices)
	}
}
